"""The acceptance measures."""
