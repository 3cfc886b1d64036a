"""Chinese and English rules: folding, sentences, numerals, quantities and clause labels."""
