"""Models behind small Protocols."""
