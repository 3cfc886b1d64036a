"""Ruled tables: cells from the strokes on a page."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from pincite.docparser.layout import Line
from pincite.docparser.pages.rows import Row, cut, middle, rows_of
from pincite.docparser.wrapping import is_figure
from pincite.model.document import Rect

_SNAP = 3.0  # points within which strokes meet
_MOST_STROKES = 1500  # more make a drawing, not a table
_PADDING = 5.0

Strokes = NDArray[np.float64]  # position, start, end


@dataclass(slots=True)
class GridCell:
    column: int
    column_span: int = 1
    row_span: int = 1
    rows: list[Row] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(row.line.text for row in self.rows).replace(" ", "")


@dataclass(slots=True, eq=False)
class Grid:
    cells: list[list[GridCell]]
    edges: list[float]  # of the columns
    bbox: Rect
    ruled: bool = True
    paired: bool = False  # two columns with no rules, whose cells are read like ruled ones


def find_grids(rules: Sequence[Rect], lines: list[Line]) -> tuple[list[Grid], list[Line]]:
    """The ruled tables of a page, and the lines outside them."""
    upright = _strokes([((x0 + x1) / 2, y0, y1) for x0, y0, x1, y1 in rules if y1 - y0 > x1 - x0])
    if not 0 < len(upright) <= _MOST_STROKES:
        return [], lines
    level = _strokes([((y0 + y1) / 2, x0, x1) for x0, y0, x1, y1 in rules if y1 - y0 <= x1 - x0])
    grids = []
    for across, down in _connected(level[:_MOST_STROKES], upright):
        grid, outside = _grid(across, down, lines)
        if grid:
            grids.append(grid)
            lines = outside
    return grids, lines


def _strokes(pieces: list[tuple[float, float, float]]) -> Strokes:
    """Pieces that lie on one line and touch, as one stroke."""
    tracks: list[list[tuple[float, float, float]]] = []
    for piece in sorted(pieces):
        if tracks and piece[0] - tracks[-1][0][0] <= _SNAP:
            tracks[-1].append(piece)
        else:
            tracks.append([piece])
    strokes: list[list[float]] = []
    for track in tracks:
        first = len(strokes)
        for _, start, end in sorted(track, key=lambda piece: piece[1]):
            if len(strokes) > first and start <= strokes[-1][2] + _SNAP:
                strokes[-1][2] = max(strokes[-1][2], end)
            else:
                strokes.append([track[len(track) // 2][0], start, end])
    return np.array([stroke for stroke in strokes if stroke[2] - stroke[1] > 2 * _SNAP]).reshape(-1, 3)


def _connected(level: Strokes, upright: Strokes) -> list[tuple[Strokes, Strokes]]:
    """Groups of strokes that cross, widest first, so that a table inside a cell stays that cell's text."""
    y, x = level[:, :1], upright[:, 0]
    meets = (level[:, 1:2] - _SNAP <= x) & (x <= level[:, 2:] + _SNAP)
    meets &= (upright[:, 1] - _SNAP <= y) & (y <= upright[:, 2] + _SNAP)
    groups = []
    left = meets.any(axis=0)
    while left.any():
        down = np.arange(len(upright)) == left.argmax()
        while True:
            across = np.asarray(meets[:, down].any(axis=1))
            reached = meets[across].any(axis=0)
            if (reached == down).all():
                break
            down = reached
        left &= ~down
        # An underline that touches one border is no row boundary.
        crossings = meets[:, down].sum(axis=1)
        length = level[:, 2] - level[:, 1]
        outer = length > 0.9 * length[across].max()
        groups.append((level[across & ((crossings > 1) | outer | _ends_at_edge(level, across))], upright[down]))
    return sorted(groups, key=lambda group: group[0][:, 1].min() - group[0][:, 2].max())


def _ends_at_edge(level: Strokes, members: NDArray[np.bool_]) -> NDArray[np.bool_]:
    left, right = level[members, 1].min(), level[members, 2].max()
    return np.asarray((level[:, 1] < left + _SNAP) | (level[:, 2] > right - _SNAP))


def _positions(strokes: Strokes, crossing: Strokes) -> list[float]:
    """Where strokes lie, and the table's sides where they are left open."""
    positions = sorted(set(strokes[:, 0].tolist()))
    low, high = float(crossing[:, 1].min()), float(crossing[:, 2].max())
    return [low] * (low < positions[0] - 3 * _SNAP) + positions + [high] * (high > positions[-1] + 3 * _SNAP)


def _walls(strokes: Strokes, positions: list[float], crossing: list[float]) -> list[list[bool]]:
    """For each position, whether a stroke covers each stretch between the crossing positions."""
    centres = (np.array(crossing[1:]) + crossing[:-1]) / 2
    walls = np.zeros((len(positions), len(centres)), bool)
    covered = (strokes[:, 1:2] <= centres) & (centres <= strokes[:, 2:])
    np.logical_or.at(walls, np.searchsorted(positions, strokes[:, 0]), covered)
    found: list[list[bool]] = walls.tolist()
    return found


def _grid(across: Strokes, down: Strokes, lines: list[Line]) -> tuple[Grid | None, list[Line]]:
    xs, ys = _positions(down, across), _positions(across, down)
    if len(xs) < 3 or len(ys) < 2:
        return None, lines
    sides = _walls(down, xs, ys)
    cells, owner = _cells(sides, _walls(across, ys, xs))
    outside = []
    held: dict[int, list[Line]] = {}
    for line in lines:
        x0, _, x1, _ = line.bbox
        if not (ys[0] < middle(line) < ys[-1] and xs[0] < (x0 + x1) / 2 < xs[-1]):
            outside.append(line)
            continue
        row = bisect_right(ys, middle(line)) - 1
        walls = [x for column, x in enumerate(xs[1:-1], 1) if x0 + _SNAP < x < x1 - _SNAP and sides[column][row]]
        for piece in cut(line, walls):
            column = bisect_right(xs, (piece.bbox[0] + piece.bbox[2]) / 2, 1, len(xs) - 1) - 1
            held.setdefault(id(owner[row, column]), []).append(piece)
    if not held or max(map(len, cells)) < 2 or _is_part_of_wider_table(held.values(), outside):
        return None, lines
    for cell in (cell for row_cells in cells for cell in row_cells if id(cell) in held):
        left, right = xs[cell.column] + _PADDING, xs[cell.column + cell.column_span] - _PADDING
        cell.rows = rows_of(held[id(cell)], left, right)
    return Grid(
        [row for row_cells in cells for row in _printed_rows(row_cells)], xs, (xs[0], ys[0], xs[-1], ys[-1])
    ), outside


def _is_part_of_wider_table(held: Iterable[list[Line]], outside: list[Line]) -> bool:
    """Statements draw boxes around some columns of figures, and leave the labels outside."""
    baselines = {round(middle(line) / 2) for lines in held for line in lines}
    return len(baselines & {round(middle(line) / 2) for line in outside}) > 0.7 * len(baselines)


def _printed_rows(cells: list[GridCell]) -> list[list[GridCell]]:
    """Where only the columns are ruled, a column of several figures shows that there are several rows."""
    figures = [cell for cell in cells if len(cell.rows) > 2 and all(is_figure(row.line.text) for row in cell.rows)]
    if not figures or any(cell.row_span > 1 for cell in cells):
        return [cells]
    marks = [row.middle for row in max(figures, key=lambda cell: len(cell.rows)).rows]
    beside = [cell for cell in cells if all(any(abs(row.middle - y) < _SNAP for row in cell.rows) for y in marks)]
    # A long number that wraps in a narrow cell has no such partner.
    if len(beside) < 2 or marks[0] - min(row.middle for cell in cells for row in cell.rows) > 8 * _SNAP:
        return [cells]
    rows = [[GridCell(cell.column, cell.column_span) for cell in cells] for _ in marks]
    for at, cell in enumerate(cells):
        for row in cell.rows:
            rows[max(0, bisect_right(marks, row.middle + _SNAP) - 1)][at].rows.append(row)
    return rows


def _cells(
    sides: list[list[bool]], tops: list[list[bool]]
) -> tuple[list[list[GridCell]], dict[tuple[int, int], GridCell]]:
    height, width = len(tops) - 1, len(sides) - 1
    cells: list[list[GridCell]] = [[] for _ in range(height)]
    owner: dict[tuple[int, int], GridCell] = {}
    for row in range(height):
        for column in range(width):
            if (row, column) in owner:
                continue
            right, bottom = column + 1, row + 1
            while right < width and not sides[right][row] and (row, right) not in owner:
                right += 1
            while bottom < height and not any(tops[bottom][column:right]):
                bottom += 1
            cell = GridCell(column, right - column, bottom - row)
            cells[row].append(cell)
            owner.update({(r, c): cell for r in range(row, bottom) for c in range(column, right)})
    return cells, owner
