"""The child processes in which files are opened."""
