"""Arithmetic by code, on operands that the documents and the question state. Units that do not fit give nothing."""

import calendar
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal
from math import prod

from pincite.answer.values import as_written, number, quantities_in
from pincite.answer.wording import one_line, say
from pincite.language import lexicon
from pincite.language.folding import fold
from pincite.language.patterns import deferred
from pincite.language.quantities import Quantity, find_quantities
from pincite.model.answer import Value
from pincite.model.constraints import Operation
from pincite.model.document import Span
from pincite.router.route import Evidence

_SIGNS: dict[Operation, str] = {
    "product": "×", "sum": "+", "difference": "−", "quotient": "÷", "after": "+", "before": "−",
}  # fmt: skip
_PERIODS = {
    "day": ("day", 1),
    "week": ("day", 7),
    "month": ("month", 1),
    "quarter": ("month", 3),
    "year": ("month", 12),
}
_BARE_AMOUNT = deferred(r"(?<![\d.,])\d[\d,]*(?:\.\d+)?(?: ?[万亿](?![元\d])|块)")
_BARE_NUMBER = deferred(r"(?<![\w.,$])\d{1,3}(?:,\d{3})*(?![\d.,]?\d|st|nd|rd|th)|(?<=[^\x00-\x7f])\d+(?=[^\x00-\x7f])")
_REACH, _MOST_DAYS = 40, 40_000
_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905


@dataclass(frozen=True, eq=False)
class Operand:
    quantity: Quantity
    text: str
    evidence: Evidence | None = None  # None where the question states it
    span: Span = (0, 0)
    per: str | None = None  # the period that it is a rate for

    @property
    def kind(self) -> str:
        return self.quantity.kind


@dataclass(frozen=True)
class Computed:
    operation: Operation
    operands: tuple[Operand, ...]
    value: Value

    @property
    def expression(self) -> str:
        return f" {_SIGNS[self.operation]} ".join(operand.text for operand in self.operands)

    @property
    def skips_weekends(self) -> bool:
        return self.value.kind == "date" and any(own.quantity.unit == "working_day" for own in self.operands)


def stated_operands(found: Evidence) -> list[Operand]:
    text, sentence = found.document.parse.text, found.sentence
    return [
        Operand(quantity, one_line(text[slice(*span)]), found, span, _rate(sentence.folded, span[0] - sentence.start))
        for span, quantity in quantities_in(found)
        if _is_usable(quantity)
    ]


def asked_operands(question: str) -> list[Operand]:
    """People leave units out: 20万 is an amount, and "3 guards" a count."""
    folded = fold(question)
    found = find_quantities(folded)
    ordinals = [match.span() for match in lexicon.pattern("ordinal").finditer(folded)]  # year 5 counts nothing
    found = [own for own in found if not any(start <= own.start < end for start, end in ordinals)]
    taken = [*ordinals, *((own.start, own.end) for own in found)]
    for pattern, unit in ((_BARE_AMOUNT, "元"), (_BARE_NUMBER, "个")):
        for bare in pattern.finditer(folded):
            if not any(start < bare.end() and bare.start() < end for start, end in taken):
                taken.append(bare.span())
                spelled = find_quantities(bare[0].removesuffix("块") + unit)
                found += [replace(own, start=bare.start(), end=bare.end()) for own in spelled]
    return [Operand(q, question[q.start : q.end], per=_rate(folded, q.start)) for q in found if _is_usable(q)]


def compute(operation: Operation, operands: Sequence[Operand], chinese: bool) -> Computed | None:
    if len(operands) < 2:
        return None
    result: tuple[str, Decimal, str] | date | None
    if operation in ("after", "before"):
        result = _shifted(operands, 1 if operation == "after" else -1)
    else:
        result = {"product": _product, "sum": _sum, "difference": _difference, "quotient": _quotient}[operation](
            operands
        )
    return Computed(operation, tuple(operands), _value(result, chinese)) if result else None


def _is_usable(quantity: Quantity) -> bool:
    if quantity.kind == "date":
        return quantity.unit in ("day", "minute") and not quantity.shown().startswith("0000") and not quantity.restated
    return quantity.kind != "phone" and quantity.value > 0 and quantity.restated is None and quantity.lowest is None


def _rate(folded: str, at: int) -> str | None:
    """The period nearest to the value that the words say it is for."""
    signs = lexicon.patterns("qualifiers")
    found = [
        (abs(match.start() - at), period)
        for period in _PERIODS
        for match in signs[f"per: {period}"].finditer(folded, max(0, at - _REACH), at + _REACH)
    ]
    return min(found)[1] if found else None


def _times(operand: Operand, per: str | None) -> Decimal:
    """A period as a number of the rate's periods, or else as it is written."""
    quantity = operand.quantity
    if quantity.kind == "percent":
        return quantity.value / 100
    if quantity.kind == "duration" and per and _PERIODS[per][0] == quantity.unit:
        return quantity.value / _PERIODS[per][1]
    if quantity.kind == "duration" and per == "year" and quantity.unit == "day":
        return quantity.value / 365
    return as_written(quantity, operand.text)[0]


def _product(operands: Sequence[Operand]) -> tuple[str, Decimal, str] | None:
    kinds = [operand.kind for operand in operands]
    if "date" in kinds or kinds.count("money") > 1:
        return None
    per = next(
        (
            own.per
            for own in sorted(operands, key=lambda own: own.kind != "percent")
            if own.per and own.kind != "duration"
        ),
        None,
    )
    if "money" in kinds:
        base = operands[kinds.index("money")]
    elif "percent" in kinds and per and "duration" in kinds:
        base = operands[kinds.index("percent")]
    else:
        base = min(operands, key=lambda own: ("duration", "count", "percent").index(own.kind) + 2 * _is_multiple(own))
    amount, unit = as_written(base.quantity, base.text)
    return base.kind, amount * prod(_times(own, per) for own in operands if own is not base), unit


def _is_multiple(operand: Operand) -> bool:
    return operand.quantity.unit in ("time", "倍")


def _alike(operands: Sequence[Operand]) -> tuple[list[Decimal], str] | None:
    if len({(own.kind, own.quantity.unit if own.kind != "count" else "") for own in operands}) > 1:
        return None
    written = [as_written(own.quantity, own.text) for own in operands]
    if len({unit for _, unit in written}) == 1:
        return [amount for amount, _ in written], written[0][1]
    return [own.quantity.value for own in operands], operands[0].quantity.unit


def _sum(operands: Sequence[Operand]) -> tuple[str, Decimal, str] | None:
    alike = _alike(operands) if operands[0].kind != "date" else None
    return (operands[0].kind, sum(alike[0], Decimal(0)), alike[1]) if alike else None


def _difference(operands: Sequence[Operand]) -> tuple[str, Decimal, str] | None:
    first, *others = operands
    if [own.kind for own in operands] == ["date", "date"]:
        days = (_day(first) - _day(others[0])).days
        return ("duration", Decimal(days), "day") if days > 0 else None
    alike = _alike(operands) if first.kind != "date" else None
    return (first.kind, rest, alike[1]) if alike and (rest := alike[0][0] - sum(alike[0][1:])) > 0 else None


def _quotient(operands: Sequence[Operand]) -> tuple[str, Decimal, str] | None:
    first, *others = operands
    if any(own.kind == "date" for own in operands):
        return None
    if len(others) == 1 and first.kind == others[0].kind != "count":
        alike = _alike(operands)
        if not alike:
            return None
        ratio = alike[0][0] / alike[0][1]
        return ("percent", 100 * ratio, "%") if ratio < 1 and first.kind == "money" else ("count", ratio, "")
    if any(own.kind == "money" for own in others):
        return None
    amount, unit = as_written(first.quantity, first.text)
    return first.kind, amount / prod(_times(own, None) for own in others), unit


def _day(operand: Operand) -> date:
    return date.fromisoformat(operand.quantity.shown()[:10])


def _shifted(operands: Sequence[Operand], direction: int) -> date | None:
    start, *periods = operands
    if start.kind != "date":
        return None
    day = _day(start)
    for period in (own.quantity for own in periods):
        count, days = int(period.value), period.value * (31 if period.unit == "month" else 1)
        if count != period.value or days > _MOST_DAYS or period.unit not in ("day", "working_day", "month"):
            return None
        if period.unit == "month":
            year, month = divmod(12 * day.year + day.month - 1 + direction * count, 12)
            day = date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))
            continue
        while count:
            day += timedelta(direction)
            count -= period.unit == "day" or day.weekday() < calendar.SATURDAY
    return day


def _value(result: tuple[str, Decimal, str] | date, chinese: bool) -> Value:
    if isinstance(result, date):
        month = _MONTHS[result.month - 1]
        text = say("date", chinese, year=result.year, month=result.month, month_name=month, day=result.day)
        return Value(kind="date", text=text, normal=result.isoformat())
    kind, amount, unit = result
    amount = Decimal(f"{amount:.{4 if kind == 'percent' or amount < 1 else 2}f}")
    digits = f"{amount:,.2f}" if kind == "money" and amount % 1 and amount > 1 else f"{amount.normalize():,f}"
    forms = lexicon.table("unit_forms").get(unit)
    text = forms[chinese].format(digits, s="s" * (amount != 1)) if forms else f"{digits}{' ' * unit.isascii()}{unit}"
    return Value(kind=kind, text=text.strip(), normal=number(amount), unit=unit or None)  # type: ignore[arg-type]
