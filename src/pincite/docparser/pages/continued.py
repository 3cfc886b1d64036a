"""Tables that go on over a page break."""

import re

from pincite.docparser.pages.grid import Grid, GridCell
from pincite.docparser.pages.paragraphs import is_full
from pincite.docparser.pages.rows import Row, em
from pincite.docparser.wrapping import ends_sentence

_TOLERANCE = 8.0  # points
_TALLEST_CELL = 500  # rows
_KEY = re.compile(r"[\d.()（）]+|[一二三四五六七八九十]{1,3}")


def extend(table: Grid, more: Grid) -> list[Row] | None:
    """Adds `more` to `table` if it goes on with it. Gives the lines of a repeated header, which are left out."""
    if table.ruled != more.ruled or not _align(table, more):
        return None
    repeated = 0
    while repeated < min(len(table.cells), len(more.cells)) and _same(table.cells[repeated], more.cells[repeated]):
        repeated += 1
    header = [row for cells in more.cells[:repeated] for cell in cells for row in cell.rows]
    rest = more.cells[repeated:]
    if rest and table.ruled:
        _join_first_row(table, rest)
    table.cells += rest
    return header


def _same(first: list[GridCell], second: list[GridCell]) -> bool:
    words = [cell.text for cell in first if cell.rows]
    return bool(words) and words == [cell.text for cell in second if cell.rows]


def _align(table: Grid, more: Grid) -> bool:
    """Puts both on the same columns, if the edges of one are among those of the other."""
    if not table.ruled:
        near = all(abs(a - b) < 3 * _TOLERANCE for a, b in zip(table.edges[2:], more.edges[2:], strict=False))
        return near and len(table.edges) == len(more.edges)
    shifted = [x - more.edges[0] + table.edges[0] for x in more.edges]
    if abs(shifted[-1] - table.edges[-1]) > 2 * _TOLERANCE:
        return False
    (few, coarse), (many, _) = sorted([(table.edges, table), (shifted, more)], key=lambda pair: len(pair[0]))
    places = [min(range(len(many)), key=lambda index: abs(many[index] - x)) for x in few]
    if len(set(places)) < len(few) or any(
        abs(many[at] - x) > 2 * _TOLERANCE for at, x in zip(places, few, strict=True)
    ):
        return False
    if len(few) < len(many):
        for cell in (cell for cells in coarse.cells for cell in cells):
            first, last = places[cell.column], places[cell.column + cell.column_span]
            cell.column, cell.column_span = first, last - first
        table.edges = many
    return True


def _join_first_row(table: Grid, rest: list[list[GridCell]]) -> None:
    """A row cut by the page break is made whole, and so is a merged cell that runs past it."""
    recent = table.cells[-_TALLEST_CELL:]
    above = {cell.column: cell for at, row in enumerate(recent) for cell in row if at + cell.row_span >= len(recent)}
    first = rest[0]
    if all(cell.column in above for cell in first) and _is_cut(table.cells[-1], first):
        for cell in rest.pop(0):
            above[cell.column].rows += cell.rows
            above[cell.column].row_span += cell.row_span - 1
        return
    while first and not first[0].rows and first[0].column in above and len(first) > 1:
        cell = first.pop(0)
        above[cell.column].row_span += cell.row_span


def _is_cut(last: list[GridCell], first: list[GridCell]) -> bool:
    below = {cell.column: cell for cell in first}
    pairs = [(cell, below[cell.column]) for cell in last if cell.rows and cell.column in below]
    if not pairs:
        return False
    key, next_key = pairs[0]
    if not next_key.rows:
        return True
    if _KEY.fullmatch(key.text):
        return False
    return any(
        after.rows
        and (row := cell.rows[-1]).right - row.left > 12 * em(row.line)
        and not ends_sentence(row.line.text)
        and is_full(row, after.rows[0], in_cell=True)
        for cell, after in pairs
    )
