"""A review as a workbook, a Word file or a web page."""

import io
from datetime import UTC, datetime
from typing import Any

from pincite.model.review import Review, ReviewResult, ReviewRow
from pincite.reports.departures import COLUMNS, SHADES, ReviewWords
from pincite.reports.text import writable

_SHEET_WIDTHS = (6, 11, 56, 56, 14, 34)  # characters
_PAGE_WIDTHS = (1.2, 2.1, 8.7, 8.7, 2.0, 4.0)  # centimetres, of A4 lying down
_FILLS = {"head": "E4EEF9", "substantive": "FDE2E0", "wording": "FFF6D6"}
Cell = list[tuple[str, str]]  # words, each with their place if they are a quote


def render_review(review: Review, wanted: str) -> bytes:
    return {"xlsx": _workbook, "docx": _word, "html": _page}[wanted](review, ReviewWords.for_review(review))


def _cells(review: Review, result: ReviewResult, say: ReviewWords) -> list[Cell]:
    """One for each of `COLUMNS`."""
    source = result.requirement.document * (len(review.requirements) > 1)
    return [
        [(str(result.number), "")],
        [(say("yes") * result.mandatory, "")],
        [(result.label, " · ".join(filter(None, [source, say.place(result.requirement)])))],
        [(own.cited_text.replace("\t", " | "), say.place(own)) for own in result.citations],
        [(say(result.outcome), "")],
        [(result.reason, "")],
    ]


def _page(review: Review, say: ReviewWords) -> bytes:
    from pincite.reports.templating import render_page

    helpers = {"columns": COLUMNS, "shades": SHADES, "cells": lambda result: _cells(review, result, say)}
    return render_page("review.html", say("title"), say, review=review, **helpers).encode()


def _workbook(review: Review, say: ReviewWords) -> bytes:
    from pincite.reports.workbook import Sheet, finished, new_book

    book, several = new_book(), len(review.rows) > 1
    if several:
        columns = [(say("number"), 6), (say("requirement"), 56), *((row.document, 30) for row in review.rows)]
        _add_matrix(Sheet(book, say("summary"), columns, "C2"), review, say)
    columns = [(say("document"), 24)] * several + list(zip(map(say, COLUMNS), _SHEET_WIDTHS, strict=True))
    sheet, notes = Sheet(book, say("title"), columns, "A2"), [("", say.against(review))]
    for row in review.rows:
        notes += [(row.document, text) for text in (say.tally(row), *(note.message for note in row.notes))]
        for result in row.results:
            cells = [
                "\n".join(f"{words}\n[{place}]" if place else words for words, place in cell)
                for cell in _cells(review, result, say)
            ]
            shade = SHADES.get(result.outcome)
            sheet.add([row.document] * several + cells, {several + COLUMNS.index("outcome"): shade} if shade else None)
    sheet.add_filter()
    return finished(book, say, [*notes, *(("", note.message) for note in review.notes)])


def _add_matrix(sheet: Any, review: Review, say: ReviewWords) -> None:
    """A row for each requirement, and a column for each document."""
    troubled = {at: "trouble" for at, row in enumerate(review.rows, 2) if row.status != "succeeded"}
    sheet.add(["", say.against(review), *map(say.tally, review.rows)], troubled)
    by_number: dict[int, dict[int, ReviewResult]] = {}
    for at, row in enumerate(review.rows, 2):
        for result in row.results:
            by_number.setdefault(result.number, {})[at] = result
    for number, results in sorted(by_number.items()):
        first = next(iter(results.values()))
        said = {at: f"{say(own.outcome)}\n{own.reason}" for at, own in results.items()}
        shades = {at: SHADES[own.outcome] for at, own in results.items() if own.outcome in SHADES}
        words = f"[{say('mandatory')}] " * first.mandatory + first.label
        sheet.add([str(number), words, *(said.get(at, "") for at in range(2, len(review.rows) + 2))], troubled | shades)


def _word(review: Review, say: ReviewWords) -> bytes:
    import docx
    from docx.enum.section import WD_ORIENT
    from docx.oxml.ns import qn
    from docx.shared import Cm, Pt

    document: Any = docx.Document()
    properties, page, normal = document.core_properties, document.sections[0], document.styles["Normal"]
    properties.author, properties.comments, properties.created = "pincite", "", datetime.now(UTC)
    page.orientation, page.page_width, page.page_height = WD_ORIENT.LANDSCAPE, Cm(29.7), Cm(21)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(1.5)
    normal.font.name, normal.font.size, normal.paragraph_format.space_after = "Calibri", Pt(9.5), Pt(2)
    normal.element.rPr.rFonts.set(qn("w:eastAsia"), "SimSun")
    document.add_heading(say("title"), 0)
    document.add_paragraph(writable("\n".join([say.against(review), *(note.message for note in review.notes)])))
    for row in review.rows:
        document.add_heading(writable(row.document), 1)
        document.add_paragraph(writable("\n".join([say.tally(row), *(note.message for note in row.notes)])))
        if row.results:
            _add_table(document, review, row, say)
    document.add_paragraph()  # Word cannot end on a table
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


def _add_table(document: Any, review: Review, row: ReviewRow, say: ReviewWords) -> None:
    from docx.oxml import OxmlElement
    from docx.oxml.ns import qn
    from docx.shared import Cm, Pt, RGBColor

    table = document.add_table(0, len(COLUMNS), "Table Grid")
    table.autofit = False
    for column, width in zip(table.columns, _PAGE_WIDTHS, strict=True):
        column.width = Cm(width)

    def add(cells: list[Cell], shades: dict[str, str | None], mark: str) -> None:
        added = table.add_row()
        added._tr.get_or_add_trPr().append(OxmlElement(mark))
        for name, cell, content in zip(COLUMNS, added.cells, cells, strict=True):
            for at, (words, place) in enumerate(content):
                paragraph = cell.add_paragraph() if at else cell.paragraphs[0]
                paragraph.add_run(writable(words)).bold = bool(shades.get(name)) or None
                if place:
                    font = paragraph.add_run(writable(f"\n{place}")).font
                    font.size, font.color.rgb = Pt(8), RGBColor(0x55, 0x60, 0x70)
            if shade := shades.get(name):
                fill = {qn("w:val"): "clear", qn("w:fill"): _FILLS[shade]}
                cell._tc.get_or_add_tcPr().append(OxmlElement("w:shd", fill))

    add([[(say(name), "")] for name in COLUMNS], dict.fromkeys(COLUMNS, "head"), "w:tblHeader")
    for result in row.results:
        add(_cells(review, result, say), {"outcome": SHADES.get(result.outcome)}, "w:cantSplit")
