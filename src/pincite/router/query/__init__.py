"""Understanding a question: its parts, places, documents and words."""
