"""A Word file printed to PDF, with the place of each character of its parse, so that citations get pages and boxes."""

import re
import tempfile
import zipfile
from dataclasses import dataclass, fields, replace
from pathlib import Path

import numpy as np
from lxml import etree

from pincite.docparser.process import isolation
from pincite.docparser.readers.package import Element, Package, R, W
from pincite.docparser.readers.word.alignment import align
from pincite.docparser.readers.word.libreoffice import convert, legacy_to_docx, libreoffice_available
from pincite.docparser.readers.word.revisions import accept_changes
from pincite.model.document import Page, Span
from pincite.model.errors import InputError, SetupError
from pincite.model.geometry import Geometry
from pincite.model.parse import Parse
from pincite.model.settings import Settings
from pincite.store.files import container

__all__ = ["Rendition", "decode_rendition", "encode_rendition", "libreoffice_available", "make_rendition"]

FORMAT_VERSION = 1
_SLOW_CHARACTERS_PER_SECOND = 10_000
_RECOMPUTED = re.compile(r"\s*(REF|PAGEREF|NOTEREF|SEQ|STYLEREF|\w*DATE|TIME|FILENAME)\b", re.IGNORECASE)
_STORIES = ("header", "footer", "footnotes", "endnotes")


@dataclass(frozen=True, slots=True, eq=False)
class Rendition:
    pdf: bytes
    pages: tuple[Page, ...]
    geometry: Geometry  # one row for each code point of the parse's text


def make_rendition(source_path: Path, parse: Parse, settings: Settings) -> Rendition:
    footnotes, furniture = (
        [(section.start, section.end) for section in parse.sections if section.section_type == kind]
        for kind in ("footnote", "furniture")
    )
    limits = isolation.Limits(4 * settings.libreoffice_timeout + 60)
    with tempfile.TemporaryDirectory(prefix="pincite-word-") as folder:
        arguments = (source_path, parse.format == "docx", parse.text, footnotes, furniture, Path(folder), settings)
        rendition: Rendition = isolation.call(f"{__name__}:_render", *arguments, name="the Word file", limits=limits)
    return rendition


def encode_rendition(rendition: Rendition) -> bytes:
    arrays = {field.name: getattr(rendition.geometry, field.name) for field in fields(Geometry)}
    arrays["pdf"] = np.frombuffer(rendition.pdf, np.uint8)
    return container.pack("rendition", FORMAT_VERSION, {"pages": rendition.pages}, arrays)


def decode_rendition(data: bytes) -> Rendition:
    file = container.unpack(data, "rendition", "of a Word file's pages")
    if file.version > FORMAT_VERSION:
        raise SetupError("store_too_new", "These pages were stored by a newer pincite.", "Upgrade pincite.")
    geometry = Geometry(**{field.name: file.arrays[field.name] for field in fields(Geometry)})
    return Rendition(file.arrays["pdf"].tobytes(), file.data(_Record).pages, geometry)


@dataclass(frozen=True)
class _Record:
    pages: tuple[Page, ...]


def _render(
    source: Path,
    is_docx: bool,
    text: str,
    footnotes: list[Span],
    furniture: list[Span],
    folder: Path,
    settings: Settings,
) -> Rendition:
    docx = source if is_docx else legacy_to_docx(source, folder, settings)
    # LibreOffice's layout can loop for ever over footnotes; a file that takes far too long gets them at its end.
    patience = min(settings.libreoffice_timeout, 30 + len(text) / _SLOW_CHARACTERS_PER_SECOND)
    try:
        pdf = _print(docx, folder, replace(settings, libreoffice_timeout=patience) if footnotes else settings, False)
    except InputError as error:
        if error.code != "parse_timeout" or not footnotes:
            raise
        pdf = _print(docx, folder, settings, True)
    pages, printed, geometry = _printed(pdf)
    found = align(text, printed, footnotes, furniture)
    boxes, lines = np.zeros((len(text), 4), np.float32), np.full(len(text), -1, np.int32)
    boxes[found >= 0] = geometry.char_boxes[found[found >= 0]]
    lines[found >= 0] = geometry.char_lines[found[found >= 0]]
    return Rendition(pdf, pages, Geometry(boxes, lines, geometry.line_pages))


def _print(docx: Path, folder: Path, settings: Settings, footnotes_last: bool) -> bytes:
    accepted = Path(tempfile.mkdtemp(dir=folder)) / "accepted.docx"
    _write_accepted(docx, accepted, settings, footnotes_last)
    return convert(accepted, "pdf:writer_pdf_Export", settings).read_bytes()


def _freeze_fields(root: Element) -> None:
    """LibreOffice would work out cross-references and dates anew, and print other words than the text has."""
    open_fields: list[list[Element]] = []
    for mark in list(root.iter(W + "fldChar", W + "instrText")):
        kind = mark.get(W + "fldCharType")
        if kind == "begin":
            open_fields.append([])
        if open_fields:
            open_fields[-1].append(mark)
            marks = open_fields.pop() if kind == "end" else []
            if _RECOMPUTED.match("".join(part.text or "" for part in marks)):
                for part in marks:
                    part.tag = "frozen"
    for simple in root.iter(W + "fldSimple"):
        if _RECOMPUTED.match(simple.get(W + "instr", "")):
            simple.tag = "unwrapped"
    etree.strip_elements(root, "frozen")
    etree.strip_tags(root, "unwrapped")


def _move_footnotes_to_end(document: Element, footnotes: Element) -> None:
    accept_changes(footnotes)
    _freeze_fields(footnotes)
    etree.strip_elements(footnotes, W + "footnoteRef")
    notes = {note.get(W + "id"): note for note in footnotes}
    for body in document.iterchildren(W + "body"):
        for reference in list(body.iter(W + "footnoteReference")):
            body.extend(list(notes.get(reference.get(W + "id"), ())))
        body.extend(body.findall(W + "sectPr"))
    etree.strip_elements(document, W + "footnoteReference")


def _write_accepted(source: Path, target: Path, settings: Settings, footnotes_last: bool) -> None:
    """A copy without deleted text, which LibreOffice would print, and without links to anything outside the file."""
    with Package(source, settings) as package, zipfile.ZipFile(target, "w") as copy:
        main = package.main_part("word/document.xml")
        links = {key: link for key, link in package.relationships(main).items() if link.kind in _STORIES}
        stories = {main, *(link.part for link in links.values())}
        for part in dict.fromkeys(entry.replace("\\", "/") for entry in package.archive.namelist()):
            if part in stories or part.endswith(".rels"):
                root = package.xml(part)
                accept_changes(root)
                _freeze_fields(root)
                for notes in links.values() if footnotes_last and part == main else ():
                    if notes.kind == "footnotes":
                        _move_footnotes_to_end(root, package.xml(notes.part))
                # Comparison tools leave references to headers that are not there, on which LibreOffice gives up.
                for use in list(root.iter(W + "headerReference", W + "footerReference")):
                    if use.get(R + "id") not in links and (section := use.getparent()) is not None:
                        section.remove(use)
                for link in root.findall("*[@TargetMode='External']"):
                    link.set("Target", "about:blank")
                copy.writestr(part, etree.tostring(root, encoding="UTF-8", xml_declaration=True))
            else:
                if part.endswith(".xml") and not part.startswith("customXml"):
                    package.refuse_entities(part)
                copy.writestr(part, package.read(part))


def _printed(pdf: bytes) -> tuple[tuple[Page, ...], str, Geometry]:
    import pymupdf

    pages, texts, line_pages = [], [], list[int]()
    boxes, lines = [np.zeros((0, 4), np.float32)], [np.zeros(0, np.int32)]
    with pymupdf.open(stream=pdf, filetype="pdf") as document:
        for number, page in enumerate(document, 1):
            pages.append(Page(number, round(page.rect.width, 2), round(page.rect.height, 2)))
            # Without flags, ligatures are opened and pictures left out.
            for block in page.get_text("rawdict", flags=0)["blocks"]:
                for line in block.get("lines", ()):
                    chars = [char for span in line["spans"] for char in span["chars"]]
                    texts.append("".join(char["c"] for char in chars))
                    boxes.append(np.array([char["bbox"] for char in chars], np.float32).reshape(-1, 4))
                    lines.append(np.full(len(chars), len(line_pages), np.int32))
                    line_pages.append(number)
    geometry = Geometry(np.concatenate(boxes), np.concatenate(lines), np.array(line_pages, np.int32))
    return tuple(pages), "".join(texts), geometry
