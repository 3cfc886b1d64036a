"""The scored lines of a tender, from its tables or its prose, and whether their points add up."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import accumulate, takewhile

from pincite.answer.values import number
from pincite.language.folding import fold
from pincite.model.answer import Status, Value
from pincite.model.brief import BriefItem
from pincite.model.document import Cell, Span
from pincite.review.brief.dossier import Dossier
from pincite.review.brief.lines import SHORT, Line, size
from pincite.review.brief.words import pattern

_FULL_MARKS = Decimal(100)
_FIGURE = re.compile(r"\d+(?:\.\d+)?")


@dataclass
class _Scored:
    line: Line
    span: Span
    points: Span | None
    group: str | None

    @property
    def value(self) -> Decimal:
        return Decimal(self.line.live[slice(*self.points)]) if self.points else Decimal(0)


def scored_lines(dossier: Dossier) -> list[BriefItem]:
    lines = [line for line in dossier.lines() if line.zone not in ("contract", "forms")]
    tables = [rows for line in lines if line.role == "table" and _is_for_bids(line) and (rows := _of_table(line))]
    parts = [_items(dossier, scored) for scored in tables or [list(_of_prose(lines))]]
    items = [item for part in parts for item in part]
    totals = {Decimal(found[1]) for line in lines for found in pattern("total_points").finditer(line.words)}
    totals |= {_FULL_MARKS}
    has_price = any(pattern("price").search(fold(f"{item.label} {item.group}")) for item in items)
    if items and not has_price and _sum(items) != _FULL_MARKS and (price := next(_of_price(lines), None)):
        items, has_price = items + _items(dossier, [price]), True
    if items:
        is_whole = _sum(items) in totals or all(_sum(part) == _FULL_MARKS for part in parts)
        total = number(_sum(items) if _sum(items) in totals or not is_whole else _FULL_MARKS)
        code = "points_do_not_add_up" if not is_whole else "points_add_up" if has_price else "points_without_price"
        dossier.notes.append(dossier.note(code, total=total))
    return items


def _sum(items: Sequence[BriefItem]) -> Decimal:
    return sum((Decimal(str(item.value.normal)) for item in items if item.value), Decimal(0))


def _items(dossier: Dossier, scored: Sequence[_Scored]) -> list[BriefItem]:
    items = []
    for own in scored:
        if item := dossier.item("scoring", own.line, own.span):
            figures = _FIGURE.findall(fold(dossier.wording(own.line.document, own.points).text)) if own.points else []
            points = number(Decimal(figures[0])) if len(figures) == 1 else None
            text = dossier.say("points", points=points)
            value = None if points is None else Value(kind="count", text=text, normal=points, unit="point")
            status: Status = "answered" if value else "needs_review"
            items.append(replace(item, label=_name(own.line), group=own.group, value=value, status=status))
    return items


def _name(line: Line) -> str:
    """Rows that share a name are told apart by the start of their rules."""
    rule = line.printed((line.children[0] if line.role == "row" else line).span)
    opening = rule if size(rule) <= SHORT else rule.encode()[: 3 * SHORT].decode(errors="ignore") + "…"
    return line.printed(line.keys[-1]) if line.keys and line.keys[-1].row_span == 1 else opening


def _is_for_bids(table: Line) -> bool:
    """A contractor's performance is scored too."""
    titles = " ".join(title for line in (table, *table.above()) for title in line.titles)
    is_named = pattern("scoring").search(titles) or pattern("scoring").search(table.live, table.start, table.end)
    is_placed = table.zone != "needs" or pattern("scoring_of_bids").search(titles)
    return bool(is_named and is_placed and not pattern("appraisal").search(titles))


def _of_table(table: Line) -> list[_Scored]:
    head, scored = _points_head(table, table.header), list[_Scored]()
    for row in (line for line in table.below() if line.role == "row"):
        if own_head := _points_head(row, row.cells):
            head = own_head
        elif not pattern("no_scored_line").search(row.words):
            points, last = _points_of(row, head), scored[-1] if scored else None
            goes_on = last and not points and not any(cell.start >= row.start for cell in row.keys)
            if last and ((points and points == last.points) or (goes_on and len(row.cells) > 1 and head)):
                last.span = last.span[0], row.end  # a merged cell, or a row that a page break has cut
            elif points or (head and len(row.cells) > 1 and pattern("gives_points").search(row.words)):
                scored.append(_Scored(row, row.span, points, _category(row)))
    has_rules = any(pattern("gives_points").search(own.line.words) for own in scored)
    scored = [own for own in scored if own.value != _FULL_MARKS or len(scored) == 1]
    return _without_subtotals(scored) if head or has_rules else []


def _points_head(line: Line, cells: Sequence[Cell]) -> Cell | None:
    return next((cell for cell in reversed(cells) if pattern("points_column").fullmatch(line.words_of(cell))), None)


def _points_of(row: Line, head: Cell | None) -> Span | None:
    """Points nest in merged cells, and the row's own are in the cell that spans the fewest rows."""
    found: list[tuple[int, int, Span]] = []
    for cell in reversed(row.cells):
        alone = pattern("points_cell").fullmatch(row.live, cell.start, cell.end)
        is_under = (
            head and cell.column < head.column + head.column_span and head.column < cell.column + cell.column_span
        )
        within = {
            own[own.lastindex or 0]: own for own in pattern("points_in_words").finditer(row.live, cell.start, cell.end)
        }
        if alone and (is_under or alone[2] or (head and cell.start > row.children[0].start)):
            found.append((cell.row_span, 0 if is_under else 1, alone.span(1)))
        elif len(within) == 1:
            [only] = within.values()
            found.append((cell.row_span, 2 if cell in row.sides else 3, only.span(only.lastindex or 0)))
    return min(found, key=lambda own: own[:2])[2] if found else None


def _category(row: Line) -> str | None:
    merged = [cell for cell in row.keys if cell.row_span > 1] or row.keys[:-1]
    if merged:
        return row.printed(merged[-1])
    return row.printed(row.parent.span) if row.parent and row.parent.role == "heading" else None


def _without_subtotals(scored: list[_Scored]) -> list[_Scored]:
    """A row with no rule, whose points are those of the rows after it, is their category."""

    def has_rule(own: _Scored) -> bool:
        return size(own.line.words) > SHORT // 2

    kept = []
    for at, own in enumerate(scored):
        parts = list(takewhile(has_rule, scored[at + 1 :]))
        sums = list(accumulate(part.value for part in parts))
        if not has_rule(own) and pattern("category").search(own.line.words) and own.value in sums:
            for part in parts[: sums.index(own.value) + 1]:
                part.group = _name(own.line)
        else:
            kept.append(own)
    return kept


def _of_prose(lines: Sequence[Line]) -> Iterator[_Scored]:
    """Titles that give their points, where nothing under them does."""
    titled = (line for line in lines if line.zone == "evaluation" and line.role in ("heading", "text"))
    points = {line: pattern("points_in_title").match(line.live, line.words_start, line.end) for line in titled}
    for line, found in points.items():
        if found and not any(map(points.get, line.below())) and not pattern("no_scored_line").search(line.words):
            end = max(own.end for own in (line, *line.below()))
            yield _Scored(line, (line.start, end), found.span(found.lastindex or 0), line.group)


def _of_price(lines: Sequence[Line]) -> Iterator[_Scored]:
    for line in sorted(lines, key=lambda own: own.zone != "evaluation"):
        for span in line.sentences():
            if found := pattern("points_for_price").search(line.live, *span):
                end = max((own.end for own in line.below() if own.role == "text"), default=line.end)
                yield _Scored(line, (span[0], end), found.span(found.lastindex or 0), None)
