"""Blocks into the document's one text, with its page geometry and the spans of rows and cells."""

import re

import numpy as np

from pincite.docparser.layout import Line, Paragraph, Table, TableCell
from pincite.docparser.wrapping import is_figure, joined, joint
from pincite.model.document import Cell, Row, Span
from pincite.model.geometry import Geometry

_YEAR = re.compile(r"(?:19|20)\d\d")
_VALUE = re.compile(r"[：:。]$|^\d+\D{0,8}$")
_MOST_HEADER_ROWS = 4


class Writer:
    def __init__(self) -> None:
        self.length = 0
        self._parts: list[str] = []
        self._printed: list[tuple[int, Line]] = []
        self._recognised: list[Span] = []

    def write(self, text: str) -> None:
        self._parts.append(text)
        self.length += len(text)

    def paragraph(self, paragraph: Paragraph) -> None:
        before = ""
        for at, line in enumerate(paragraph.lines):
            if not line.text:
                continue
            if before:
                self.write(" " if at == paragraph.spaced_lines else joint(before, line.text))
            if line.boxes is not None:
                self._printed.append((self.length, line))
            if line.ocr:
                close = self._recognised and self.length - self._recognised[-1][1] <= 2
                start = self._recognised.pop()[0] if close else self.length
                self._recognised.append((start, self.length + len(line.text)))
            self.write(line.text)
            before = line.text

    def table(self, table: Table) -> tuple[Row, ...]:
        headers = _header_rows(table) if table.header_rows is None else table.header_rows
        # An empty row is left out, so the spans of cells that cover it shrink.
        kept = np.cumsum([0, *(any(map(cell_text, cells)) for cells in table.rows)]).tolist()
        rows: list[Row] = []
        for at, cells in enumerate(table.rows):
            if kept[at] == kept[at + 1]:
                continue
            self.write("\n" if rows else "")
            written: list[Cell] = []
            for cell in cells:
                self.write("\t" if written else "")
                start = self.length
                for paragraph in cell.paragraphs:
                    self.write("\n" if self.length > start and joined(paragraph.lines) else "")
                    self.paragraph(paragraph)
                row_span = kept[min(at + cell.row_span, len(table.rows))] - kept[at]
                written.append(Cell(start, self.length, cell.column, cell.column_span, row_span))
            rows.append(Row(written[0].start, self.length, tuple(written), at < headers))
        return tuple(rows)

    def text(self) -> str:
        self._parts = ["".join(self._parts)]
        return self._parts[0]

    def ocr_spans(self) -> tuple[Span, ...]:
        return tuple(self._recognised)

    def geometry(self) -> Geometry:
        """Takes the boxes out of the lines, so it can be called only once."""
        if not self._printed:
            return Geometry.empty()
        boxes, lines = np.zeros((self.length, 4), np.float32), np.full(self.length, -1, np.int32)
        for number, (start, line) in enumerate(self._printed):
            boxes[start : start + len(line.text)] = line.boxes
            lines[start : start + len(line.text)] = number
            line.boxes = line.upright_x = None  # a long document has no room for two copies
        return Geometry(boxes, lines, np.array([line.page for _, line in self._printed], np.int32))


def cell_text(cell: TableCell) -> str:
    return " ".join(filter(None, (joined(paragraph.lines) for paragraph in cell.paragraphs)))


def _is_bold(cells: list[TableCell]) -> bool:
    lines = [line for cell in cells for paragraph in cell.paragraphs for line in paragraph.lines if line.text]
    return bool(lines) and all(line.bold for line in lines)


def _names_columns(cells: list[TableCell]) -> bool:
    texts = list(filter(None, map(cell_text, cells)))
    return all(len(text) <= 70 and (not is_figure(text) or _YEAR.fullmatch(text)) for text in texts)


def _has_years(cells: list[TableCell]) -> bool:
    return any(_YEAR.fullmatch(cell_text(cell)) for cell in cells[1:])


def _is_form_row(cells: list[TableCell]) -> bool:
    """A form pairs names with values or blanks in each row, and has no header."""
    texts = [cell_text(cell) for cell in cells]
    if any(_VALUE.search(text) and not _YEAR.match(text) for text in texts):
        return True
    mostly_blank = bool(texts[0]) and 2 * texts.count("") >= len(texts)
    return mostly_blank or (len(texts) == 2 and len(texts[1]) > 24)


def _header_rows(table: Table) -> int:
    rows = table.rows
    if len(rows) < 2 or not rows[0] or not _names_columns(rows[0]):
        return 0
    if _is_form_row(rows[0]) and not (_is_bold(rows[0]) or _has_years(rows[1])):
        return 0
    count = max(cell.row_span for cell in rows[0])
    while count < min(_MOST_HEADER_ROWS, len(rows) - 1) and _names_columns(rows[count]):
        above, cells = rows[count - 1], rows[count]
        grouped = any(cell.column_span > 1 and cell_text(cell) for cell in above) and len(cells) > len(above)
        under_header = grouped or (_has_years(cells) and not any(map(is_figure, map(cell_text, above[1:]))))
        if sum(bool(cell_text(cell)) for cell in cells) < 2 or not (under_header or not cell_text(cells[0])):
            break
        count += 1
    return count if count < len(rows) else 1
