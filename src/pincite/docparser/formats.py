"""What a file is, by its content."""

import mmap
import re
import zipfile
from pathlib import Path

from pincite.model.errors import InputError

_IMAGE = re.compile(rb"\x89PNG|\xff\xd8\xff|II[*+]\0|MM\0[*+]|GIF8[79]a|RIFF....WEBP|BM....\0\0\0\0", re.DOTALL)
_OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
WORD_XML = re.compile(rb"(?:\xef\xbb\xbf)?<\?xml[^>]*>\s*<\?mso-application progid=.Word\.Document")
SUPPORTED = "Save it as PDF, Word, XLSX, CSV, Markdown, text, PNG or JPEG."


def format_of(path: Path) -> str:
    """pdf, image, docx, xlsx, odt, doc, xls or rtf; "text" for everything else, which decoding may still refuse."""
    with path.open("rb") as file:
        head = file.read(1024)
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
    if re.match(rb"....ftyp(?:hei|mif1)", head, re.DOTALL):
        raise InputError("unsupported_format", "The file is a HEIC photo.", "Export it as JPEG.")
    return "text"


def _compound_format(path: Path) -> str:
    """Word and Excel share a container, and differ in the name of their main stream."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        word, excel = (data.find(f"{name}\0".encode("utf-16-le")) >= 0 for name in ("WordDocument", "Workbook"))
    return "xls" if excel and not word else "doc"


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
    for folder, found in (("word/", "docx"), ("xl/", "xlsx")):
        if any(name.startswith(folder) for name in names):
            return found
    if "OFD.xml" in names:
        raise InputError("unsupported_format", "The file is an OFD document.", "Export it as PDF.")
    message = "The file is a ZIP archive, or a packed format other than Word or Excel."
    raise InputError("unsupported_format", message, f"Unpack it first. {SUPPORTED}")
