"""Which documents meet a condition: yes, no or unsure for each, whatever the others say."""
