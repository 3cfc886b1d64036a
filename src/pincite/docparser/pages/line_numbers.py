"""Numbers in the margin that count a page's lines, as court papers and drafts have them."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from pincite.docparser.layout import Line, PageLayout
from pincite.docparser.pages.rows import em, middle, side_by_side
from pincite.docparser.wrapping import ends_sentence, is_wide

_FEWEST = 3
_PLEADING_LINES = 20  # such paper numbers evenly spaced lines, whether or not they hold text


def drop_line_numbers(layouts: Sequence[PageLayout]) -> None:
    columns = [_column(layout) for layout in layouts]
    edges = {round(line.bbox[2]) for column in columns for line in column}
    for layout, column in zip(layouts, columns, strict=True):
        # A page with little text has too few numbers to tell by, but has them where the others do.
        found = column or [line for line in _numbers(layout) if edges and round(line.bbox[2]) in edges]
        if ids := set(map(id, found)):
            layout.lines = [line for line in layout.lines if id(line) not in ids]


def _numbers(layout: PageLayout) -> list[Line]:
    return [line for line in layout.lines if len(line.text) < 5 and line.text.isdecimal() and not line.role]


def _column(layout: PageLayout) -> list[Line]:
    numbers = sorted(_numbers(layout), key=middle)
    text = [line for line in layout.lines if len(line.text) > 12 and not line.role] if len(numbers) >= _FEWEST else []
    if not text:
        return []
    left, right = min(line.bbox[0] for line in text), max(line.bbox[2] for line in text)
    for margin in (
        [line for line in numbers if line.bbox[2] < left],
        [line for line in numbers if line.bbox[0] > right],
    ):
        ids = set(map(id, column := _counting(margin)))
        rest = [line for line in layout.lines if id(line) not in ids and not line.role]
        if column and _count_lines(column, rest, left, right):
            return column
    return []


def _counting(column: list[Line]) -> list[Line]:
    """The longest run that counts up in ones, fives or the like."""
    best: list[Line] = []
    for step in (1, 2, 3, 5, 10):
        run = column[:1]
        for before, line in pairwise(column):
            run = [*run, line] if int(line.text) - int(before.text) == step else [line]
            best = max(best, run, key=len)
    return best if len(best) >= _FEWEST else []


def _count_lines(column: list[Line], lines: list[Line], left: float, right: float) -> bool:
    """The numbers of clauses, table rows and a contents page never stand in the middle of a sentence."""
    rows = side_by_side(lines)
    beside = [
        next((at for at, row in enumerate(rows) if abs(middle(row[0]) - middle(number)) < 0.45 * em(number)), None)
        for number in column
    ]
    steps = [middle(below) - middle(above) for above, below in pairwise(column)]
    is_even = max(steps) - min(steps) < 0.1 * median(steps)
    if is_even and len(column) >= _PLEADING_LINES and column[0].text == "1" and beside.count(None) > 1:
        return True
    wrapped = sum(_is_wrapped(rows[at - 1], rows[at], left, right) for at in beside if at)
    return wrapped >= max(1 if int(column[1].text) - int(column[0].text) > 1 else 2, len(column) / 8)


def _is_wrapped(above: list[Line], row: list[Line], left: float, right: float) -> bool:
    last, first = above[-1], row[0]
    is_full = last.bbox[2] > right - 0.15 * (right - left) and last.bbox[2] - last.bbox[0] > (right - left) / 2
    goes_on = first.text[0].islower() or (is_wide(last.text[-1]) and last.bbox[2] > right - 1.5 * em(last))
    return is_full and goes_on and not ends_sentence(last.text) and not last.text[-1].isdigit()
