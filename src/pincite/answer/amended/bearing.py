"""How likely each statement of an amendment is to be what a question asks about.

Wordings are too many for every change to be placed, and a reader may miss the clause that one was placed on. So a
fitted function weighs the nearest statements against "none of them", and their placing is only one of its signals.
"""

from collections.abc import Sequence
from functools import cached_property
from math import exp, log

from pincite.answer.amended.candidates import Candidate, candidates_for
from pincite.answer.amended.new_values import NewValues, Option
from pincite.answer.amended.overlap import Overlap, terms_around
from pincite.answer.amended.quotes import words_of
from pincite.answer.parts import Considered
from pincite.answer.readers.extractive import best_first
from pincite.backends import fitted
from pincite.backends.reader.model import ReaderModel
from pincite.context.scoring import Scorer
from pincite.facts.amendments.changes import WORDS, Change, Words
from pincite.facts.amendments.current import Amendments
from pincite.facts.judging.differences import is_comparable
from pincite.language import lexicon
from pincite.language.folding import fold
from pincite.language.quantities import agreement, find_quantities
from pincite.language.terms import word_terms

_FAR = 6.0  # logits
_UNLIKELY = 0.05
_TAIL = 100  # characters after a statement that may say what stays


class Bearing:
    """For one question. `base` is the answer without the amendments, and `whole` the answer with their words too."""

    def __init__(self, amendments: Amendments, model: ReaderModel | None, base: Considered, whole: Considered) -> None:
        self._amendments, self._base, self._whole, self._query = amendments, base, whole, whole.route.query
        self._lead = next(iter(base.reading.trail.evidence), None)
        self._overlap = Overlap(self._query)
        self.function = f"amendments/bears_{'with' if model else 'without'}_model"
        scorer, leads = (
            Scorer(model, self._query),
            [*base.reading.trail.evidence[:1], *whole.reading.trail.evidence[:1]],
        )
        self.candidates = candidates_for(amendments, scorer, leads)
        self.new_values = NewValues(amendments, scorer, self._overlap, base.reading.stated)

    @cached_property
    def values(self) -> dict[Change, tuple[Option | None, float]]:
        """The likeliest of each candidate, and its chance."""
        return {own.change: self.new_values.likeliest(own) for own in self.candidates}

    def chances(self) -> dict[Change, float]:
        """Of those that still hold. What is left is the chance that the amendments do not answer."""
        logits = [fitted.logit(self.function, self.signals(own)) for own in self.candidates]
        chances: dict[Change, float] = {}
        for own, chance in zip(self.candidates, fitted.chances([*logits, 0.0]).tolist(), strict=False):
            latest = self.latest(own).change
            chances[latest] = chances.get(latest, 0.0) + chance
        return chances

    def latest(self, candidate: Candidate) -> Candidate:
        """The one that has since replaced its value or its words, or else itself."""
        option = self.values[candidate.change][0]
        words = option.figure.words if option else candidate.change.new
        since = self._amendments.current(self._amendments.document(words), words.span) if words else []
        later = {own.change for own in since if own.alters and own.change.words.parse_id != candidate.shown.parse_id}
        return next((own for own in self.candidates if own.change in later), candidate)

    def signals(self, candidate: Candidate) -> dict[str, float]:
        change = candidate.change
        return {
            **self._of_its_words(candidate),
            **(self._of_the_models(candidate) if candidate.read else {}),
            **self._of_the_readings(candidate),
            **self._of_its_value(candidate),
            **self._of_later_ones(candidate),
            "bias": 1.0,
            "placed": float(bool(candidate.olds)),
            "remark": float(change.implied and not change.placed),
            "deletes": float(change.kind == "delete"),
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
        return bool(signals["alters_the_answer"] and is_same_item) and change.kind == "replace" and not change.placed

    def of_the_asked_value(self, candidate: Candidate) -> dict[str, float]:
        """A question may name the old value, to ask if it still holds, or the new one."""
        edits = self._amendments.sources(candidate.change)
        is_new = self.new_values.asks_of(candidate.change.values)
        is_old = self.new_values.asks_of([edit.old for edit in edits if edit.is_value and edit.alters])
        return {"asks_of_new": float(is_new), "asks_of_old": float(is_old and not is_new)}

    def _changes_lead(self, candidate: Candidate) -> bool:
        return bool(self._lead and candidate.touches(words_of(self._lead)))

    def _terms(self, candidate: Candidate) -> frozenset[str]:
        return word_terms(fold(self._amendments.printed(candidate.change.words)))

    def _of_its_words(self, candidate: Candidate) -> dict[str, float]:
        share, own, theirs = self._overlap.share, self._terms(candidate), terms_around(self._lead)
        ours, found = own | terms_around(candidate.old), [*candidate.retrieved, *filter(None, [candidate.old])]
        words = candidate.change.words
        line = self._amendments.document(words).parse.text[words.end : words.end + _TAIL].partition("\n")[0]
        limbs = lexicon.pattern("clause_break").split(fold(self._amendments.printed(words) + line))
        kept, changed = (
            word_terms(",".join(limb for limb in limbs if bool(WORDS["unchanged"].search(limb)) == stays))
            for stays in (True, False)
        )
        explained = max((each.signals.get("explained", 0.0) for each in found), default=0.0)
        return {
            "said": share(own),
            "says_more": share(ours, theirs),
            "says_less": share(theirs, ours),
            "said_to_stay": share(kept, changed),
            "rather_stays": float(share(kept, changed) > share(changed, kept)),
            "other_item": float(not any(each.on_item for each in found)),
            "explains_more": explained - self._base.reading.signals.get("explained", 0.0),
        }

    def _of_the_models(self, candidate: Candidate) -> dict[str, float]:
        theirs, stance = self._base.reading.signals, candidate.stance
        return {
            "relevance": _bounded(candidate.relevance),
            "own_relevance": _bounded(candidate.own_relevance),
            "bears": _bounded(stance.bears) if stance else 0.0,
            "unjudged": float(not stance),
            "base_bears": _bounded(theirs.get("bears", 0.0)),
        }

    def _of_the_readings(self, candidate: Candidate) -> dict[str, float]:
        is_answer, base = self.changes_answer(candidate), self._base
        sure = (base.decision.confidence or 0.0) * (base.decision.status != "not_found")
        is_named = self._lead and candidate.old and self._lead.sentence == candidate.old.sentence
        return {
            "changes_answer": float(is_answer),
            "changes_its_sentence": float(self._changes_lead(candidate) and not is_answer),
            "names_its_clause": float(bool(is_named and not candidate.olds)),
            "sure_of_another": sure * (not is_answer),
            "calculation": log(1 + self._query.forms.get("calculation", 0.0) / _UNLIKELY),
            "computed": bool(base.reading.computed) * sure,
            "share": _share(candidate, self._whole),
        }

    def _of_its_value(self, candidate: Candidate) -> dict[str, float]:
        (option, chance), before = self.values[candidate.change], self.new_values.before
        new, words = option and option.quantity, (candidate.change.words, *candidate.olds)
        recited = find_quantities(fold(",".join(map(self._amendments.printed, words))))
        is_like = bool(new and before and is_comparable(new, before))
        alters = bool(is_like and new and before and agreement(new, before) != "same")
        printed = self._lead.sentence.quantities if self._lead else ()
        return {
            "recites_the_lead": float(any(agreement(own, other) == "same" for own in recited for other in printed)),
            **self.of_the_asked_value(candidate),
            "lacks_value": (1 - chance) * bool(self._query.search.wanted),
            "old_marked": option.signals["old_marked"] if option else 0.0,
            "alters_the_answer": float(alters),
            "unlike_the_answer": float(bool(before and not is_like)),
            "recites_the_answer": float(bool(before and any(agreement(own, before) == "same" for own in recited))),
        }

    def _of_later_ones(self, candidate: Candidate) -> dict[str, float]:
        """A later amendment may give another such value without having been placed on this one."""
        share, (option, _) = self._overlap.share, self.values[candidate.change]
        if not option or self.latest(candidate) is not candidate:
            return {}
        order = [own.ref.parse_id for family in self._amendments.families for own in family.amendments]
        place, terms = order.index(candidate.shown.parse_id), self._terms(candidate)
        rivals = [
            own
            for own in self.candidates
            if order.index(own.shown.parse_id) > place and (theirs := self.values[own.change][0])
            if option.figure.is_like(theirs.figure) and not option.figure.equals(theirs.figure)
        ]
        said = (share(terms) - share(terms, self._terms(own)) for own in rivals)
        return {
            "later_says_as_much": max(said, default=0.0) / (share(terms) or 1.0),
            "later_relevant": max((1 / (1 + exp(-own.relevance)) for own in rivals if own.read), default=0.0),
        }


def _share(candidate: Candidate, considered: Considered) -> float:
    """The chance that a reading gave to the change's sentences, and to those that it changes."""
    ranked = best_first(considered.reading.hits)
    chances: Sequence[float] = fitted.chances([found.score for found in ranked]).tolist() if ranked else []
    return sum(chance for found, chance in zip(ranked, chances, strict=True) if candidate.touches(words_of(found)))


def _bounded(logit: float) -> float:
    return max(-_FAR, min(_FAR, logit))
