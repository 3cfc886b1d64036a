"""From paragraphs and tables to the section tree, by the same rules for every format."""
