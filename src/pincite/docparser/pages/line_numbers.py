"""Numbers in the margin that count a page's lines, as court papers and drafts have them."""

from collections import defaultdict
from itertools import pairwise
from statistics import median

from pincite.docparser.layout import Line, PageLayout
from pincite.docparser.pages.rows import em, middle, side_by_side
from pincite.docparser.wrapping import ends_sentence, is_wide

_FEWEST = 3
_PLEADING_LINES = 20  # such paper numbers evenly spaced lines, whether or not they hold text


def drop_line_numbers(layout: PageLayout) -> None:
    numbers = [line for line in layout.lines if len(line.text) < 5 and line.text.isdecimal() and not line.role]
    if len(numbers) < _FEWEST:
        return
    text = [line for line in layout.lines if len(line.text) > 12 and not line.role]
    if not text:
        return
    left, right = min(line.bbox[0] for line in text), max(line.bbox[2] for line in text)
    margins: dict[bool, list[Line]] = defaultdict(list)
    for line in sorted(numbers, key=middle):
        if line.bbox[2] < left or line.bbox[0] > right:
            margins[line.bbox[2] < left].append(line)
    for column in map(_counting, margins.values()):
        ids = set(map(id, column))
        rest = [line for line in layout.lines if id(line) not in ids]
        if column and _count_lines(column, [line for line in rest if not line.role], left, right):
            layout.lines = rest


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
