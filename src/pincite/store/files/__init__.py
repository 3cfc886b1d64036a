"""Stored files: where they are kept, and their formats."""
