"""Names with their values: "投标有效期：90天", a row of a data sheet, a heading with its text, a column of one row."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

from pincite.facts.extraction import facts_of
from pincite.language.quantities import Quantity, find_quantities
from pincite.model.document import Span
from pincite.review.brief.lines import SHORT, Line, size, trimmed
from pincite.review.brief.words import bare, pattern

_NAME = re.compile(r"(?:^|(?<=[,;。、\t])|(?<=  ))((?:[^\W\d]|[ /、'](?=[^\W\d])|\([^()]{0,20}\)){2,40}?) ?:(?!//)")
# Runs of spaces, and the lines and brackets around a number that was filled in.
_DIGIT = r"[\d一二三四五六七八九十]"
_IDLE = re.compile(rf"(?<= ) +|(?<={_DIGIT})_+|_+(?={_DIGIT})|\((?=\d+\)[天日个年])|(?<=\d)\)(?=[天日个年])")
_MOST_ROWS = 6  # a longer table lists goods, and states no term


@dataclass(frozen=True)
class Field:
    line: Line
    name: str
    span: Span  # the name and the value together
    value: Span


def fields_of(line: Line) -> Iterator[Field]:
    under = _under(line)
    if line.role == "row":
        if line.keys and under:
            yield Field(line, line.titles[0], line.span, under)
        if line.parent and len(line.parent.children) <= _MOST_ROWS:
            for cell in line.cells:
                if cell.start >= line.start and (column := bare(line.column_name(cell))):
                    yield Field(line, column, line.span, (cell.start, cell.end))
    elif line.role != "table":
        base = line.words_start
        names = list(_NAME.finditer(line.live[base : line.end]))
        for name, following in zip_longest(names, names[1:]):
            start, end = trimmed(line.live, (base + name.end(), base + following.start() if following else line.end))
            value = under if start == end and under and not following else (start, end)
            whole = (line.start if name is names[0] else base + name.start(), max(value[1], base + name.end()))
            yield Field(line, bare(line.words_of((base + name.start(1), base + name.end(1)))), whole, value)
        if not names and under and size(line.words) <= SHORT:
            yield Field(line, bare(line.words), (line.start, under[1]), under)


def _under(line: Line) -> Span | None:
    """What stands under it, unless that is a table or a chapter."""
    lines = list(line.below()) if line.role == "row" or len(line.children) <= _MOST_ROWS else []
    if not lines or (line.role != "row" and any(own.role != "text" for own in lines)):
        return None
    return trimmed(line.live, (lines[0].start, lines[-1].end))


def quantities_in(line: Line, span: Span) -> list[tuple[Span, Quantity]]:
    """With those filled in, as _90_天, and bare numbers whose unit stands in their column's header."""
    text = line.live[slice(*span)]
    idle = {at for found in _IDLE.finditer(text) for at in range(*found.span())}
    kept = [at for at in range(len(text)) if at not in idle]
    quantities = (own for own in find_quantities("".join(text[at] for at in kept)) if own.unit != "year")
    found = {(span[0] + kept[own.start], span[0] + kept[own.end - 1] + 1): own for own in quantities}
    if line.role == "row" and not found:
        facts = (
            own for own in facts_of(line.document, line.document.sentences(*span)) if span[0] <= own.span[0] < span[1]
        )
        found = {own.span: own.value for own in facts if isinstance(own.value, Quantity)}
    return sorted(found.items(), key=lambda own: own[0])


def says_nothing(words: str) -> bool:
    """Is it a blank, or a pointer to another place?"""
    return bool(pattern("unfilled").search(words))
