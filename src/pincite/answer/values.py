"""The short answer: words of a sentence, read as an amount, a period, a date or plain text."""

import re
from dataclasses import dataclass
from decimal import Decimal

from pincite.answer.wording import one_line, say
from pincite.facts.extraction import facts_of
from pincite.language.patterns import deferred
from pincite.language.quantities import Quantity
from pincite.model.answer import Value
from pincite.model.constraints import ValueKind
from pincite.model.document import Span
from pincite.router.route import Evidence

_UNFILLED = deferred(r"\[[\s_*•●.]*\]|_{2,}|\*{2,}|\uffff|^[\W_]*$")
_BRACKETED = deferred(r"[(（](?:单位[:：]|in )?([^()（）]{1,16})[)）]")
_RATE = deferred(r"\)? (?:per|an?|each) (?:hour|day|week|month|quarter|year|annum)\b|/[年月日天人次]")
_EDGE = " \t\n,;:|，；：。、_"
_WRITTEN_UNITS = {"month": ("year", 12, "年|year|annum"), "day": ("week", 7, "周|星期|week")}
_PAIRS = ("()", "（）", "“”", "《》", "[]")


@dataclass(frozen=True)
class Stated:
    """A value, and where it stands."""

    evidence: Evidence
    span: Span
    value: Value


def quantities_in(found: Evidence) -> list[tuple[Span, Quantity]]:
    """With bare numbers whose unit stands in their column's header. Spans count from the start of the document."""
    sentence = found.sentence
    own = {(sentence.start + q.start, sentence.start + q.end): q for q in sentence.quantities}
    cells = facts_of(found.document, [sentence]) if sentence.row >= 0 else []
    own |= {fact.span: fact.value for fact in cells if isinstance(fact.value, Quantity)}
    return sorted(own.items(), key=lambda entry: entry[0])


def stated_value(found: Evidence, marked: Span, wanted: ValueKind | None) -> Stated | None:
    """The value in the words that a reader marked. A blank to be filled in is none."""
    text, sentence = found.document.parse.text, found.sentence
    start, end = max(marked[0], sentence.start), min(marked[1], sentence.end)
    touched = [(span, quantity) for span, quantity in quantities_in(found) if span[0] < end and start < span[1]]
    for (first, last), _ in touched:  # a number is never cut in two
        start, end = min(start, first), max(end, last)
    if _UNFILLED.search(text[start:end]) and not touched:
        return None
    start, end = _tidied(text, start, end, (sentence.start, sentence.end))
    length = end - start
    if touched and (rate := _RATE.match(text, end, sentence.end)):  # a rate without its period misleads
        end = rate.end()
    words = text[start:end]
    fitting = [entry for entry in touched if entry[1].kind == wanted] or touched
    if len(fitting) == 1:
        (first, last), quantity = fitting[0]
        # "Room 5, 2 Main Street" holds a count, and is none.
        if wanted or 2 * (last - first) >= length:
            bare = sentence.row >= 0 and quantity.kind != "phone" and re.fullmatch(r"[\d,.]+", words)
            return Stated(
                found, (start, end), typed(quantity, _with_unit(found, start, words) if bare else one_line(words))
            )
    return Stated(found, (start, end), Value(kind="text", text=one_line(words), normal=one_line(words)))


def _with_unit(found: Evidence, offset: int, digits: str) -> str:
    """A cell's number, with the unit that its column's header gives in brackets."""
    unit = _BRACKETED.search(found.document.tree.column_name(found.sentence.section, offset))
    return f"{digits}{' ' * unit[1].isascii()}{unit[1]}" if unit else digits


def typed(quantity: Quantity, text: str) -> Value:
    """A period keeps the unit that it is written in. What no one number can say, such as a range, stays text."""
    undated = quantity.kind == "date" and quantity.shown().startswith("0000")
    if quantity.kind == "phone" or undated or quantity.lowest is not None or quantity.restated is not None:
        return Value(kind="text", text=text, normal=text)
    if quantity.kind == "date":
        return Value(kind="date", text=text, normal=quantity.shown())
    amount, unit = as_written(quantity, text)
    return Value(kind=quantity.kind, text=text, normal=number(amount), unit=unit)


def as_written(quantity: Quantity, text: str) -> tuple[Decimal, str]:
    if quantity.kind == "duration" and quantity.unit in _WRITTEN_UNITS:
        unit, size, spellings = _WRITTEN_UNITS[quantity.unit]
        if re.search(spellings, text.lower()) and not quantity.value % size:
            return quantity.value / size, unit
    return quantity.value, quantity.unit


def number(amount: Decimal) -> int | float:
    return int(amount) if amount == amount.to_integral_value() else float(amount)


def yes_or_no(yes: bool, chinese: bool) -> Value:
    normal = "yes" if yes else "no"
    return Value(kind="yes_no", text=say(normal, chinese), normal=normal)


def _tidied(text: str, start: int, end: int, bounds: Span) -> Span:
    """Whole words and numbers, with brackets closed and no punctuation at the ends."""

    def joins(at: int) -> bool:
        return bounds[0] < at < bounds[1] and (pair := text[at - 1 : at + 1]).isascii() and pair.isalnum()

    while start < end and text[start] in _EDGE:
        start += 1
    while start < end and (text[end - 1] in _EDGE or (end == bounds[1] and text[end - 1] == ".")):
        end -= 1
    while start < end and joins(start):
        start -= 1
    while start < end and joins(end):
        end += 1
    for opening, closing in ((pair[0], pair[1]) for pair in _PAIRS):
        words = text[start:end]
        end += words.count(opening) > words.count(closing) and text[end : bounds[1]].startswith(closing)
        start -= words.count(opening) < words.count(closing) and text[bounds[0] : start].endswith(opening)
    return start, end
