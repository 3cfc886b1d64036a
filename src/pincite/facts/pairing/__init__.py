"""Find what speaks of one thing in two places."""
