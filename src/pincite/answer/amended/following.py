"""Follow what a reader found in the base to its current words: a value, the operands of a sum, or a list's items."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pincite.answer.amended.cautions import bearing_of, doubted
from pincite.answer.amended.quotes import MOST_SENTENCES, Quotes, span_of, words_of
from pincite.answer.operands import Operand, stated_operands
from pincite.answer.parts import Considered
from pincite.answer.readers.reading import Reading, Replaced
from pincite.answer.values import stated_value
from pincite.facts.amendments.changes import Change, Words
from pincite.facts.amendments.current import Amendments, Current
from pincite.language.folding import fold
from pincite.language.quantities import find_quantities
from pincite.router.route import Evidence, Query, Trail


class Follower:
    def __init__(self, amendments: Amendments) -> None:
        self._amendments, self._quotes = amendments, Quotes(amendments)

    def current(self, considered: Considered, whole: Considered) -> Considered:
        """`whole` is the reading of all the documents, which has weighed the added words too."""
        reading, query = considered.reading, considered.route.query
        if considered.decision.status == "not_found" or not reading.trail.evidence:
            return considered
        if reading.computed:
            return self._recomputed(considered)
        if reading.list_is_whole is not None or reading.function is None:
            return replace(considered, reading=self._listed(reading, whole))
        current = self._followed(reading, query)
        elsewhere = tuple(own for own in reading.elsewhere if not self._amendments.amends(own.document))
        current = replace(current, elsewhere=() if current.replaced else elsewhere)
        return replace(considered, reading=current)

    def _followed(self, reading: Reading, query: Query) -> Reading:
        (lead, *others), stated = reading.trail.evidence, reading.stated
        lead = stated.evidence if stated else lead
        current = self._meant(self._amendments.current(lead.document, stated.span if stated else span_of(lead)), query)
        # To strike a few words is not to strike their sentence.
        if not current or not (current.words or stated or 2 * current.replaced[-1].size > words_of(lead).size):
            return replace(reading, trail=replace(reading.trail, evidence=(lead, *self._standing(others, lead))))
        words = current.words
        news = self._quotes.new_words(words or current.change.words)[:MOST_SENTENCES]
        is_value = current.is_value and query.form == "value"
        stated = stated_value(news[0], words.span, query.search.wanted) if words and is_value else None
        trail = replace(reading.trail, evidence=(*news, *self._standing(others if words else (), lead)))
        return replace(reading, trail=trail, stated=stated, yes=None, replaced=tuple(self._quotes.replaced(current)))

    def _meant(self, found: Sequence[Current], query: Query) -> Current | None:
        """Of a sentence's changes, the one to a value of the kind that is asked for, or else the latest."""

        def is_wanted(current: Current) -> bool:
            new = find_quantities(fold(self._amendments.printed(current.words))) if current.words else []
            return any(quantity.kind == query.search.wanted for quantity in new)

        return max((own for own in found if own.alters), key=is_wanted, default=None)

    def _standing(self, others: Sequence[Evidence], lead: Evidence) -> Iterator[Evidence]:
        """The companions of the best sentence, each in its current words."""
        for found in others:
            if found.sentence is lead.sentence or self._quotes.changes_at(found):
                continue
            if not (changed := [own for own in self._amendments.current(found.document, span_of(found)) if own.alters]):
                yield found
            elif (words := changed[0].words) and not any(e.old.shared(words_of(lead)) for e in changed[0].change.edits):
                yield from self._quotes.new_words(words)[:1]

    def _recomputed(self, considered: Considered) -> Considered:
        reading, amendments = considered.reading, self._amendments
        assert reading.computed
        operands, replaced = list[Operand](), list[Replaced]()
        for operand in reading.computed.operands:
            found = amendments.current(operand.evidence.document, operand.span) if operand.evidence else []
            if not found or not found[0].alters:
                operands.append(operand)
                continue
            words = found[0].words
            news = [own for quote in (self._quotes.new_words(words) if words else ()) for own in stated_operands(quote)]
            news = [own for own in news if words and words.shared(Words(words.parse_id, *own.span))]
            news = [own for own in news if own.kind == operand.kind]
            operands += [replace(news[0], per=news[0].per or operand.per)] if len(news) == 1 else []
            replaced += self._quotes.replaced(found[0])
        if not replaced and operands == list(reading.computed.operands):
            return considered
        is_whole = len(operands) == len(reading.computed.operands)
        computed = reading.computed.again(operands, considered.route.query.chinese) if is_whole else None
        if not computed:
            return doubted(replace(considered, reading=self._listed(replace(reading, computed=None), None)))
        trail = Trail("found", tuple(dict.fromkeys(own.evidence for own in operands if own.evidence)))
        return replace(considered, reading=replace(reading, trail=trail, computed=computed, replaced=tuple(replaced)))

    def _listed(self, reading: Reading, whole: Considered | None) -> Reading:
        """Each item in its current words: without the deleted ones, and with those that were added."""
        items: dict[Words, Evidence] = {}
        replaced: list[Replaced] = []
        deletions: list[Evidence] = []
        for found in reading.trail.evidence:
            changed = [own for own in self._amendments.current(found.document, span_of(found)) if own.alters]
            news = [] if changed else [found]
            for current in changed:
                replaced += (own for own in self._quotes.replaced(current) if own not in replaced)
                news += self._quotes.new_words(current.words) if current.words else []
                deletions += [] if current.words else self._quotes.sentences(current.change.words)
            items |= {words_of(own): own for own in news}
        for change in self._amendments.changes if whole else ():
            if whole and change.kind == "insert" and change.new and self._joins(change, reading, whole):
                added = self._amendments.current(self._amendments.document(change.new), change.new.span)
                words = added[0].words if added else change.new
                items |= {words_of(own): own for own in (self._quotes.sentences(words) if words else ())}
        trail = replace(reading.trail, evidence=tuple(items.values() or deletions))
        return replace(reading, trail=trail, replaced=tuple(replaced))

    def _joins(self, insertion: Change, reading: Reading, whole: Considered) -> bool:
        """Is it added to the clause that holds this list, or else said to be about what was asked?"""
        items = list(map(words_of, reading.trail.evidence))
        size = sum(item.size for item in items)
        around = [place for place in insertion.places if 2 * sum(map(place.shared, items)) > size]
        if any(place.size < 3 * size for place in around):
            return True
        return bool(around or not insertion.places) and bearing_of(insertion, whole.reading) > 1
