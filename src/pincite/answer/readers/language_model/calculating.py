"""Carry out the steps that the model names, on numbers that code finds where the model says they stand."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

from pincite.answer.calculation import Computed, Operand, asked_operands, compute, stated_operands
from pincite.answer.readers.language_model.checking import find_words, located
from pincite.answer.readers.language_model.replies import Step, Words
from pincite.language.folding import fold
from pincite.language.quantities import Quantity, find_quantities
from pincite.model.document import Span
from pincite.router.route import Evidence, Query

_CONSTANTS = ("2", "4", "7", "12", "30", "52", "100", "360", "365")
_NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")
_BARE = re.compile(rf"[\s$¥€£(]*({_NUMBER.pattern})[\s)]*")


def calculated(
    steps: Sequence[Step], sentences: Mapping[str, Evidence], query: Query
) -> tuple[Computed, list[Evidence]] | None:
    """The last step's result, and the sentences that all the steps drew on. None if any step fails."""
    results: dict[str, Operand | None] = {}
    computed, cited = None, list[Evidence]()
    for number, step in enumerate(steps, 1):
        found = [results[own.id] if own.id in results else _operand(own, sentences, query) for own in step.operands]
        operands = [own for own in found if own]
        if len(operands) < len(found):
            return None
        if step.operation != "product" and any(own.evidence and not own.quantity.unit for own in operands):
            operands = list(map(_without_currency, operands))
        if not (computed := compute(step.operation, operands, query.chinese)):
            return None
        cited += [own.evidence for own in operands if own.evidence]
        results[f"R{number}"] = _as_operand(computed)
    return (computed, cited) if computed and cited else None


def _operand(named: Words, sentences: Mapping[str, Evidence], query: Query) -> Operand | None:
    if found := sentences.get(named.id):
        if not (span := located(named.words, found)):
            return None
        stated = [own for own in stated_operands(found) if _overlap(own.span, span)]
        bare = _bare(found.document.parse.text[slice(*span)])
        return stated[0] if len(stated) == 1 else bare and replace(bare, evidence=found, span=span)
    if named.id == "Q" and (span := find_words(named.words, fold(query.question))):
        asked = [
            own for own in asked_operands(query.question) if _overlap((own.quantity.start, own.quantity.end), span)
        ]
        return asked[0] if len(asked) == 1 else _bare(named.words)
    return _bare(named.words) if named.id in ("", "Q") and named.words in _CONSTANTS else None


def _overlap(first: Span, second: Span) -> bool:
    return first[0] < second[1] and second[0] < first[1]


def _bare(words: str) -> Operand | None:
    """A number with no unit, as most cells of a filing's tables are."""
    value = Decimal(found[1].replace(",", "")) if (found := _BARE.fullmatch(words)) else None
    return Operand(Quantity(0, 0, "count", value, ""), found[1]) if found and value else None


def _without_currency(operand: Operand) -> Operand:
    """A table prints $ only in its first and last rows, and the rows between are in the same unit."""
    bare = _bare(operand.text) if operand.kind == "money" else None
    return replace(operand, quantity=bare.quantity) if bare else operand


def _as_operand(computed: Computed) -> Operand | None:
    """Read again from how it is shown, which keeps its kind and its unit."""
    value = computed.value
    quantities = find_quantities(fold(value.text))
    operand = Operand(quantities[0], "") if len(quantities) == 1 else _bare(value.text)
    return operand and replace(operand, text=f"({computed.expression} = {value.text})")
