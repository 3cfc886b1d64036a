"""The engine that reads a picture line by line."""
