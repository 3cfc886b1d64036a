"""From positioned lines to paragraphs and tables, by the same rules for text PDFs and for OCR."""
