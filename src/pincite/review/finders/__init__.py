"""Each finder reads one body of documents, knows nothing of the others, and yields findings and notes."""
