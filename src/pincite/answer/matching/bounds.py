"""A condition on a value, such as "before 2027" or 少于两年: how it is read, and whether a value meets it."""

import re
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from typing import cast

from pincite.answer.calculation import compute
from pincite.answer.matching.words import WORDS
from pincite.answer.operands import Operand
from pincite.language.folding import fold
from pincite.language.quantities import Quantity, find_quantities
from pincite.model.constraints import QuantityConstraint, Relation
from pincite.model.document import Span

Range = tuple[Decimal, Decimal]
# The fewest and the most days in each unit. Where they leave a comparison open, it stays open.
_DAYS = {"minute": (1 / 1440,) * 2, "hour": (1 / 24,) * 2, "day": (1, 1), "working_day": (1, 1.6), "month": (30, 31)}
_UNWRITTEN = {"year": (1010000, 12312359), "month": (10000, 312359), "day": (0, 2359), "minute": (0, 0)}
_ANY_UNIT = ""


@dataclass(frozen=True)
class Bound:
    relation: Relation
    value: Quantity
    upper: Quantity | None = None
    spans: tuple[Span, ...] = ()  # of its words in the condition
    text: str = ""  # as it was asked: "before 2027"
    limit: str = ""  # and without its relation: "2027"

    def is_met_by(self, stated: Quantity) -> bool | None:
        """None where that depends on a rate of exchange, on the calendar, or on how the value is read."""
        own, first, last = (_range(q, self.value) for q in (stated, self.value, self.upper or self.value))
        if not (own and first and last):
            return None
        (low, high), least, most = own, first[0], last[1]
        inside, outside = {
            "<": (high < least, low >= least),
            "<=": (high <= most, low > most),
            ">": (low > most, high <= most),
            ">=": (low >= least, high < least),
        }.get(self.relation, (least <= low and high <= most, high < least or low > most))
        return True if inside else False if outside else None

    @property
    def constraint(self) -> QuantityConstraint:
        value, upper = self.value, self.upper.shown() if self.upper else None
        return QuantityConstraint(self.text, value.kind, self.relation, value.shown(), value.unit, upper)


def _range(quantity: Quantity, like: Quantity) -> Range | None:
    """The least and the most that it may be, in the other's unit."""
    readings = [own for own in (quantity.value, quantity.lowest, quantity.restated) if own is not None]
    low, high = min(readings), max(readings)
    if quantity.kind == like.kind == "date":
        first, last = _UNWRITTEN[quantity.unit]
        return None if quantity.shown().startswith("0000") else (low + first, high + last)
    if quantity.kind != like.kind:
        return None
    if like.unit == quantity.unit or _ANY_UNIT in (like.unit, quantity.unit) or like.kind == "count":
        return low, high
    if not {quantity.unit, like.unit} <= _DAYS.keys():
        return None
    (fewest, most), (shortest, longest) = _DAYS[quantity.unit], _DAYS[like.unit]
    return round(low * Decimal(fewest / longest), 6), round(high * Decimal(most / shortest), 6)


def bounds_in(condition: str, today: date) -> list[Bound]:
    text, bounds = fold(condition), list[Bound]()
    values = _values(text, today)
    while values:
        value = values.pop(0)
        bound = _between(text, value, values[0] if values else None) or _related(text, value, today)
        if bound and values and values[0].start < bound.spans[-1][1]:
            values.pop(0)
        if bound:
            limit = bound.limit or condition[value.start : (bound.upper or value).end]
            bounds.append(replace(bound, text=condition[bound.spans[0][0] : bound.spans[-1][1]].strip(), limit=limit))
    return bounds


def _values(text: str, today: date) -> list[Quantity]:
    """With what people write only in questions: a year alone, "next year", a number without its unit."""
    found = [own for own in find_quantities(text) if own.kind != "phone"]

    def add(span: Span, spelled: str, **changes: str) -> None:
        if not any(own.start < span[1] and span[0] < own.end for own in found):
            found.extend(replace(q, start=span[0], end=span[1], **changes) for q in find_quantities(spelled)[:1])  # type: ignore[arg-type]

    for pattern, ahead in WORDS.tables["years"].items():
        for year in re.finditer(pattern, text):
            add(year.span(), f"{today.year + ahead}年")
    for year in WORDS["bare_year"].finditer(text):
        add(year.span(1), f"{year[1]}年")
    for number in WORDS["bare_number"].finditer(text):
        add(number.span(), f"${number[0]}", unit=_ANY_UNIT)
    return sorted(found, key=lambda own: own.start)


def _between(text: str, low: Quantity, high: Quantity | None) -> Bound | None:
    opening = WORDS["between"].search(text, 0, low.start)
    if low.lowest is not None:
        low, high = replace(low, value=low.lowest, lowest=None), replace(low, lowest=None)
    elif not (high and WORDS["between_joint"].fullmatch(text, low.end, high.start) and (opening or not text.isascii())):
        return None
    elif low.kind == "money" and (digits := re.fullmatch(r"\D*([\d.]+)", text[low.start : low.end])):
        # In "between 2 and 5 years" and "between $1 and 2 million", the first shares the second's unit and scale.
        spelled = re.sub(r"[\d,.]+", digits[1], text[high.start : high.end], count=1)
        shared = next(iter(_values(f"${spelled}" if high.unit == _ANY_UNIT else spelled, date.min)), low)
        if shared.value <= high.value:
            low = replace(low, kind=high.kind, value=shared.value, unit=low.unit or high.unit)
    closing = WORDS["between_end"].match(text, high.end)
    span = opening.start() if opening else low.start, closing.end() if closing else high.end
    return Bound("between", low, high, (span,))


def _related(text: str, value: Quantity, today: date) -> Bound | None:
    before, start, end = text[: value.start], value.start, value.end
    if value.kind == "duration" and (coming := WORDS["coming"].search(before)):
        (now,) = find_quantities(today.isoformat())
        if last := compute("after", [Operand(now, ""), Operand(value, "")], False):
            span = coming.start(), end + text.startswith("内", end)
            (then,) = find_quantities(str(last.value.normal))
            return Bound("between", now, then, (span,), limit=f"{now.shown()} – {then.shown()}")
    for relation, words in WORDS.tables["leading"].items():
        if leading := next((m for m in re.finditer(f"(?:{words}) ?", text) if m.end() == start), None):
            return Bound(cast(Relation, relation), value, spans=((leading.start(), end),))
    for relation, words in WORDS.tables["trailing"].items():
        # 30天前 is a notice period, and no day before which something falls.
        if (relation.endswith("=") or value.kind == "date") and (
            trailing := re.compile(rf"(?:'? [a-z]+)?? ?({words})").match(text, end)
        ):
            return Bound(cast(Relation, relation), value, spans=((start, end), trailing.span(1)))
    return None if value.unit == _ANY_UNIT else Bound("=", value, spans=((start, end),))
