"""A language model as the reader. It names sentences, words and operations; code supplies quotes and numbers."""
