"""One finder for each kind of item."""
