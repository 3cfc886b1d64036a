"""How likely each change is to be what a question asks about.

Wordings are too many for every change to be placed, and a reader may miss the clause that one was placed on. So a
fitted function weighs the nearest changes against "none of them".
"""

from collections.abc import Sequence
from math import log

from pincite.answer.amended.candidates import Candidate, candidates_for
from pincite.answer.amended.quotes import words_of
from pincite.answer.parts import Considered
from pincite.answer.readers.extractive import best_first
from pincite.answer.values import Stated, quantities_in
from pincite.backends import fitted
from pincite.backends.reader.model import ReaderModel
from pincite.facts.amendments.changes import Words
from pincite.facts.amendments.current import Amendments
from pincite.facts.judging.differences import is_comparable
from pincite.language.folding import fold
from pincite.language.quantities import Quantity, agreement, find_quantities

_FAR = 6.0  # logits
_UNLIKELY = 0.05


class Bearing:
    """For one question. `base` is the answer without the amendments, and `whole` the answer with their words too."""

    def __init__(self, amendments: Amendments, model: ReaderModel | None, base: Considered, whole: Considered) -> None:
        self._amendments, self._base, self._whole, self._query = amendments, base, whole, whole.route.query
        self._function = function_for(model)
        leads = [*base.reading.trail.evidence[:1], *whole.reading.trail.evidence[:1]]
        self.candidates = candidates_for(amendments, model, self._query, leads)

    def chances(self) -> list[float]:
        """Of each candidate. What is left is the chance that no change answers."""
        logits = [fitted.logit(self._function, self.signals(own)) for own in self.candidates]
        return list(fitted.chances([*logits, 0.0])[:-1].tolist())

    def signals(self, candidate: Candidate) -> dict[str, float]:
        change = candidate.change
        return {
            **self._of_its_words(candidate),
            **self._of_the_readings(candidate),
            **self._of_its_value(candidate),
            "bias": 1.0,
            "placed": float(bool(candidate.olds)),
            "remark": float(change.implied and not change.placed),
            "adds": float(change.kind == "insert"),
            "outdated": self._outdated(candidate),
        }

    def changes_answer(self, candidate: Candidate) -> bool:
        """Was it placed on the base's value, or on its sentence if that gives none?"""
        reading = self._base.reading
        if reading.stated:
            return candidate.touches(Words.of(reading.stated.evidence.document, reading.stated.span))
        return not reading.computed and self._changes_lead(candidate)

    def seems_to_replace(self, candidate: Candidate) -> bool:
        """It was not placed, and gives a value like the base's, which it recites or which the base was sure of."""
        signals, change = self._of_its_value(candidate), candidate.change
        is_same_item = signals["recites_the_answer"] or self._base.decision.status == "answered"
        return bool(signals["like_the_answer"] and is_same_item) and change.kind == "replace" and not change.placed

    def _changes_lead(self, candidate: Candidate) -> bool:
        return any(candidate.touches(words_of(lead)) for lead in self._base.reading.trail.evidence[:1])

    def _of_its_words(self, candidate: Candidate) -> dict[str, float]:
        read = [candidate.said, *filter(None, [candidate.old])]
        explained = max(found.signals.get("explained", 0.0) for found in (*read, *candidate.retrieved))
        coverage = max(found.coverage for found in (*read, *candidate.retrieved))
        theirs, rival = self._base.reading.signals, next(iter(self._base.reading.trail.evidence), None)
        return {
            "relevance": _bounded(max(found.signals.get("relevance", 0.0) for found in read)),
            "own_relevance": _bounded(candidate.said.signals.get("relevance", 0.0)),
            "scores_higher": _bounded(max(found.score for found in read) - rival.score) if rival else 0.0,
            "said": _said(candidate),
            "covers_more": coverage - theirs.get("coverage", 0.0),
            "explains_more": explained - theirs.get("explained", 0.0),
        }

    def _of_the_readings(self, candidate: Candidate) -> dict[str, float]:
        is_answer, sure = self.changes_answer(candidate), self._base.decision.confidence or 0.0
        return {
            "changes_answer": float(is_answer),
            "changes_its_sentence": float(self._changes_lead(candidate) and not is_answer),
            "calculation": log(1 + self._query.forms.get("calculation", 0.0) / _UNLIKELY),
            "computed": bool(self._base.reading.computed) * sure,
            "share": _share(candidate, self._whole),
        }

    def _of_its_value(self, candidate: Candidate) -> dict[str, float]:
        query, change = self._query, candidate.change
        new, before = _quantity(candidate.stated), _quantity(self._base.reading.stated)
        recited = find_quantities(fold(",".join(map(self._amendments.printed, (change.words, *candidate.olds)))))
        return {
            "old_value_chance": candidate.old_value_chance,
            "wanted_kind": float(bool(new and new.kind == query.search.wanted)),
            "other_kind": float(bool(new and query.search.wanted not in (None, new.kind))),
            "like_the_answer": float(bool(new and before and is_comparable(new, before))),
            "recites_the_answer": float(bool(before and any(agreement(own, before) == "same" for own in recited))),
        }

    def _outdated(self, candidate: Candidate) -> float:
        """How much of the question a later amendment speaks of, in giving another such value."""
        order = [own.ref.parse_id for family in self._amendments.families for own in family.amendments]
        ours, place = _quantity(candidate.stated), order.index(candidate.change.words.parse_id)
        later = (own for own in self.candidates if order.index(own.change.words.parse_id) > place)
        alike = (own for own in later if ours and (theirs := _quantity(own.stated)) and is_comparable(ours, theirs))
        return max(map(_said, alike), default=0.0)


def function_for(model: ReaderModel | None) -> str:
    return f"amendments/bears_{'with' if model else 'without'}_model"


def _said(candidate: Candidate) -> float:
    """The share of the question that the change's own words speak of."""
    return max((found.signals.get("said", 0.0) for found in candidate.retrieved), default=0.0)


def _share(candidate: Candidate, considered: Considered) -> float:
    """The chance that a reading gave to the change's sentences, and to those that it changes."""
    ranked = best_first(considered.reading.hits)
    chances: Sequence[float] = fitted.chances([found.score for found in ranked]).tolist() if ranked else []
    return sum(chance for found, chance in zip(ranked, chances, strict=True) if candidate.touches(words_of(found)))


def _quantity(stated: Stated | None) -> Quantity | None:
    if not stated:
        return None
    start, end = stated.span
    return next((own for span, own in quantities_in(stated.evidence) if span[0] < end and start < span[1]), None)


def _bounded(logit: float) -> float:
    return max(-_FAR, min(_FAR, logit))
