"""Scoring schemes whose points do not add up. Whatever has a gap, a bonus or a subtotal is passed over."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise

from pincite.model.answer import Finding
from pincite.model.document import Cell, Row, Span
from pincite.review.body import WORDS, Body, cite_words, printed
from pincite.shards.document import OpenDocument

_POINTS_CELL = re.compile(r"\s*(?:\d+ ?[-~] ?)?(\d{1,4}(?:\.\d\d?)?)\s*(?:分|%|points?|pts)?\s*")
_HEADER_ROWS = 3
_LEAST_FOR_PRICE = 10


@dataclass(frozen=True)
class _Points:
    value: Decimal
    span: Span


def in_tables(body: Body) -> Iterator[Finding]:
    for document in body.each():
        folded = body.folded(document)
        for table in document.tree.sections:
            for stated, parts in _sums_of(folded, table.rows):
                body.pulse()
                yield from _compared(body, document, stated, parts)


def in_prose(body: Body) -> Iterator[Finding]:
    """总分100分，其中商务30分、技术50分、价格30分."""
    for document in body.each():
        for sentence in body.sentences(document):
            text, offset = sentence.folded, sentence.start
            if not (total := WORDS["points_total"].search(text)):
                continue
            parts, end = [], total.end()
            while part := WORDS["points_part"].match(text, end):
                parts.append(_Points(Decimal(part[1]), (offset + part.start(1), offset + part.end(1))))
                end = part.end()
            if len(parts) > 1 and not text[end:].strip(" .。;)") and WORDS["price_points"].search(text, total.end()):
                stated = _Points(Decimal(total[1]), (offset + total.start(1), offset + total.end(1)))
                yield from _compared(body, document, stated, parts)


def _compared(body: Body, document: OpenDocument, stated: _Points, parts: Sequence[_Points]) -> Iterator[Finding]:
    found = sum((part.value for part in parts), Decimal(0))
    # Far from the total, these are not its parts.
    if found != stated.value and stated.value / 2 < found < stated.value * 3 / 2:
        whole = document.cite(parts[0].span[0], parts[-1].span[1], tuple(part.span for part in parts))
        values = " + ".join(printed(document, part.span) for part in parts)
        yield body.finding(
            "sum", "points", [cite_words(document, stated.span), whole], total=stated.value, found=found, values=values
        )


def _sums_of(folded: str, rows: Sequence[Row]) -> Iterator[tuple[_Points, list[_Points]]]:
    """Each figure that the table gives for several of its rows, with the points of those rows."""
    heads = [
        (at, cell)
        for at, row in enumerate(rows[:_HEADER_ROWS])
        for cell in row.cells
        if WORDS["points_column"].fullmatch(re.sub(r"\s", "", folded[cell.start : cell.end]))
    ]
    if len(heads) != 1:
        return
    [(at, head)] = heads
    rows = [row for row in rows[at + 1 :] if row.cells and (not row.header or len(row.cells) == 1)]
    while rows and len(rows[-1].cells) == 1 and not _is_total(folded, rows[-1]):  # a remark under the table
        rows.pop()
    total = _total_of(folded, rows.pop()) if rows and _is_total(folded, rows[-1]) else None
    cells = [next((c for c in row.cells if _is_under(c, head) and len(row.cells) > 1), None) for row in rows]
    if any(_is_total(folded, row) for row in rows) or not all(_is_readable(folded, cell) for cell in cells):
        return
    points = [_points_of(folded, cell) for cell in cells]
    groups = list(_groups(folded, rows, head, points))
    wrong = [(stated, parts) for stated, parts in groups if stated.value != sum(part.value for part in parts)]
    every = [each for each in points if each]
    if total and total.value == sum(part.value for part in every) and len(wrong) > 1:
        return  # rows that a page break gave to the wrong group
    yield from ((stated, parts) for stated, parts in wrong if parts)
    if total and len(every) > 1 and not wrong and _is_whole(folded, rows, total, every):
        yield total, every


def _is_whole(folded: str, rows: Sequence[Row], total: _Points, points: Sequence[_Points]) -> bool:
    """The table may have begun on the page before, and the points for price may stand in prose."""
    serial = folded[rows[0].cells[0].start : rows[0].cells[0].end].strip(" .")
    lacking = total.value - sum(each.value for each in points)
    lacks_price = lacking >= _LEAST_FOR_PRICE and not WORDS["price_points"].search(folded, rows[0].start, rows[-1].end)
    return not lacks_price and not (serial.isdecimal() and int(serial) > 1)


def _groups(
    folded: str, rows: Sequence[Row], head: Cell, points: Sequence[_Points | None]
) -> Iterator[tuple[_Points, list[_Points]]]:
    """A band across the table, or a cell merged downwards, that says （30分）."""
    bands = [(at, row.cells[0]) for at, row in enumerate(rows) if len(row.cells) == 1]
    columns = [
        [(at, c) for at, row in enumerate(rows) for c in row.cells[:-1] if c.column == column and c.start < c.end]
        for column in range(head.column)
    ]
    for openers in (bands, *columns):
        stated = [_stated_in(folded, cell) for _, cell in openers]
        # A cell without points may be the other half of one that a page break has cut.
        if openers and all(stated):
            stops = sorted({at for at, _ in openers + bands} | {len(rows)})
            ends = dict(pairwise(stops))
            for (at, _), each in zip(openers, stated, strict=True):
                if each:
                    yield each, [part for part in points[at : ends[at]] if part]


def _stated_in(folded: str, cell: Cell) -> _Points | None:
    found = list(WORDS["points_in_brackets"].finditer(folded, cell.start, cell.end))
    return _Points(Decimal(found[0][1]), found[0].span(1)) if len(found) == 1 and cell.end - cell.start < 60 else None


def _is_total(folded: str, row: Row) -> bool:
    return any(WORDS["total_row"].match(re.sub(r"\s", "", folded[c.start : c.end])) for c in row.cells[:2])


def _total_of(folded: str, row: Row) -> _Points | None:
    figures = [points for cell in row.cells[1:] if (points := _points_of(folded, cell))]
    return figures[0] if len(figures) == 1 else None


def _is_under(cell: Cell, head: Cell) -> bool:
    return head.column <= cell.column < head.column + head.column_span


def _is_readable(folded: str, cell: Cell | None) -> bool:
    if cell is None or _points_of(folded, cell):
        return True
    return bool(WORDS["no_points"].fullmatch(re.sub(r"\s", "", folded[cell.start : cell.end])))


def _points_of(folded: str, cell: Cell | None) -> _Points | None:
    found = _POINTS_CELL.fullmatch(folded, cell.start, cell.end) if cell else None
    return _Points(Decimal(found[1]), found.span(1)) if found else None
