"""What a text states: extracting facts, pairing those that speak of one thing, and judging whether they agree."""
