"""A Word file printed to PDF, with the place of each character of its parse, so that citations get pages and boxes."""

import tempfile
import zipfile
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
from lxml import etree

from pincite.docparser import isolation
from pincite.docparser.word.alignment import align
from pincite.docparser.word.libreoffice import convert, legacy_to_docx, libreoffice_available
from pincite.docparser.word.package import Package, R, W
from pincite.docparser.word.revisions import accept_changes
from pincite.model.document import Page, Span
from pincite.model.errors import SetupError
from pincite.model.geometry import Geometry
from pincite.model.parse import Parse
from pincite.model.settings import Settings
from pincite.store import container

__all__ = ["Rendition", "decode_rendition", "encode_rendition", "libreoffice_available", "make_rendition"]

FORMAT_VERSION = 1
_STORIES = ("header", "footer", "footnotes", "endnotes")


@dataclass(frozen=True, slots=True, eq=False)
class Rendition:
    pdf: bytes
    pages: tuple[Page, ...]
    geometry: Geometry  # one row for each code point of the parse's text


def make_rendition(source_path: Path, parse: Parse, settings: Settings) -> Rendition:
    footnotes = [(section.start, section.end) for section in parse.sections if section.section_type == "footnote"]
    limits = isolation.Limits(3 * settings.libreoffice_timeout + 60)
    with tempfile.TemporaryDirectory(prefix="pincite-word-") as folder:
        arguments = (source_path, parse.format == "docx", parse.text, footnotes, Path(folder), settings)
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
    source: Path, is_docx: bool, text: str, footnotes: list[Span], folder: Path, settings: Settings
) -> Rendition:
    accepted = folder / "accepted.docx"
    _write_accepted(source if is_docx else legacy_to_docx(source, folder, settings), accepted, settings)
    pdf = convert(accepted, "pdf:writer_pdf_Export", settings).read_bytes()
    pages, printed, geometry = _printed(pdf)
    found = align(text, printed, footnotes)
    boxes, lines = np.zeros((len(text), 4), np.float32), np.full(len(text), -1, np.int32)
    boxes[found >= 0] = geometry.char_boxes[found[found >= 0]]
    lines[found >= 0] = geometry.char_lines[found[found >= 0]]
    return Rendition(pdf, pages, Geometry(boxes, lines, geometry.line_pages))


def _write_accepted(source: Path, target: Path, settings: Settings) -> None:
    """A copy without deleted text, which LibreOffice would print, and without links to anything outside the file."""
    with Package(source, settings) as package, zipfile.ZipFile(target, "w") as copy:
        main = package.main_part("word/document.xml")
        links = {key: link for key, link in package.relationships(main).items() if link.kind in _STORIES}
        stories = {main, *(link.part for link in links.values())}
        for part in dict.fromkeys(entry.replace("\\", "/") for entry in package.archive.namelist()):
            if part in stories or part.endswith(".rels"):
                root = package.xml(part)
                accept_changes(root)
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
