"""What a file is, by its content."""

import mmap
import re
import zipfile
from pathlib import Path

from pincite.model.errors import InputError

_IMAGE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|II[*+]\0|MM\0[*+]|GIF8[79]a|RIFF....WEBP|BM....\0\0\0\0|....ftyp(?:hei|hev|m[is]f1)",
    re.DOTALL,
)
_OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
WORD_XML = re.compile(rb"(?:\xef\xbb\xbf)?<\?xml[^>]*>\s*<\?mso-application progid=.Word\.Document")
_MAIL = re.compile(rb"(?:\xef\xbb\xbf)?(?:From .*\n)?(?:[\w-]+:.*\n(?:[ \t].*\n)*+)++")
# A memo starts with From and Subject too, but has none of these.
_MAIL_FIELD = re.compile(rb"(?im)^(?:MIME-Version|Message-ID|Received|Return-Path|Content-Type):|^From:.*@.*\n")
MAIL_FORMATS, PDF_FORMATS = ("eml", "msg"), ("pdf", "ofd")
SUPPORTED = "Save it as PDF, Word, XLSX, CSV, Markdown, text, PNG or JPEG."


def format_of(path: Path) -> str:
    """Its usual suffix; "image" for any picture, and "text" for everything else, which decoding may still refuse."""
    with path.open("rb") as file:
        start = file.read(65536)
    head = start[:1024]
    if _IMAGE.match(head):
        return "image"
    if head.startswith(b"PK\x03\x04"):
        return _zipped_format(path)
    if head.startswith(_OLE):
        return _compound_format(path)
    if WORD_XML.match(head):
        return "doc"
    if head.lstrip().startswith(b"{\\rtf"):
        return "rtf"
    if re.search(rb"(?:^|[\r\n]|\xef\xbb\xbf)\s*%PDF-|%PDF-\d\.\d *[\r\n]+(?:%|\d+ 0 obj)", head):
        return "pdf"
    return "eml" if _is_mail(start) else "text"


def _is_mail(start: bytes) -> bool:
    """A web archive has the form of an e-mail, but no recipient."""
    fields = found[0] if (found := _MAIL.match(start)) else b""
    is_addressed = re.search(rb"(?im)^(?:To|Cc|Received|Message-ID):", fields) or b"multipart/related" not in fields
    return bool(is_addressed and re.search(rb"(?im)^From:", fields) and _MAIL_FIELD.search(fields))


def _compound_format(path: Path) -> str:
    """Word and Excel share a container, and differ in the name of their main stream."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        word, excel = (data.find(f"{name}\0".encode("utf-16-le")) >= 0 for name in ("WordDocument", "Workbook"))
        if data.find("__properties_version1.0".encode("utf-16-le")) >= 0 and _is_outlook(path):
            return "msg"
    return "xls" if excel and not word else "doc"


def _is_outlook(path: Path) -> bool:
    """A message may hold a Word file, and a Word file a message."""
    import olefile

    try:
        with olefile.OleFileIO(str(path)) as storage:
            return bool(storage.exists("__properties_version1.0"))
    except OSError:
        return False


def _zipped_format(path: Path) -> str:
    try:
        with zipfile.ZipFile(path) as archive:
            names = archive.namelist()
            if "mimetype" in names:
                with archive.open("mimetype") as part:
                    if b"opendocument.text" in part.read(100):
                        return "odt"
    except (zipfile.BadZipFile, NotImplementedError, RuntimeError) as error:
        message = "The file is a damaged Word, Excel or ZIP file."
        raise InputError("corrupt_file", message, "Download or save it again.") from error
    parts = {name.replace("\\", "/").lower() for name in names}
    for folder, found in (("word/", "docx"), ("xl/", "xlsx"), ("ppt/", "pptx")):
        # An archive may have a folder called word, too.
        if any(part.startswith(folder) and part.endswith(".xml") for part in parts):
            return found
    if "ofd.xml" in parts:
        return "ofd"
    if parts & {"mimetype", "[content_types].xml"}:
        raise InputError("unsupported_format", "The file is in a packed format that pincite does not read.", SUPPORTED)
    return "zip"
