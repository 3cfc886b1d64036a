"""A redline's pieces, gathered into the paragraphs and table rows that Word tracks."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from pincite.model.document import Row
from pincite.model.parse import Parse
from pincite.reports.redline import Piece


@dataclass(slots=True)
class Line:
    pieces: list[Piece] = field(default_factory=list)
    mark: Piece | None = None  # its paragraph mark, where that is inserted or deleted
    row: Row | int | None = None  # the base's row that it stands in, or a number for a row that is new

    @property
    def action(self) -> str:
        actions = {piece.action for piece in self.pieces}
        return actions.pop() if len(actions) == 1 else "keep"


@dataclass(slots=True)
class TableRow:
    cells: list[list[Line]]
    columns: list[int]  # where each cell starts
    revision: Piece | None  # set if the whole row is inserted or deleted


def blocks_of(pieces: Iterable[Piece], base: Parse | None) -> Iterator[Line | list[TableRow]]:
    """Without the base there are no tables, and tabs part the cells of a row."""
    rows = [row for section in base.sections for row in section.rows] if base else []
    lines = _lines(pieces, rows, find_new_rows=base is not None)
    for in_table, run in groupby(lines, key=lambda line: line.row is not None):
        if in_table:
            yield [_table_row(list(own)) for _, own in groupby(run, key=lambda line: line.row)]
        else:
            yield from run


def _lines(pieces: Iterable[Piece], rows: list[Row], find_new_rows: bool) -> list[Line]:
    lines = [Line()]
    for number, piece in enumerate(pieces):
        position = piece.position
        is_new_row = find_new_rows and piece.action == "insert" and "\t" in piece.text
        for at, text in enumerate(piece.text.split("\n")):
            if at:
                lines[-1].mark = None if piece.action == "keep" else piece
                lines.append(Line())
            if text:
                lines[-1].pieces.append(piece._replace(text=text, position=position))
                if piece.action != "insert" and (row := _row_at(rows, position)):
                    lines[-1].row = row
                elif is_new_row and len(lines[-1].pieces) == 1:
                    lines[-1].row = number
            position += len(text) + 1
    # A paragraph that comes or goes must take its own mark along: the mark holds its style.
    for before, line in reversed(list(pairwise(lines))):
        if before.mark and before.mark.action == line.action:
            before.mark, line.mark = line.mark, before.mark
    return lines


def _row_at(rows: list[Row], position: int) -> Row | None:
    at = bisect_right(rows, position, key=lambda row: row.start) - 1
    return rows[at] if at >= 0 and position < rows[at].end else None


def _table_row(lines: list[Line]) -> TableRow:
    cells: list[list[Line]] = [[]]
    for line in lines:
        cells[-1].append(Line())
        for piece in line.pieces:
            for at, text in enumerate(piece.text.split("\t")):
                cells += [[Line()]] * bool(at)
                cells[-1][-1].pieces += [piece._replace(text=text)] * bool(text)
        cells[-1][-1].mark = line.mark
    row, whole = lines[0].row, {line.action for line in lines} in ({"insert"}, {"delete"})
    columns = [cell.column for cell in row.cells] if isinstance(row, Row) else []
    columns = columns if len(columns) == len(cells) else list(range(len(cells)))
    return TableRow(cells, columns, lines[0].pieces[0] if whole else None)
