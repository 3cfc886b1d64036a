"""A Word file of tables, on A4 lying down."""

import io
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

import docx
from docx.enum.section import WD_ORIENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Cm, Pt, RGBColor

from pincite.reports.tables import SHADES, Row, Table, Text
from pincite.reports.text import writable

_TEXT_WIDTH = 26.7  # centimetres


def new_document(space_after: int) -> Any:
    document: Any = docx.Document()
    properties, normal = document.core_properties, document.styles["Normal"]
    properties.author, properties.comments, properties.created = "pincite", "", datetime.now(UTC)
    normal.font.name, normal.paragraph_format.space_after = "Calibri", Pt(space_after)
    normal.element.rPr.rFonts.set(qn("w:eastAsia"), "SimSun")
    return document


def of_tables(title: str, remarks: Sequence[str], tables: Sequence[Table]) -> bytes:
    document = new_document(space_after=2)
    document.styles["Normal"].font.size, page = Pt(9.5), document.sections[0]
    page.orientation, page.page_width, page.page_height = WD_ORIENT.LANDSCAPE, Cm(29.7), Cm(21)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(1.5)
    page.footer_distance, footer = Cm(0.7), page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    footer._p.append(OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"}))
    _add_heading(document, title, remarks, level=0)
    for table in tables:
        _add_heading(document, table.title, table.remarks, level=1)
        if table.rows:
            _add_table(document, table)
    document.add_paragraph()  # Word cannot end on a table
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


def _add_heading(document: Any, title: str, remarks: Sequence[str], level: int) -> None:
    document.add_heading(writable(title), level)
    for remark in remarks:
        document.add_paragraph(writable(remark))


def _add_table(document: Any, table: Table) -> None:
    added = document.add_table(0, len(table.columns), "Table Grid")
    added.autofit = False
    for column, (_, share) in zip(added.columns, table.columns, strict=True):
        column.width = Cm(share * _TEXT_WIDTH / 100)
    names = [[Text(name, style="strong")] for name, _ in table.columns]
    _fill(head := added.add_row(), Row(names, dict.fromkeys(range(len(names)), "numbering")), "w:tblHeader")
    for cell in head.cells:
        cell.paragraphs[0].paragraph_format.keep_with_next = True
    for row in table.rows:
        _fill(added.add_row(), row, "w:cantSplit")


def _fill(added: Any, row: Row, mark: str) -> None:
    added._tr.get_or_add_trPr().append(OxmlElement(mark))
    for column, (cell, content) in enumerate(zip(added.cells, row.cells, strict=True)):
        for at, (words, place, style) in enumerate(content):
            paragraph = cell.add_paragraph() if at else cell.paragraphs[0]
            font = paragraph.add_run(writable(words)).font
            font.bold, font.strike = style == "strong" or None, style == "struck" or None
            if place:
                font = paragraph.add_run(writable(f"\n{place}" if words else place)).font
                font.size, font.color.rgb = Pt(8), RGBColor(0x55, 0x60, 0x70)
        if column in row.shades:
            fill = {qn("w:val"): "clear", qn("w:fill"): SHADES[row.shades[column]]}
            cell._tc.get_or_add_tcPr().append(OxmlElement("w:shd", fill))
