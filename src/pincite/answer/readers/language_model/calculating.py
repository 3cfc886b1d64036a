"""Carry out the steps that the model names, on numbers that code finds where the model says they stand."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from math import prod

from pincite.answer.calculation import Computed, compute
from pincite.answer.operands import Operand, asked_operands, stated_operands
from pincite.answer.readers.language_model import figures
from pincite.answer.readers.language_model.checking import find_words, located
from pincite.answer.readers.language_model.figures import Figure
from pincite.answer.readers.language_model.replies import Step, Words
from pincite.language.folding import fold
from pincite.language.quantities import Quantity, find_quantities
from pincite.model.answer import Value
from pincite.model.constraints import Operation
from pincite.model.document import Span
from pincite.router.route import Evidence, Query

_CONSTANTS = ("1", "2", "3", "4", "7", "12", "30", "52", "360", "365")
_NUMBER = re.compile(r"(?!0+$)\d{1,18}(?:,\d{3}){0,5}(?:\.\d{1,12})?")


class _Constant(Operand):
    """A number without a unit, from the question or from the few that are allowed."""


@dataclass(frozen=True)
class _Worked(Computed):
    """Its operands are those of all its steps."""

    worked: str

    @property
    def expression(self) -> str:
        return self.worked

    def again(self, operands: Sequence[Operand], chinese: bool) -> Computed | None:
        return super().again(operands, chinese) if self.worked == super().expression else None


def calculated(
    steps: Sequence[Step], sentences: Mapping[str, Evidence], query: Query, as_percent: bool
) -> Computed | None:
    """The last step's result, with the operands of all the steps. None if any step fails."""
    results: dict[str, Operand | None] = {}
    computed, used = None, list[Operand]()
    for number, step in enumerate(steps, 1):
        found = [results[own.id] if own.id in results else _operand(own, sentences, query) for own in step.operands]
        operands = [own for own in found if own]
        if len(operands) < max(2, len(found)):
            return None
        if step.operation in ("after", "before") or not all(map(_is_plain, operands)):
            computed = compute(step.operation, operands, query.chinese)
            result = _read_again(computed.value, query.chinese) if computed else None
        else:
            result = figure = _result(step.operation, operands, query.chinese, as_percent and number == len(steps))
            computed = Computed(step.operation, tuple(operands), figure.value) if figure else None
        if not computed:
            return None
        used += operands
        results[f"R{number}"] = result and replace(result, text=f"({computed.expression} = {computed.value.text})")
    if not (computed and any(own.evidence for own in used)):
        return None
    return _Worked(computed.operation, tuple(used), computed.value, computed.expression)


def _is_plain(operand: Operand) -> bool:
    """Dates, periods and counted things go by the rules for their units instead."""
    return operand.kind in ("money", "percent") or not operand.quantity.unit


def _read_again(value: Value, chinese: bool) -> Operand | None:
    """From how it is shown, which keeps its kind and its unit."""
    if value.kind == "count" and not value.unit:
        return figures.computed(Decimal(str(value.normal)), "", 0, chinese)
    quantities = find_quantities(fold(value.text))
    return Operand(quantities[0], "") if len(quantities) == 1 else None


def _result(operation: Operation, operands: Sequence[Operand], chinese: bool, as_percent: bool) -> Figure | None:
    if not (reckoned := _reckoned(operation, operands)):
        return None
    amount, unit = reckoned
    if unit == "%" or (as_percent and (operation == "quotient" or not unit)):
        return figures.computed(100 * amount, "%", 0, chinese)
    is_ratio = operation == "quotient" and not all(isinstance(own, _Constant) for own in operands[1:])
    powers = (own.power for own in operands if isinstance(own, Figure) and not is_ratio)
    return figures.computed(amount, unit, max(powers, default=0), chinese)


def _reckoned(operation: Operation, operands: Sequence[Operand]) -> tuple[Decimal, str] | None:
    """Amounts, percentages and plain numbers, of either sign. A percentage comes back as a fraction."""
    units = [own.quantity.unit for own in operands]
    currencies = [unit for unit in units if unit not in ("", "%")]
    if len({*currencies}) > 1:
        return None
    if operation in ("sum", "difference"):
        if currencies and "%" in units:
            return None
        # A table prints $ or % only in its first and last rows, and the rows between are in the same unit.
        first, *rest = (_amount(own, "%" in units and own.evidence is not None) for own in operands)
        return first + sum(rest) * (1 if operation == "sum" else -1), max(units, key=len)
    first, *rest = map(_amount, operands)
    measured = [own.quantity.unit for own in operands if not isinstance(own, _Constant)]
    if operation == "product":
        unit = currencies[0] if currencies else "%" * ({*measured} == {"%"})
        return (first * prod(rest), unit) if len(currencies) < 2 else None
    if not all(rest):
        return None
    is_alike = any(_is_bare_cell(own) for own in operands[1:])
    return first / prod(rest), "" if is_alike or units[0] in units[1:] else units[0]


def _is_bare_cell(operand: Operand) -> bool:
    is_cell = operand.evidence is not None and operand.evidence.sentence.row >= 0
    return is_cell and isinstance(operand, Figure) and not (operand.power or operand.quantity.unit)


def _amount(operand: Operand, is_percent: bool = False) -> Decimal:
    return operand.quantity.value / (100 if is_percent or operand.kind == "percent" else 1)


def _operand(named: Words, sentences: Mapping[str, Evidence], query: Query) -> Operand | None:
    if found := sentences.get(named.id):
        span, figure = located(named.words, found), figures.printed(named.words, found, query.chinese)
        stated = [own for own in stated_operands(found) if span and _overlap(own.span, span)]
        return stated[0] if len(stated) == 1 and not (figure and figure.quantity.value < 0) else figure
    if named.id == "Q" and (span := find_words(named.words, fold(query.question))):
        asked = [
            own for own in asked_operands(query.question) if _overlap((own.quantity.start, own.quantity.end), span)
        ]
        return asked[0] if len(asked) == 1 else _constant(named.words)
    return _constant(named.words) if named.id in ("", "Q") and named.words in _CONSTANTS else None


def _overlap(first: Span, second: Span) -> bool:
    return first[0] < second[1] and second[0] < first[1]


def _constant(words: str) -> Operand | None:
    if not _NUMBER.fullmatch(words):
        return None
    return _Constant(Quantity(0, 0, "count", Decimal(words.replace(",", "")), ""), words)
