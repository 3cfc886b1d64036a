"""Say whether two statements of one thing agree."""
