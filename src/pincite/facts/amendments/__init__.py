"""Which documents amend which, what they change, and the current words for any span."""
