"""Plain text set on A4 pages, so that a document without pages of its own can carry highlights."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import Any

import pymupdf

from pincite.model.document import Box, Span

_WIDTH, _HEIGHT, _MARGIN = 595, 842, 64
_TYPE_SIZE, _LEADING = 10, 15
_LINES_A_PAGE = (_HEIGHT - 2 * _MARGIN) // _LEADING
_FIRST_WIDE_CHARACTER = "\u2e80"


def typeset(text: str, spans: Sequence[Span]) -> tuple[Any, list[tuple[Box, ...]]]:
    """The PDF, and the boxes of each span on it."""
    latin, wide = pymupdf.Font("helv"), pymupdf.Font("cjk")

    @cache
    def font_of(character: str) -> Any:
        return latin if character < _FIRST_WIDE_CHARACTER and latin.has_glyph(ord(character)) else wide

    @cache
    def advance(character: str) -> float:
        return float(font_of(character).text_length(_shown(character), _TYPE_SIZE))

    def width(part: str) -> float:
        return sum(map(advance, part))

    lines, pdf = list(_lines(text, advance)), pymupdf.open()
    for first in range(0, len(lines), _LINES_A_PAGE):
        page = pdf.new_page(width=_WIDTH, height=_HEIGHT)
        writer = pymupdf.TextWriter(page.rect)
        for row, (start, end) in enumerate(lines[first : first + _LINES_A_PAGE]):
            x, baseline = float(_MARGIN), _MARGIN + row * _LEADING + _TYPE_SIZE
            for font, characters in groupby(text[start:end], font_of):
                run = "".join(characters)
                writer.append((x, baseline), _shown(run), font=font, fontsize=_TYPE_SIZE)
                x += width(run)
        writer.write_text(page)
    pdf.subset_fonts()

    def boxes(span: Span) -> Iterator[Box]:
        for index, (start, end) in enumerate(lines):
            if start < span[1] and end > span[0] and start < end:
                page, row = divmod(index, _LINES_A_PAGE)
                left, right = (_MARGIN + width(text[start:at]) for at in (max(start, span[0]), min(end, span[1])))
                top = _MARGIN + row * _LEADING
                yield Box(page + 1, (left, top, right, top + 1.3 * _TYPE_SIZE))

    return pdf, [tuple(boxes(span)) for span in spans]


def _shown(text: str) -> str:
    return text.replace("\t", "  |  ")


def _lines(text: str, advance: Callable[[str], float]) -> Iterator[Span]:
    """Lines end after a space or a wide character where they can, and an empty one follows each paragraph."""
    start, room, last_break = 0, float(_WIDTH - 2 * _MARGIN), 0
    left = room
    for at, character in enumerate(text):
        if character == "\n":
            yield from ((start, at), (at, at)) if start < at else ()
            start, left = at + 1, room
            continue
        if advance(character) > left:
            end = last_break if last_break > start else at
            yield start, end
            start, left = end, room - sum(map(advance, text[end:at]))
        left -= advance(character)
        if character.isspace() or character >= _FIRST_WIDE_CHARACTER:
            last_break = at + 1
    yield start, len(text)
