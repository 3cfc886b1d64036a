"""What makes Excel or Word call a file damaged, though LibreOffice and the Python libraries open it."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator

from lxml import etree

_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def office_faults(content: bytes) -> list[str]:
    """Of an XLSX or DOCX file. Every report's test should find none."""
    with zipfile.ZipFile(io.BytesIO(content)) as package:
        names = package.namelist()
        parts = {name: etree.fromstring(package.read(name)) for name in names if name.endswith((".xml", ".rels"))}
    faults = ["a part is stored twice"] * (len(names) != len(set(names)))
    for name, root in parts.items():
        rules = _workbook(root) if name.startswith("xl/") else _document(root) if name.startswith("word/") else ()
        faults += [f"{name}: {fault}" for fault in (*_links(name, root, names), *_spaces(root), *rules)]
    return faults


def _links(name: str, root: etree._Element, names: list[str]) -> Iterator[str]:
    folder = posixpath.dirname(posixpath.dirname(name))
    for link in root.iter("{*}Relationship"):
        target = posixpath.normpath(posixpath.join(folder, link.get("Target"))).lstrip("/")
        if link.get("TargetMode") != "External" and target not in names:
            yield f"a link to the missing {target}"


def _spaces(root: etree._Element) -> Iterator[str]:
    for text in root.iter("{*}t", "{*}delText"):
        if text.text and text.text != text.text.strip(" \t\r\n") and text.get(_SPACE) != "preserve":
            yield f"{text.text[:30]!r} lacks xml:space"


def _workbook(root: etree._Element) -> Iterator[str]:
    titles = [sheet.get("name") for sheet in root.iter("{*}sheet")]
    for title in titles:
        if (
            not re.fullmatch(r"(?!')[^\\/?*:\[\]]{1,31}(?<!')", title)
            or sum(t.lower() == title.lower() for t in titles) > 1
        ):
            yield f"the sheet name {title!r}"
    for text in root.iter("{*}is", "{*}si"):
        if len("".join(text.itertext()).encode("utf-16-le")) > 2 * 32_767:
            yield "a cell of over 32,767 characters"
        if any(not run.findtext("{*}t") for run in text.iter("{*}r")):
            yield "an empty run"
    if any(float(row.get("ht", 0)) > 409.5 for row in root.iter("{*}row")):
        yield "a row over 409 points high"
    if any(float(column.get("width", 0)) > 255 for column in root.iter("{*}col")):
        yield "a column over 255 characters wide"


def _document(root: etree._Element) -> Iterator[str]:
    ids = [revision.get(f"{_W}id") for revision in root.iter(f"{_W}ins", f"{_W}del")]
    if len(ids) != len(set(ids)) or None in ids:
        yield "revisions without ids of their own"
    if root.find(f".//{_W}del/{_W}r/{_W}t") is not None:
        yield "deleted text that is not delText"
    if any(next(text.iterancestors(f"{_W}del"), None) is None for text in root.iter(f"{_W}delText")):
        yield "delText outside a deletion"
    if any(not len(cell) or cell[-1].tag != f"{_W}p" for cell in root.iter(f"{_W}tc")):
        yield "a cell that does not end in a paragraph"
    for holder, needed in (("tbl", "tblGrid"), ("tbl", "tr"), ("tr", "tc")):
        if any(element.find(_W + needed) is None for element in root.iter(_W + holder)):
            yield f"a {holder} without {needed}"
    for holder in ("p", "r", "tbl", "tc"):
        if any(properties.getprevious() is not None for properties in root.iterfind(f".//{_W}{holder}/{_W}{holder}Pr")):
            yield f"{holder}Pr after other content"
