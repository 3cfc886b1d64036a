"""Pages as pictures, and documents with highlights."""
