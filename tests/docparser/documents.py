"""Small documents made for the tests, and ways to look at a parse."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from unittest import mock

import pymupdf

from pincite.docparser import reading
from pincite.docparser.formats import format_of
from pincite.model.document import Section
from pincite.model.parse import Parse
from pincite.model.settings import Settings

PROSE = (
    "The supplier shall deliver the goods to the site and shall keep them insured against loss until the buyer has "
    "inspected them and signed for them in the presence of the engineer. "
)


def parse_file(path: Path, **settings: Any) -> Parse:
    """In this process, which is quicker than a child, and as if no OCR engine were installed."""
    with mock.patch.object(reading, "_engine_available", return_value=False), mock.patch("gc.disable"):
        *_, parse = reading.read([path], format_of(path), Settings(**settings))
    assert isinstance(parse, Parse)
    return parse


def parse_text(folder: Path, text: str, **settings: Any) -> Parse:
    (folder / "stored").write_text(text, encoding="utf-8")
    return parse_file(folder / "stored", **settings)


class Pdf:
    def __init__(self) -> None:
        self.document = pymupdf.open()
        self.new_page()

    def new_page(self) -> None:
        self.page = self.document.new_page(width=595, height=842)

    def write(self, x: float, y: float, text: str, size: float = 11, bold: bool = False, **options: Any) -> None:
        font = "china-s" if not text.isascii() else "hebo" if bold else "helv"
        self.page.insert_text((x, y), text, fontsize=size, **{"fontname": font} | options)

    def lines(self, y: float, lines: Sequence[str], x: float = 72, step: float = 15, **options: Any) -> float:
        for at, line in enumerate(lines):
            self.write(x, y + at * step, line, **options)
        return y + len(lines) * step

    def table(self, y: float, edges: Sequence[float], rows: Sequence[Sequence[str | None]], height: float = 40) -> None:
        """None merges a cell with the one to its left, and "^" with the one above."""
        for at, cells in enumerate(rows):
            top = y + at * height
            for column, text in enumerate(cells):
                if text != "^":
                    self.page.draw_line((edges[column], top), (edges[column + 1], top))
                if text is not None:
                    self.page.draw_line((edges[column], top), (edges[column], top + height))
                    self.lines(top + 15, text.strip("^").split("\n"), edges[column] + 5, size=10)
        bottom = y + len(rows) * height
        self.page.draw_polyline([(edges[0], bottom), (edges[-1], bottom), (edges[-1], y)])

    def picture(self, rect: tuple[float, float, float, float]) -> None:
        pixels = pymupdf.Pixmap(pymupdf.csGRAY, (0, 0, 40, 40))
        pixels.clear_with(200)
        self.page.insert_image(rect, pixmap=pixels, keep_proportion=False)

    def save(self, folder: Path, **options: Any) -> Path:
        self.document.save(folder / "stored", **options)
        return folder / "stored"

    def parse(self, folder: Path, **settings: Any) -> Parse:
        return parse_file(self.save(folder), **settings)


def wrapped(text: str, width: float = 450, size: float = 11) -> list[str]:
    lines = [""]
    for word in text.split():
        if pymupdf.get_text_length(f"{lines[-1]} {word}", fontsize=size) > width:
            lines.append("")
        lines[-1] = f"{lines[-1]} {word}".strip()
    return lines


def texts(parse: Parse, *types: str) -> list[str]:
    return [section.text_content for section in parse.sections if section.section_type in types]


def headings(parse: Parse) -> list[tuple[str, str]]:
    return [
        (each.section_id, each.text_content) for each in parse.sections if each.section_type in ("title", "attachment")
    ]


def only_table(parse: Parse) -> Section:
    (table,) = (section for section in parse.sections if section.section_type == "table")
    return table


def cells(parse: Parse) -> list[list[str]]:
    return [[parse.text[cell.start : cell.end] for cell in row.cells] for row in only_table(parse).rows]


def printed_under(path: Path, parse: Parse, start: int, end: int) -> Counter[str]:
    """The characters whose centres lie in the span's boxes, by PyMuPDF's own account."""
    found = set()
    with pymupdf.open(path, filetype="pdf") as pdf:
        for box in parse.geometry.boxes(start, end):
            page = pdf[box.page - 1]
            lines = [line for block in page.get_text("rawdict")["blocks"] for line in block.get("lines", ())]
            for char in (char for line in lines for span in line["spans"] for char in span["chars"]):
                shown = pymupdf.Rect(char["bbox"]) * page.rotation_matrix
                centre = (shown.tl + shown.br) / 2
                if char["c"].strip() and centre in pymupdf.Rect(box.bbox):
                    found.add((char["c"], box.page, round(centre.x), round(centre.y)))
    return Counter(char for char, *_ in found)


def assert_well_formed(parse: Parse) -> None:
    by_id = {section.section_id: section for section in parse.sections}
    assert len(by_id) == len(parse.sections)
    position = 0
    for section in parse.sections:
        assert position <= section.start < section.end <= section.subtree_end
        assert not parse.text[position : section.start].strip()
        assert section.text_content == parse.text[section.start : section.end]
        assert section.rows or "\n" not in section.text_content
        parent = by_id.get(section.parent_id or "")
        assert section.level == (parent.level + 1 if parent else 1)
        assert not parent or parent.end <= section.start < section.subtree_end <= parent.subtree_end
        inside = (other for other in parse.sections if section.end <= other.start < section.subtree_end)
        assert all(other.section_id.startswith(f"{section.section_id}/") for other in inside)
        position = section.end
    assert position == len(parse.text)
