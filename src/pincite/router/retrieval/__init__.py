"""Finding the passages that may answer. Nothing here declines."""
