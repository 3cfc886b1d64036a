"""Running headers, footers, page numbers, watermarks and footnotes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import median

from pincite.docparser.layout import Line, PageLayout
from pincite.docparser.pages.rows import em, middle, side_by_side
from pincite.language.labels import leading_label

_EDGE_ROWS = 6
_MARGIN = 0.13  # of the page's height
_NUMBER = r"(?:\d{1,4}|[ivxIVX]{1,6}|[A-Z]-\d{1,3})"
_PAGE_NUMBER = re.compile(
    rf"[-—–·]?{_NUMBER}[-—–·]?|(?:[Pp]age\|?)?{_NUMBER}(?:(?:of|/)\d{{1,4}})?|第\d+页(?:[,，/]?共\d+页)?|共\d+页[,，]?第\d+页"
)
_FOOTNOTE_MARK = re.compile(r"[①-⑳*†‡¹²³⁴-⁹]|\[?\d{1,3}(?![\d.,])")


def frame_of(layout: PageLayout) -> tuple[float, float]:
    return layout.upright_size or (layout.page.width, layout.page.height)


def is_page_number(text: str) -> bool:
    return len(text) < 24 and _PAGE_NUMBER.fullmatch(text.replace(" ", "")) is not None


def mark_furniture(layouts: Sequence[PageLayout]) -> None:
    """Sets the role of lines that repeat in the margins. Call it once ruled tables have taken their lines."""
    edges = [edge for layout in layouts for edge in _edges(layout)]
    places: dict[tuple[bool, str], dict[int, Line]] = defaultdict(dict)
    for layout, at_top, rows in edges:
        for line in (line for row in rows for line in row):
            for key in _keys(line):
                places[at_top, key].setdefault(layout.page.number, line)
    running: dict[int, int] = defaultdict(int)
    for found in places.values():
        if len(found) >= (2 if len(layouts) < 5 else 3):
            for line in _running(found):
                running[id(line)] = max(running[id(line)], len(found))
    inward: list[Line] = []
    for layout, at_top, rows in edges:
        height = frame_of(layout)[1]
        for depth, row in enumerate(rows):
            in_margin = (middle(row[0]) if at_top else height - middle(row[0])) < _MARGIN * height
            numbered = is_page_number("".join(line.text for line in row))
            pages = running[id(max(row, key=lambda line: len(line.text)))]
            # Pages printed from a web page start and end anywhere, so more repeats must make up for the place.
            anywhere = pages >= (1 if numbered else max(5, 0.3 * len(layouts))) and len(row) < 3
            inner = rows[depth + 1 : depth + 2]
            anywhere |= (
                numbered and depth < 3 and any(running[id(line)] >= 5 for next_row in inner for line in next_row)
            )
            if not (anywhere or (in_margin and (pages or (numbered and depth < 3)) and (depth < 2 or len(row) < 3))):
                break
            inward += row if _MARGIN < middle(row[0]) / height < 1 - _MARGIN and not numbered else []
            for line in row:
                line.role = "furniture"
    # Where most pages would have nothing left, what repeats is their body: one form, filled in for each lot.
    emptied = {layout.page.number for layout in layouts if all(line.role == "furniture" for line in layout.lines)}
    if len(emptied & {line.page for line in inward}) > len(layouts) / 2:
        for line in inward:
            line.role = None
    _mark_inner_page_breaks(layouts)
    _mark_watermarks(layouts)


def _mark_inner_page_breaks(layouts: Sequence[PageLayout]) -> None:
    """A filing printed from plain text has the original's page numbers in mid-page, each with the same legend."""
    lines = [line for layout in layouts for line in sorted(layout.lines, key=middle)]
    numbers = [
        (at, int(digits[0]))
        for at, line in enumerate(lines)
        if is_page_number(line.text) and (digits := re.search(r"\d+", line.text)) and _stands_alone(lines, at)
    ]
    counted = {
        at
        for index, (first, number) in enumerate(numbers)
        for second, later in numbers[index + 1 : index + 3]
        if later == number + 1 and second - first > 15 and abs(lines[first].bbox[0] - lines[second].bbox[0]) < 30
        for at in (first, second)
    }
    breaks = [at for at in counted if not lines[at].role]
    if len(breaks) < 3:
        return
    beside = Counter(text for at in counted for text in {line.text for line in lines[max(0, at - 5) : at + 6]})
    for at in breaks:
        lines[at].role = "furniture"
        for step in (-1, 1):
            near = at + step
            while 0 <= near < len(lines) and beside[lines[near].text] >= max(3, len(counted) / 4):
                lines[near].role = "furniture"
                near += step


def _stands_alone(lines: Sequence[Line], at: int) -> bool:
    line = lines[at]
    others = (other for other in lines[max(0, at - 1) : at + 2] if other is not line and other.page == line.page)
    return all(abs(middle(other) - middle(line)) > 0.8 * em(line) for other in others)


def _edges(layout: PageLayout) -> Iterator[tuple[PageLayout, bool, list[list[Line]]]]:
    lines = sorted((line for line in layout.lines if line.role in (None, "body")), key=middle)
    yield layout, True, side_by_side(lines[:14])[:_EDGE_ROWS]
    yield layout, False, side_by_side(lines[-14:])[::-1][:_EDGE_ROWS]


def _keys(line: Line) -> Iterator[str]:
    """The text, and the text with each number taken as a count of pages."""
    text = line.text.replace(" ", "")
    yield text
    if len(text) < 160 and (text.isdigit() or not leading_label(line.text)):
        for number in re.finditer(r"\d{1,4}", text):
            yield f"{text[: number.start()]}\0{int(number[0]) - (line.page or 0)}\0{text[number.end() :]}"


def _running(found: dict[int, Line]) -> list[Line]:
    size = median(em(line) for line in found.values())
    pages = [page for page, line in found.items() if em(line) < 1.3 * size]
    near = {
        page for page in pages if sum(page + step in found for step in (-4, -2, -1, 1, 2, 4)) >= min(2, len(found) - 1)
    }
    # The end of a sentence or a blank in a form may recur at the edge by chance.
    by_chance = next(iter(found.values())).text[-1] in "。；.：:" and len(near) < 0.6 * (max(found) - min(found) + 1)
    return [] if by_chance or len(near) < len(pages) / 2 else [found[page] for page in pages]


def _mark_watermarks(layouts: Sequence[PageLayout]) -> None:
    large: dict[tuple[str, int], list[Line]] = defaultdict(list)
    for line in (line for layout in layouts for line in layout.lines if line.size > 26):
        large[line.text, round(middle(line) / 20)].append(line)
    for lines in large.values():
        if len({line.page for line in lines}) >= max(2, len(layouts) / 2):
            for line in lines:
                line.role = "furniture"


def mark_faint_watermarks(layouts: Sequence[PageLayout]) -> None:
    """Pale words that lie across other text, or recur in one place. Call it before tables take their lines."""
    stamped: set[str] = set()
    places: dict[tuple[str, int, int], set[int]] = defaultdict(set)
    faint = [(layout, line) for layout in layouts for line in layout.lines if line.faint and not line.role]
    for layout, line in faint:
        pages = places[line.text, round(line.bbox[0] / 10), round(middle(line) / 10)]
        pages.add(layout.page.number)
        recurs = len(pages) >= max(2, len(layouts) / 2) and _MARGIN < middle(line) / frame_of(layout)[1] < 1 - _MARGIN
        if line.text not in stamped and (recurs or any(_lies_across(line, other) for other in layout.lines)):
            stamped.add(line.text)
    for _, line in faint:
        line.role = "furniture" if line.text in stamped else None


def _lies_across(line: Line, other: Line) -> bool:
    shared = min(line.bbox[2], other.bbox[2]) - max(line.bbox[0], other.bbox[0])
    close = abs(middle(line) - middle(other)) < 0.45 * (em(line) + em(other))
    return close and shared > 1.5 * em(line) and not other.faint and not other.role and other.text.strip("_. ") != ""


def mark_footnotes(layout: PageLayout, body_size: float) -> None:
    """Small print at the foot of the page that is led by a mark, under a short rule or set off by space."""
    for line in _under_rule(layout, body_size) or _at_foot(layout, body_size):
        line.role = "footnote"


def _under_rule(layout: PageLayout, body_size: float) -> list[Line]:
    width, height = frame_of(layout)
    for x0, y, x1, _ in layout.rules:
        if y > height / 2 and x0 < width / 4 and 0.08 * width < x1 - x0 < 0.4 * width:
            below = [line for line in layout.lines if not line.role and middle(line) > y]
            if not below or any(em(line) > 0.93 * body_size for line in below):
                continue
            first = side_by_side(below)[0][0]
            if _FOOTNOTE_MARK.match(first.text) and first.bbox[1] - y < 2 * body_size:
                return below
    return []


def _at_foot(layout: PageLayout, body_size: float) -> list[Line]:
    lines, height = [line for line in layout.lines if not line.role], frame_of(layout)[1]
    end = max((line.bbox[3] for line in lines if em(line) > 0.92 * body_size), default=height)
    below = [line for line in lines if middle(line) > end]
    if not below or end < height / 2 or max(line.bbox[3] for line in below) < 0.8 * height:
        return []
    rows = side_by_side(below)
    words = " ".join(line.text for line in rows[0])
    is_note = _FOOTNOTE_MARK.match(words) and sum(map(str.isalpha, words)) > 3 and all(len(row) < 3 for row in rows)
    return below if is_note and not rows[0][0].ocr and rows[0][0].bbox[1] - end > 0.4 * body_size else []
