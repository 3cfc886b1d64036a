"""Two columns with no rules that belong together row by row: two languages, or side headings and their text."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import dropwhile, groupby, pairwise, takewhile
from statistics import median

from pincite.docparser.layout import Line
from pincite.docparser.pages.grid import Grid, GridCell
from pincite.docparser.pages.rows import Row, em, middle, rows_of
from pincite.docparser.wrapping import ends_sentence, is_figure
from pincite.language.folding import has_han
from pincite.language.labels import leading_label

_FEWEST_LINES = 3
_LONG = 10  # ems


def take_sides(lines: list[Line], above: Grid | None, left: float, right: float) -> tuple[list[Grid], list[Line]]:
    """Each such stretch as a table of two columns, and the lines outside them."""
    if above and (rest_of_it := _rest_of(above, lines)):
        return [rest_of_it], list(dropwhile(lambda line: not _crosses(above.edges[1], line), sorted(lines, key=middle)))
    inner = [line.bbox[0] for line in lines if line.bbox[0] > left + 0.12 * (right - left) and _is_long(line)]
    starts = [list(group) for _, group in groupby(sorted(inner), key=lambda x: round(x / 30))]
    for gutter in (group[0] - 2 for group in starts if len(group) >= 2):
        if sum(line.bbox[2] <= gutter + 2 for line in lines) < _FEWEST_LINES:
            continue
        grids, rest = [], []
        for crosses, run in groupby(sorted(lines, key=middle), partial(_crosses, gutter)):
            band = list(run)
            if not crosses and (grid := _grid(band, gutter)):
                grids.append(grid)
                rest += [line for line in band if middle(line) < grid.bbox[1]]
            else:
                rest += band
        if grids:
            return grids, rest
    return [], lines


def _rest_of(above: Grid, lines: list[Line]) -> Grid | None:
    """Two languages go on at the top of the next page, however few lines of each are left."""
    if not above.paired:
        return None
    gutter = above.edges[1]
    band = list(takewhile(lambda line: not _crosses(gutter, line), sorted(lines, key=middle)))
    before, after = [line for line in band if line.bbox[0] < gutter], [line for line in band if line.bbox[0] >= gutter]
    if not (before and after):
        return None
    first, second = rows_of(before, above.edges[0], _end(above, 0)), rows_of(after, gutter + 2, _end(above, 1))
    if abs(_share(first, _is_chinese) - _share(second, _is_chinese)) < 0.6:
        return None
    tops = [row.middle for at, row in enumerate(first) if _both_start(first, at, second)]
    return replace(_paired(first, second, gutter, min(line.bbox[1] for line in band), tops), edges=above.edges)


def _end(grid: Grid, column: int) -> float:
    return max(row.right for cells in grid.cells for cell in cells if cell.column == column for row in cell.rows)


def _is_chinese(line: Line) -> bool:
    return has_han(line.text)


def _crosses(gutter: float, line: Line) -> bool:
    return line.bbox[0] < gutter < line.bbox[2] - 2


def _is_long(line: Line) -> bool:
    return line.bbox[2] - line.bbox[0] > _LONG * em(line)


def _rows(lines: list[Line]) -> list[Row]:
    return rows_of(lines, min(line.bbox[0] for line in lines), max(line.bbox[2] for line in lines))


def _grid(band: list[Line], gutter: float) -> Grid | None:
    before, after = [line for line in band if line.bbox[0] < gutter], [line for line in band if line.bbox[0] >= gutter]
    if min(len(before), len(after)) < _FEWEST_LINES:
        return None
    # A centred title may lie wholly on one side.
    top = max(middle(before[0]), middle(after[0])) - 0.6 * em(after[0])
    top = min(line.bbox[1] for line in band if middle(line) > top)
    before, after = ([line for line in side if middle(line) > top] for side in (before, after))
    if min(len(before), len(after)) < _FEWEST_LINES:
        return None
    first, second = _rows(before), _rows(after)
    if any(
        sum(len(row.parts) > 1 and not leading_label(row.line.text) for row in side) > len(side) / 5
        for side in (first, second)
    ):
        return None
    if _are_two_languages(first, second):
        tops = [row.middle for at, row in enumerate(first) if _both_start(first, at, second)]
    elif _are_side_headings(first, second):
        tops = [row.middle for at, row in enumerate(first) if not (at and _heading_goes_on(first[at - 1], row, second))]
    else:
        return None
    return _paired(first, second, gutter, top, tops)


def _paired(first: list[Row], second: list[Row], gutter: float, top: float, tops: list[float]) -> Grid:
    """`tops` are the middles of the lines at which rows start."""
    slack = 0.6 * em(first[0].line)
    limits = [top, *(each - slack for each in tops[1:]), float("inf")]
    cells = [
        [
            GridCell(column, rows=[row for row in side if a < row.middle <= b])
            for column, side in enumerate((first, second))
        ]
        for a, b in pairwise(limits)
    ]
    bottom = max(row.line.bbox[3] for row in (*first, *second))
    return Grid(
        cells, [first[0].left, gutter, second[0].right], (first[0].left, top, second[0].right, bottom), paired=True
    )


def _share(rows: list[Row], test: Callable[[Line], object]) -> float:
    return sum(bool(test(row.line)) for row in rows) / len(rows)


def _are_two_languages(first: list[Row], second: list[Row]) -> bool:
    latin, chinese = sorted(_share(side, _is_chinese) for side in (first, second))
    return latin < 0.15 and chinese > 0.75 and all(_share(side, _is_long) > 0.25 for side in (first, second))


def _is_wrapped(row: Row) -> bool:
    line = row.line
    return (
        _is_long(line)
        and row.right - line.bbox[2] < max(2 * em(line), 0.2 * (row.right - row.left))
        and not ends_sentence(line.text)
    )


def _beside(row: Row, others: list[Row]) -> int | None:
    return next((at for at, other in enumerate(others) if abs(other.middle - row.middle) < 0.6 * em(row.line)), None)


def _starts(rows: list[Row], at: int) -> bool:
    return not at or not _is_wrapped(rows[at - 1]) or rows[at].middle - rows[at - 1].middle > 2.2 * em(rows[at].line)


def _both_start(first: list[Row], at: int, second: list[Row]) -> bool:
    other = _beside(first[at], second)
    return not at or (other is not None and _starts(first, at) and _starts(second, other))


def _are_side_headings(first: list[Row], second: list[Row]) -> bool:
    """Only where a heading wraps beside wrapped prose: other rules read the rest well."""
    if first[0].right - first[0].left > 0.6 * (second[0].right - second[0].left) or _share(second, _is_long) < 0.5:
        return False
    if (
        _share(first, lambda line: is_figure(line.text) or sum(map(str.isalpha, line.text)) < 2 or _is_marker(line))
        > 0.2
    ):
        return False
    if _share(second, lambda line: ends_sentence(line.text)) < 0.15:
        return False
    return any(
        _heading_goes_on(above, row, second) and (at := _beside(above, second)) is not None and _is_wrapped(second[at])
        for above, row in pairwise(first)
    )


def _is_marker(line: Line) -> bool:
    label = leading_label(f"{line.text} ")
    return label is not None and label.end >= len(line.text) - 1


def _heading_goes_on(above: Row, row: Row, text: list[Row]) -> bool:
    steps = [below.middle - each.middle for each, below in pairwise(text) if _is_wrapped(each)]
    leading = median(steps) if steps else 1.3 * em(row.line)
    if row.middle - above.middle > 1.2 * leading or above.line.text[-1] in ":：" or leading_label(row.line.text):
        return False
    at = _beside(row, text)
    is_spaced = any(below.middle - each.middle > 1.3 * leading for each, below in pairwise(text))
    return at is None or is_spaced or not _starts(text, at)
