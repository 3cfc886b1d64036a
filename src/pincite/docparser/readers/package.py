"""An Office file as a zip of XML parts, opened behind the guards on size, entities and passwords."""

import posixpath
import re
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from urllib.parse import unquote

from lxml import etree

from pincite.model.errors import InputError
from pincite.model.settings import Settings

Element = etree._Element
W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError)
_STRICT_NAMESPACE = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")
_OLE_MAGIC = b"\xd0\xcf\x11\xe0"


def damaged(cause: object) -> InputError:
    return InputError("corrupt_file", f"The file is damaged ({cause}).", "Open it, save it again and retry.")


def encrypted() -> InputError:
    return InputError("password_protected", "The file is protected by a password.", "Save a copy without the password.")


def is_strict(data: bytes) -> bool:
    return b"purl.oclc.org/ooxml" in data[:8192]


def in_usual_namespaces(data: bytes) -> bytes:
    return _STRICT_NAMESPACE.sub(rb"http://schemas.openxmlformats.org/\1/2006/", data)


@dataclass(frozen=True, slots=True)
class Relationship:
    kind: str  # the last word of its type: styles, footnotes, header
    part: str


class Package:
    def __init__(self, path: Path, settings: Settings) -> None:
        try:
            self.archive = zipfile.ZipFile(path)
        except ZIP_ERRORS as error:
            with path.open("rb") as file:
                # Office wraps an encrypted package in the container of its older formats.
                raise (encrypted() if file.read(4) == _OLE_MAGIC else damaged(error)) from error
        # Part names are case-insensitive, and some Windows tools write them with backslashes.
        self._entries = {entry.filename.replace("\\", "/").lower(): entry for entry in self.archive.infolist()}
        try:
            self._check(settings.max_unpacked_mb)
        except InputError:
            self.archive.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.archive.close()

    def __contains__(self, part: str) -> bool:
        return part.lower() in self._entries

    def _check(self, limit_mb: int) -> None:
        entries = self.archive.infolist()
        if any(entry.flag_bits & 1 for entry in entries):
            raise encrypted()
        # The declared sizes can be trusted, because zipfile reads no further than they say.
        sizes = [entry.file_size / 2**20 for entry in entries]
        for what, size, limit in (("a part of", max(sizes, default=0), limit_mb), ("all of", sum(sizes), 4 * limit_mb)):
            if size > limit:
                message = f"The file is too large: {what} it unpacks to {size:,.0f} MB, over {limit:,} MB."
                raise InputError("too_large", message, "Split it, or raise PINCITE_MAX_UNPACKED_MB.")

    def read(self, part: str) -> bytes:
        if part not in self:
            raise damaged(f"it has no {part}")
        try:
            with self.archive.open(self._entries[part.lower()]) as file:
                return file.read(self._entries[part.lower()].file_size + 1)
        except ZIP_ERRORS as error:
            raise damaged(error) from error

    def refuse_entities(self, part: str) -> None:
        """Office never writes a document type, which is the only place where entities can be declared."""
        try:
            with self.archive.open(self._entries[part.lower()]) as file:
                start = file.read(65536)
        except ZIP_ERRORS as error:
            raise damaged(error) from error
        if b"<!DOCTYPE" in start.replace(b"\0", b""):
            raise _declares_entities(part)

    def xml(self, part: str) -> Element:
        data = self.read(part)
        self.refuse_entities(part)
        data = in_usual_namespaces(data) if is_strict(data) else data
        parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
        try:
            root = etree.fromstring(data.lstrip(), parser)
        except etree.XMLSyntaxError as error:
            raise damaged(f"{part}: {error.msg}") from error
        if root.getroottree().docinfo.internalDTD is not None:
            raise _declares_entities(part)
        return root

    def relationships(self, part: str = "") -> dict[str, Relationship]:
        """The parts inside this package that `part` refers to, by id."""
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        found = {}
        for link in self.xml(listing) if listing in self else ():
            target = posixpath.normpath(posixpath.join("/", folder, unquote(link.get("Target", "")))).lstrip("/")
            if link.get("TargetMode") != "External" and target in self:
                found[link.get("Id", "")] = Relationship(link.get("Type", "").rpartition("/")[2], target)
        return found

    def main_part(self, usual: str) -> str:
        return next((link.part for link in self.relationships().values() if link.kind == "officeDocument"), usual)


def _declares_entities(part: str) -> InputError:
    message = f"The file declares XML entities in {part}, which no Office program does."
    return InputError("unsafe_file", message, "Open it, save it again and retry.")


def value(parent: Element | None, name: str) -> str | None:
    """The `w:val` of the child `w:<name>`, which is how WordprocessingML states nearly every property."""
    child = None if parent is None else parent.find(W + name)
    return None if child is None else child.get(W + "val")


def number(parent: Element | None, name: str) -> int | None:
    try:
        return int(float(value(parent, name) or ""))
    except (ValueError, OverflowError):
        return None


def switch(parent: Element | None, name: str) -> bool | None:
    """An on/off property; None where it is not stated."""
    child = None if parent is None else parent.find(W + name)
    return None if child is None else is_on(child)


def is_on(element: Element) -> bool:
    return element.get(W + "val") not in ("0", "false", "off", "none")
