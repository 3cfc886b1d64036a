"""Arithmetic by code, on operands that the documents and the question state. Units that do not fit give nothing."""

import calendar
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal
from math import prod

from pincite.answer.operands import BARE, PERIODS, Operand
from pincite.answer.values import as_written, number
from pincite.answer.wording import say
from pincite.language import lexicon
from pincite.language.folding import fold
from pincite.language.quantities import find_quantities
from pincite.model.answer import Value
from pincite.model.constraints import Operation

_SIGNS: dict[Operation, str] = {
    "product": "×", "sum": "+", "difference": "−", "quotient": "÷", "after": "+", "before": "−",
}  # fmt: skip
_MOST_DAYS = 40_000
_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905


@dataclass(frozen=True)
class Computed:
    operation: Operation
    operands: tuple[Operand, ...]
    value: Value
    first: "Computed | None" = field(default=None, kw_only=True)  # an earlier step, on all the operands but the last

    @property
    def expression(self) -> str:
        texts = [operand.text for operand in self.operands]
        if self.first:
            texts = [f"({self.first.expression})", texts[-1]]
        elif self.operation in ("sum", "difference") and _is_adjusted(self.operands):
            return f"{texts[0]} × (1 {_SIGNS[self.operation]} {texts[1]})"
        return f" {_SIGNS[self.operation]} ".join(texts)

    def again(self, operands: Sequence[Operand], chinese: bool) -> "Computed | None":
        """The same steps on other operands."""
        if not self.first:
            return compute(self.operation, operands, chinese)
        first = self.first.again(operands[:-1], chinese)
        return first.then(self.operation, operands[-1], chinese) if first else None

    def then(self, operation: Operation, last: Operand, chinese: bool) -> "Computed | None":
        results = find_quantities(fold(self.value.text))
        step = compute(operation, [Operand(results[0], self.value.text), last], chinese) if len(results) == 1 else None
        return Computed(operation, (*self.operands, last), step.value, first=self) if step else None

    @property
    def skips_weekends(self) -> bool:
        return self.value.kind == "date" and any(own.quantity.unit == "working_day" for own in self.operands)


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


def _times(operand: Operand, per: str | None) -> Decimal:
    """A period as a number of the rate's periods, or else as it is written."""
    quantity = operand.quantity
    if quantity.kind == "percent":
        return quantity.value / 100
    if quantity.kind == "duration" and per and PERIODS[per][0] == quantity.unit:
        return quantity.value / PERIODS[per][1]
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
    periods = [own for own in operands if own.kind == "duration"]
    if per in ("day", "week") and any(own.quantity.unit == "month" for own in periods):
        return None  # a month has no one number of days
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
    amounts = [own.quantity.value for own in operands]
    if any(unit == "year" for _, unit in written) and not any(amount % 12 for amount in amounts):
        return [amount / 12 for amount in amounts], "year"
    return amounts, operands[0].quantity.unit


def _is_adjusted(operands: Sequence[Operand]) -> bool:
    """An amount plus or minus a share of itself: a mark-up, a tax, a discount."""
    return [own.kind for own in operands] == ["money", "percent"]


def _adjusted(operands: Sequence[Operand], direction: int) -> tuple[str, Decimal, str] | None:
    amount, share = (own.quantity for own in operands)
    factor = 1 + direction * share.value / 100
    return ("money", amount.value * factor, amount.unit) if factor > 0 else None


def _sum(operands: Sequence[Operand]) -> tuple[str, Decimal, str] | None:
    if _is_adjusted(operands):
        return _adjusted(operands, 1)
    alike = _alike(operands) if operands[0].kind != "date" else None
    return (operands[0].kind, sum(alike[0], Decimal(0)), alike[1]) if alike else None


def _difference(operands: Sequence[Operand]) -> tuple[str, Decimal, str] | None:
    if _is_adjusted(operands):
        return _adjusted(operands, -1)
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
    if len(others) == 1 and first.kind == "count" and first.quantity.unit == others[0].quantity.unit != BARE:
        return "count", first.quantity.value / others[0].quantity.value, ""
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
    unit = "" if unit == BARE else unit
    forms = lexicon.table("unit_forms").get(unit)
    text = forms[chinese].format(digits, s="s" * (amount != 1)) if forms else f"{digits}{' ' * unit.isascii()}{unit}"
    return Value(kind=kind, text=text.strip(), normal=number(amount), unit=unit or None)  # type: ignore[arg-type]
