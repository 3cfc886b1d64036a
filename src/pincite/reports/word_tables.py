"""A Word file of tables, on A4 lying down."""

import io
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

import docx
from docx.enum.section import WD_ORIENT
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Cm, Pt, RGBColor

from pincite.reports.text import writable

TEXT_WIDTH = 26.7  # centimetres
_FILLS = {"head": "E4EEF9", "substantive": "FDE2E0", "wording": "FFF6D6", "trouble": "E3E3E3"}
_Cell = Sequence[tuple[str, str]]  # words, each with their place if they have one
_Row = tuple[Sequence[_Cell], Mapping[int, str]]  # its cells, and the shades of some


class TableReport:
    def __init__(self, title: str, remarks: Sequence[str]) -> None:
        self._document: Any = docx.Document()
        properties, page = self._document.core_properties, self._document.sections[0]
        properties.author, properties.comments, properties.created = "pincite", "", datetime.now(UTC)
        page.orientation, page.page_width, page.page_height = WD_ORIENT.LANDSCAPE, Cm(29.7), Cm(21)
        page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(1.5)
        normal = self._document.styles["Normal"]
        normal.font.name, normal.font.size, normal.paragraph_format.space_after = "Calibri", Pt(9.5), Pt(2)
        normal.element.rPr.rFonts.set(qn("w:eastAsia"), "SimSun")
        self.add_part(title, remarks, level=0)

    def add_part(self, title: str, remarks: Sequence[str], level: int = 1) -> None:
        self._document.add_heading(writable(title), level)
        if remarks:
            self._document.add_paragraph(writable("\n".join(remarks)))

    def add_table(self, columns: Sequence[tuple[str, float]], rows: Iterable[_Row]) -> None:
        """`columns` are names, with widths in centimetres."""
        table = self._document.add_table(0, len(columns), "Table Grid")
        table.autofit = False
        for column, (_, width) in zip(table.columns, columns, strict=True):
            column.width = Cm(width)
        heads = [[(name, "")] for name, _ in columns]
        _fill(table.add_row(), (heads, dict.fromkeys(range(len(columns)), "head")), "w:tblHeader")
        for row in rows:
            _fill(table.add_row(), row, "w:cantSplit")

    def saved(self) -> bytes:
        self._document.add_paragraph()  # Word cannot end on a table
        self._document.save(buffer := io.BytesIO())
        return buffer.getvalue()


def _fill(added: Any, row: _Row, mark: str) -> None:
    cells, shades = row
    added._tr.get_or_add_trPr().append(OxmlElement(mark))
    for column, (cell, content) in enumerate(zip(added.cells, cells, strict=True)):
        for at, (words, place) in enumerate(content):
            paragraph = cell.add_paragraph() if at else cell.paragraphs[0]
            paragraph.add_run(writable(words)).bold = column in shades or None
            if place:
                font = paragraph.add_run(writable(f"\n{place}" if words else place)).font
                font.size, font.color.rgb = Pt(8), RGBColor(0x55, 0x60, 0x70)
        if column in shades:
            fill = {qn("w:val"): "clear", qn("w:fill"): _FILLS[shades[column]]}
            cell._tc.get_or_add_tcPr().append(OxmlElement("w:shd", fill))
