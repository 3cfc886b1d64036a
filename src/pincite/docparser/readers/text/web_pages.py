"""Web pages in their wrappings. Many a downloaded ".doc" is a web page, or a web archive that holds one."""

import re

from pincite.docparser.readers.text.decoding import decode

_PAGE = re.compile(r"\s*(?:(?:<\?xml[^>]*>|<!--.*?-->)\s*)*+<(?:!doctype html|html|head|body)\b", re.I | re.S)
_FILING = re.compile(r"\s*<DOCUMENT>.{0,2000}?<TEXT>\s*(?:<XBRL>)?", re.DOTALL)
_ARCHIVE = re.compile(r"(?:[\w-]+:.*\r?\n(?:[ \t].*\r?\n)*+){0,20}?Content-Type:\s*multipart/related", re.IGNORECASE)


def web_page_in(text: str) -> str | None:
    """The HTML of a page, of a page in an SEC filing's envelope, or of a web archive's first page."""
    if _ARCHIVE.match(text):
        import email

        for part in email.message_from_bytes(text.encode()).walk():
            if part.get_content_type() == "text/html" and isinstance(content := part.get_payload(decode=True), bytes):
                return decode(content)[0]
    start = envelope.end() if (envelope := _FILING.match(text)) else 0
    return text[start:] if _PAGE.match(text, start) else None
