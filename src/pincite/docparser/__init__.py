"""DocParser: files into one text with a section tree and page boxes."""
