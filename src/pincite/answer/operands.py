"""The numbers of a sentence or a question that a calculation may use."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pincite.answer.values import quantities_in
from pincite.answer.wording import one_line
from pincite.language import lexicon
from pincite.language.folding import fold
from pincite.language.labels import find_labels, leading_label
from pincite.language.patterns import deferred
from pincite.language.quantities import Quantity, find_quantities
from pincite.model.document import Span
from pincite.router.route import Evidence

BARE = "个"  # the unit of a number that has none
PERIODS = {
    "day": ("day", 1),
    "week": ("day", 7),
    "month": ("month", 1),
    "quarter": ("month", 3),
    "year": ("month", 12),
}
_BARE_AMOUNT = deferred(r"(?<![\d.,])\d[\d,]*(?:\.\d+)?(?: ?[万亿](?![元\d])|块(?!钱?[一-龥]{1,2}的))")
_BARE_NUMBER = deferred(
    r"(?<![a-z\d.,$£€(/-])(?:\d{1,3}(?:,\d{3})+|(?!(?:19|20)\d\d\b)\d{1,6}(?:\.\d\d?)?)(?![\d.,:/-]?\d|[a-z.)、])"
    r"|(?<=[a-z] \()\d{1,3}(?=\) [a-z])|\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)\b(?! \(|-)"
)
_MULTIPLES = {
    r"time and (?:a|one)[- ]half": "1.5",
    r"\b(?:twice|double)\b(?!-)|双倍|加倍": "2",
    r"\b(?:triple|treble)\b": "3",
}
_REACH = 40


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


def stated_operands(found: Evidence) -> list[Operand]:
    return _placed(found, quantities_in(found))


def unitless_operands(found: Evidence) -> list[Operand]:
    """Such as "9 of the sites", a cell under "Quantity", or "time and a half"."""
    text, origin = found.sentence.folded, found.sentence.start
    labels = [own for own in (leading_label(text), *find_labels(text)) if own]
    taken = [(start - origin, end - origin) for (start, end), _ in quantities_in(found)]
    taken += [(own.start, own.end) for own in labels] + [(0, 1)] * (found.sentence.row >= 0)  # a serial number
    return _placed(found, [((origin + own.start, origin + own.end), own) for own in _unitless(text, taken)])


def asked_operands(question: str) -> list[Operand]:
    """People leave units out: 20万 is an amount, and "3 guards" a count."""
    folded = fold(question)
    ordinals = [match.span() for match in lexicon.pattern("ordinal").finditer(folded)]  # year 5 counts nothing
    found = [own for own in find_quantities(folded) if not any(start <= own.start < end for start, end in ordinals)]
    taken = [
        *ordinals,
        *((own.start, own.end) for own in found),
        *((own.start, own.end) for own in find_labels(folded)),
    ]
    for bare in (bare for bare in _BARE_AMOUNT.finditer(folded) if _is_free(bare, taken)):
        taken.append(bare.span())
        found += _spelled(bare, bare[0].removesuffix("块") + "元")
    found = sorted([*found, *_unitless(folded, taken)], key=lambda own: own.start)
    return [Operand(q, question[q.start : q.end], per=_rate(folded, q.start)) for q in found if _is_usable(q)]


def _placed(found: Evidence, quantities: Sequence[tuple[Span, Quantity]]) -> list[Operand]:
    text, sentence = found.document.parse.text, found.sentence
    return [
        Operand(quantity, one_line(text[slice(*span)]), found, span, _rate(sentence.folded, span[0] - sentence.start))
        for span, quantity in quantities
        if _is_usable(quantity)
    ]


def _unitless(folded: str, taken: Sequence[Span]) -> Iterator[Quantity]:
    for bare in (bare for bare in _BARE_NUMBER.finditer(folded) if _is_free(bare, taken)):
        yield from _spelled(bare, f"{bare[0]} {BARE}")
    for words, factor in _MULTIPLES.items():
        for multiple in re.finditer(words, folded):
            yield from _spelled(multiple, f"{factor} times")


def _is_free(found: re.Match[str], taken: Sequence[Span]) -> bool:
    return not any(start < found.end() and found.start() < end for start, end in taken)


def _spelled(found: re.Match[str], with_unit: str) -> list[Quantity]:
    return [replace(own, start=found.start(), end=found.end()) for own in find_quantities(with_unit)]


def _is_usable(quantity: Quantity) -> bool:
    if quantity.kind == "date":
        return quantity.unit in ("day", "minute") and not quantity.shown().startswith("0000") and not quantity.restated
    return quantity.kind != "phone" and quantity.value > 0 and quantity.restated is None and quantity.lowest is None


def _rate(folded: str, at: int) -> str | None:
    """The period nearest to the value that the words say it is for."""
    signs = lexicon.patterns("qualifiers")
    found = [
        (abs(match.start() - at), period)
        for period in PERIODS
        for match in signs[f"per: {period}"].finditer(folded, max(0, at - _REACH), at + _REACH)
    ]
    return min(found)[1] if found else None
