"""An amendment may speak of what is asked, and yet not have been placed on the words that answer."""

from collections.abc import Iterator
from dataclasses import replace

from pincite.answer.amended.cautions import doubted
from pincite.answer.amended.quotes import Quotes, in_turn, span_of
from pincite.answer.amended.superseded import change_note
from pincite.answer.parts import Considered
from pincite.answer.readers.reading import Replaced
from pincite.answer.values import Stated, quantities_in, stated_value
from pincite.facts.amendments.changes import Change, Words
from pincite.facts.amendments.current import Amendments
from pincite.facts.judging.differences import is_comparable
from pincite.language.folding import fold
from pincite.language.quantities import Quantity, agreement, find_quantities
from pincite.router.retrieval.ranking import rank
from pincite.router.route import Evidence, Target, Trail

# Shares of the question that a change speaks of: the least, and the least beside that of the base's answer.
_LEAST, _NEARLY_AS_MUCH = 0.5, 0.85
_LEAST_IF_RECITING, _LEAST_WITHOUT_VALUE = 0.3, 0.75
_PASSAGES_OF_A_CHANGE = 4


class LaterWords:
    """For one answer. `covered` is the share of the question that the base's best sentence speaks of."""

    def __init__(self, amendments: Amendments, considered: Considered, covered: float) -> None:
        self._amendments, self._quotes, self._considered = amendments, Quotes(amendments), considered
        self._enough = max(_LEAST, _NEARLY_AS_MUCH * covered)
        self._ranking = rank(considered.route.query.search, considered.route.query.documents)

    def heeded(self) -> Considered:
        """With the one value of the same kind that such a change gives; or in doubt, where it gives none."""
        considered, reading = self._considered, self._considered.reading
        if considered.decision.status == "not_found" or reading.computed or reading.list_is_whole is not None:
            return considered
        if not (reading.function and reading.trail.evidence):
            return considered
        old = _quantity(stated) if (stated := reading.stated) else None
        for change in self._later(stated.evidence if stated else reading.trail.evidence[0]):
            if stated and old:
                if new := self._new_value(change, old):
                    return self._replaced(stated, new)
            elif change in self._amendments.changes and not reading.replaced and self._is_on_the_matter(change):
                note = change_note("related_change", self._amendments, change.words, considered.route.query.chinese)
                return doubted(replace(considered, reading=replace(reading, notes=(*reading.notes, note))))
        return considered

    def _later(self, lead: Evidence) -> Iterator[Change]:
        """Those of the amendments after the lead's document, the latest first."""
        amendments, asked = self._amendments, self._considered.route.query.documents
        for family in (own for own in amendments.families if lead.document in (*own.bases, *own.amendments)):
            for amendment in reversed(family.amendments):
                if amendment is lead.document:
                    break
                said = (own for own in (*amendments.changes, *amendments.remarks) if own.new and amendment in asked)
                yield from (own for own in said if amendments.document(own.words) is amendment)

    def _new_value(self, change: Change, old: Quantity) -> Stated | None:
        assert change.new
        news = [
            (found, span, own)
            for found in self._quotes.sentences(change.new)
            for span, own in quantities_in(found)
            if is_comparable(old, own)
        ]
        if not news or any(agreement(own, news[0][2]) != "same" or agreement(own, old) == "same" for *_, own in news):
            return None
        olds = (self._amendments.printed(own) for own in (change.words, *(edit.old for edit in change.edits)))
        recites = any(agreement(own, old) == "same" for words in olds for own in find_quantities(fold(words)))
        if change.placed and not recites:
            return None  # it changed another value
        if self._coverage(change) < (_LEAST_IF_RECITING if recites and not change.placed else self._enough):
            return None
        found, span, _ = news[0]
        lead = self._quotes.new_words(Words.of(found.document, span))[0]
        return stated_value(lead, span, self._considered.route.query.search.wanted)

    def _is_on_the_matter(self, change: Change) -> bool:
        return change.kind == "replace" and self._coverage(change) >= max(_LEAST_WITHOUT_VALUE, self._enough)

    def _coverage(self, change: Change) -> float:
        place = Target(self._amendments.document(change.words), *change.words.span, -1)
        hits = self._ranking.best([place], count=_PASSAGES_OF_A_CHANGE)
        return max((found.signals["said"] for hit in hits for found in hit.evidence), default=0.0)

    def _replaced(self, old: Stated, new: Stated) -> Considered:
        reading, by = self._considered.reading, new.evidence.document.ref.name
        replaced = in_turn([Replaced(old.evidence.document, span_of(old.evidence), old.span, by), *reading.replaced])
        trail = Trail("found", (new.evidence,))
        current = replace(reading, trail=trail, stated=new, replaced=tuple(replaced), elsewhere=())
        return replace(self._considered, reading=current)


def _quantity(stated: Stated) -> Quantity | None:
    start, end = stated.span
    return next((own for span, own in quantities_in(stated.evidence) if span[0] < end and start < span[1]), None)
