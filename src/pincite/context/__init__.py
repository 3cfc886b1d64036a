"""ContextBuilder: what a language model gets to read."""
