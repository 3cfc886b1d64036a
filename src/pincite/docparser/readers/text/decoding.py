"""Bytes as text, in whatever encoding they were saved."""

from pincite.docparser.formats import SUPPORTED
from pincite.model.errors import InputError


def decode(data: bytes) -> tuple[str, bool]:
    """The text, and whether some bytes of it could not be decoded."""
    import chardet

    encoding = chardet.detect(
        data, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(data) + 1, prefer_superset=True
    )["encoding"]
    if encoding is None:
        message = "The file is damaged, or not in a format that pincite reads."
        raise InputError("unsupported_format", message, SUPPORTED)
    text = data.decode(encoding, errors="replace")
    return text, "\ufffd" in text
