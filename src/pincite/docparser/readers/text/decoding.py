"""Bytes as text, in whatever encoding they were saved."""

import codecs
import re

from pincite.docparser.formats import SUPPORTED
from pincite.language.patterns import deferred
from pincite.model.errors import InputError

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Each of these is a subset of a later standard, and real files use the later one's characters.
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "big5": "cp950", "ascii": "cp1252", "iso-8859-1": "cp1252"}
_WIDE_ENCODINGS = deferred("gb|big5|euc|shift|cp9[345]|utf|iso-2022", re.IGNORECASE)
_CONTROLS = deferred("[\x00-\x08\x0e-\x19\x1c-\x1f]")
_COMMON = deferred("[\t\n\r -~\u2010-\u2030\u3000-\u303f\u4e00-\u9fa5\uff01-\uff5e]")


def decode(data: bytes) -> tuple[str, bool]:
    """The text, and whether some bytes of it could not be decoded."""
    encoding = _encoding(data)
    try:
        text, lossy = data.decode(encoding), False
    except UnicodeDecodeError:
        text, lossy = data.decode(encoding, errors="replace"), True
    text = text.rstrip("\0\x1a")
    sample = text[:100_000]
    if len(_CONTROLS.findall(sample)) > max(2, 0.01 * len(sample)) or (
        lossy and sample.count("\ufffd") > 0.1 * len(sample)
    ):
        raise _not_text()
    return _CONTROLS.sub(" ", text), lossy


def _encoding(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    sample = data[:200_000]
    if b"\0" in sample.rstrip(b"\0") or sample.endswith((b"\n\0", b".\0")):
        # chardet is weak on UTF-16 without a mark.
        readings = {name: sample.decode(name, errors="replace") for name in ("utf-16-le", "utf-16-be")}
        best = max(readings, key=lambda name: len(_COMMON.findall(readings[name])) + readings[name].count("\n"))
        if len(_COMMON.findall(readings[best])) > 0.9 * len(readings[best]):
            return best
    lenient = data.decode("utf-8", errors="replace")
    damaged = lenient.count("\ufffd") - data.count("\ufffd".encode())
    if damaged <= 0.02 * (len(lenient) - len(lenient.encode("ascii", errors="ignore"))):
        return "utf-8"
    import chardet

    first_wide = next(at for at, byte in enumerate(data) if byte > 127)
    start = data.rfind(b"\n", 0, first_wide) + 1 if first_wide > 100_000 else 0
    detected = chardet.detect(data[start : start + 200_000])
    if not (guess := detected["encoding"]):
        raise _not_text()
    # A stray € or § fits any one-byte alphabet. Other alphabets write whole words in such bytes.
    if not _WIDE_ENCODINGS.match(guess) and not re.search(rb"[\x80-\xff]{4}", data) and detected["confidence"] < 0.3:
        return "cp1252"
    return _SUPERSETS.get(guess.lower(), guess)


def _not_text() -> InputError:
    return InputError("unsupported_format", "The file is damaged, or not in a format that pincite reads.", SUPPORTED)
