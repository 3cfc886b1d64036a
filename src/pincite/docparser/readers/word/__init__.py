"""Word files: DOCX read from its XML, older formats and page renditions through LibreOffice."""
