"""Readers: each takes a question with its context, and says what answers it and how surely."""
