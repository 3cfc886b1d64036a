"""Frozen data shared by every stage."""
