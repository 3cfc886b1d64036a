"""Whether the value that a reader found meets a bound. The comparison is code's."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from pincite.answer.calculation import compute
from pincite.answer.matching.bounds import Bound
from pincite.answer.matching.words import WORDS
from pincite.answer.operands import Operand
from pincite.answer.parts import Considered
from pincite.answer.values import quantities_in, typed
from pincite.answer.wording import one_line
from pincite.backends import fitted
from pincite.language import lexicon
from pincite.language.folding import fold
from pincite.language.quantities import Quantity, find_quantities
from pincite.model.answer import Value
from pincite.model.document import Span
from pincite.router.route import Evidence
from pincite.shards.document import OpenDocument

_OPENING = 3000


@dataclass(frozen=True)
class Figure:
    """A value that may be the one asked for."""

    quantity: Quantity
    text: str
    sources: tuple[tuple[Evidence, Span], ...]
    expression: str = ""  # where code computed it

    @property
    def value(self) -> Value:
        return typed(self.quantity, self.text)


@dataclass(frozen=True)
class Compared:
    figure: Figure | None
    met: bool | None  # None where there is nothing to compare, or the values point both ways
    signals: Mapping[str, float]

    @property
    def chance(self) -> float:
        return fitted.chance("matching/bound", self.signals)


def figures_of(considered: Considered, kind: str, start: Callable[[], list[Figure]] = list) -> list[Figure]:
    """The value that was marked or computed; else the best sentence's. `start` finds the contract's first day."""
    reading = considered.reading
    if considered.decision.status == "not_found":
        return []
    if (computed := reading.computed) and computed.value.kind == kind:
        sources = tuple((own.evidence, own.span) for own in computed.operands if own.evidence)
        quantities = find_quantities(fold(computed.value.text))
        return [Figure(quantity, computed.value.text, sources, computed.expression) for quantity in quantities]
    lead = reading.stated.evidence if reading.stated else reading.trail.evidence[0]
    asks_end = WORDS["asks_end"].search(fold(considered.route.query.question))
    if asks_end and (days := _figures(lead)) and all(own.value.kind == "date" and _begins(lead, own) for own in days):
        # A first day alone tells nothing of the end, and the next sentence that gives a term may.
        others = sorted((own for hit in reading.hits[:2] for own in hit.evidence), key=lambda own: -own.score)
        lead = next((own for own in others[:2] if _of_kind(_figures(own), "duration")), lead)
    every = [*_figures(lead), *_anniversaries(lead)]
    first_days = [own for own in _of_kind(every, "date") if _begins(lead, own)]
    if asks_end:
        every = [own for own in every if own not in first_days]
    first, last = reading.stated.span if reading.stated else (0, 0)
    marked = [own for own in every if own.sources[0][1][0] < last and first < own.sources[0][1][1]]
    for figures in (marked, every):
        if own := _of_kind(figures, kind):
            return own
        if kind == "date" and (periods := _of_kind(figures, "duration")):
            days = first_days or _of_kind(every, "date") or ([] if _from_event(lead, periods[0]) else start())
            return _counted(days[0], periods[0], considered.route.query.chinese) if len(days) == 1 else []
    return []


def own_date(document: OpenDocument) -> list[Figure]:
    """The day that a contract gives as its own, where it stands in its opening."""
    opening = (Evidence(document, sentence) for sentence in document.sentences(0, _OPENING))
    return [own for found in opening for own in _figures(found) if own.value.normal == document.parse.profile.date][:1]


def _figures(found: Evidence) -> list[Figure]:
    text = found.document.parse.text
    return [Figure(own, one_line(text[slice(*span)]), ((found, span),)) for span, own in quantities_in(found)]


def _anniversaries(found: Evidence) -> Iterator[Figure]:
    """The third anniversary is three years on."""
    sentence = found.sentence
    for words in WORDS["anniversary"].finditer(sentence.folded):
        span = sentence.start + words.start(), sentence.start + words.end()
        for years in find_quantities(f"{words[1] or lexicon.table('ordinals').get(words[2])} years"):
            yield Figure(years, words[0], ((found, span),))


def _from_event(found: Evidence, period: Figure) -> bool:
    folded, end = found.sentence.folded, period.sources[0][1][1] - found.sentence.start
    return bool(WORDS["from_event"].match(folded, end) or WORDS["zh_from_event"].search(folded))


def _begins(found: Evidence, day: Figure) -> bool:
    folded, quantity = found.sentence.folded, day.quantity
    return bool(
        WORDS["before_start"].search(folded, 0, quantity.start) or WORDS["after_start"].match(folded, quantity.end)
    )


def _of_kind(figures: list[Figure], kind: str) -> list[Figure]:
    return [figure for figure in figures if figure.quantity.kind == kind]


def _counted(day: Figure, period: Figure, chinese: bool) -> list[Figure]:
    """A term of three years ends three years after its first day."""
    is_whole_date = day.quantity.unit == "day" and not day.quantity.shown().startswith("0000")
    end = is_whole_date and compute("after", [Operand(own.quantity, own.text) for own in (day, period)], chinese)
    if not end:
        return []
    sources = (*period.sources, *day.sources)
    return [Figure(own, end.value.text, sources, end.expression) for own in find_quantities(str(end.value.normal))]


def compared(considered: Considered, figures: list[Figure], bound: Bound) -> Compared:
    if considered.decision.status == "not_found":
        return Compared(None, None, {"silent": 1.0})
    outcomes = {bound.is_met_by(figure.quantity) for figure in figures}
    met = outcomes.pop() if len(outcomes) == 1 else None
    if not figures and bound.value.kind == "date" and bound.relation[0] != ">" and _is_endless(considered):
        met = False
    name = "meets" if met else "fails" if met is False else "open" if figures else "no_figure"
    signals = {name: 1.0, f"{name} sure": considered.decision.confidence or 0.0}
    return Compared(figures[0] if figures and (met is not None or len(figures) == 1) else None, met, signals)


def _is_endless(considered: Considered) -> bool:
    lead = considered.reading.trail.evidence[0].sentence.folded
    return bool(WORDS["asks_end"].search(fold(considered.route.query.question)) and WORDS["endless"].search(lead))
