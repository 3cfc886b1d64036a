"""Follow what a reader found to its current words, and read the value there."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from pincite.answer.amended.cautions import bearing_of, doubted
from pincite.answer.amended.quotes import MOST_SENTENCES, SELF_SUFFICIENT, Quotes, in_turn, span_of, words_of
from pincite.answer.calculation import Operand, compute, stated_operands
from pincite.answer.parts import Considered
from pincite.answer.readers.extractive import read_words
from pincite.answer.readers.reading import Reading, Replaced
from pincite.answer.values import Stated, quantities_in, stated_value
from pincite.backends.reader.model import ReaderModel
from pincite.facts.amendments.changes import Change, Words
from pincite.facts.amendments.current import Amendments, Current
from pincite.facts.amendments.figures import subject_terms
from pincite.language.folding import fold
from pincite.language.quantities import find_quantities
from pincite.router.route import Evidence, Query, Trail

_CAPTION = 5  # terms


class Follower:
    def __init__(self, amendments: Amendments, model: Callable[[], ReaderModel | None]) -> None:
        self._amendments, self._quotes, self._model = amendments, Quotes(amendments), model

    def current(self, considered: Considered, whole: Considered) -> Considered:
        """`whole` is the reading of all the documents, which has weighed the added words too."""
        reading, query = considered.reading, considered.route.query
        if considered.decision.status == "not_found" or not reading.trail.evidence:
            return considered
        if reading.computed:
            return self._recomputed(considered)
        if reading.list_is_whole is not None or reading.function is None:
            return replace(considered, reading=self._listed(reading, whole))
        current = self.followed(reading, query)
        elsewhere = tuple(own for own in reading.elsewhere if not self._amendments.amends(own.document))
        current = replace(current, elsewhere=() if current.replaced else elsewhere)
        return replace(considered, reading=current)

    def followed(self, reading: Reading, query: Query) -> Reading:
        """Step from change to change, reading the value anew wherever whole words were replaced."""
        amendments = self._amendments
        lead, *others = reading.trail.evidence
        stated, yes, replaced = reading.stated, reading.yes, list[Replaced]()
        lead = origin = stated.evidence if stated else lead
        if own := self._new_words_at(lead, stated):
            lead, stated, yes = self._read(own, None, query, stated)
        for _ in amendments.changes:
            found = amendments.current(lead.document, stated.span if stated else span_of(lead))
            current = self._meant(found, query)
            if not current or not (current.words or stated or 2 * current.replaced[-1].size > words_of(lead).size):
                break  # to strike a few words is not to strike their sentence
            replaced[:0] = self._quotes.replaced(current) * current.alters
            if not current.words:
                evidence = tuple(self._quotes.sentences(current.change.words))
                return replace(reading, trail=Trail("found", evidence), stated=None, yes=None, replaced=tuple(replaced))
            if current.is_value and query.form == "value":
                lead = self._quotes.new_words(current.words)[0]
                stated = stated_value(lead, current.words.span, query.search.wanted)
                break
            lead, stated, yes = self._read(current.words, origin, query, stated)
        if not stated and lead is not origin and query.form not in ("yes_no", "list", "calculation"):
            stated = self._only_value(lead, origin, query)
        if amendments.amends(lead.document):
            replaced = self._quotes.with_origins(replaced, lead, stated)
        if lead is origin:
            return replace(reading, trail=replace(reading.trail, evidence=(lead, *self._standing(others, lead))))
        trail = replace(reading.trail, evidence=(lead, *self._standing(others, origin)))
        return replace(reading, trail=trail, stated=stated, yes=yes, replaced=tuple(in_turn(replaced)))

    def _only_value(self, lead: Evidence, origin: Evidence, query: Query) -> Stated | None:
        """Where the reader marked none: the one value of the wanted kind, if an amendment gave it."""
        found = set()
        for span, quantity in quantities_in(origin):
            if quantity.kind == query.search.wanted:
                current = self._amendments.current(origin.document, span)
                found.add(current[0].words if current else Words.of(origin.document, span))
        values = [
            stated_value(lead, own.span, query.search.wanted) for own in found if own and own.shared(words_of(lead))
        ]
        return values[0] if len(found) == len(values) == 1 and values[0] and values[0].value.kind != "text" else None

    def _meant(self, found: Sequence[Current], query: Query) -> Current | None:
        """Of a sentence's changes, the one to a value of the kind that is asked for, or else the latest."""

        def is_wanted(current: Current) -> bool:
            new = find_quantities(fold(self._amendments.printed(current.words))) if current.words else []
            return any(quantity.kind == query.search.wanted for quantity in new)

        return max((own for own in found if own.alters or len(found) == 1), key=is_wanted, default=None)

    def _new_words_at(self, lead: Evidence, stated: Stated | None) -> Words | None:
        """The new words, where a reader stopped at an instruction's address, its old words or a bidder's question."""
        at = Words.of(lead.document, stated.span) if stated else words_of(lead)
        change = max(self._quotes.changes_at(lead), key=lambda change: change.words.shared(at), default=None)
        if not change or not change.new or (stated and self._amendments.current(lead.document, stated.span)):
            return None
        inside = change.new.shared(at)
        return (
            Words(at.parse_id, max(at.start, change.new.start), min(at.end, change.new.end)) if inside else change.new
        )

    def _read(
        self, words: Words, origin: Evidence | None, query: Query, before: Stated | None
    ) -> tuple[Evidence, Stated | None, bool | None]:
        amendments = self._amendments
        if origin is None and before and words.shared(Words.of(before.evidence.document, before.span)):
            lead = self._quotes.new_words(words)[0]
            return lead, stated_value(lead, words.span, query.search.wanted), None
        sentences = self._quotes.sentences(words)[:MOST_SENTENCES]
        worded = [own for own in sentences if own.sentence.quantities or len(own.sentence.terms) > _CAPTION]
        best, stated, yes = read_words(self._model(), query, worded or sentences, origin)
        lead = self._quotes.new_words(words_of(best))[0]
        kind = before.value.kind if before else query.search.wanted
        fitting = [own for own in find_quantities(fold(amendments.printed(words_of(best)))) if own.kind == kind]
        if query.form == "value" and len(fitting) == 1 and not (stated and stated.value.kind == kind):
            span = best.sentence.start + fitting[0].start, best.sentence.start + fitting[0].end
            stated = stated_value(best, span, query.search.wanted)
        is_statement = len(subject_terms(best.sentence.folded)) >= SELF_SUFFICIENT
        return lead, stated and replace(stated, evidence=lead), yes if is_statement else None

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
        computed = compute(reading.computed.operation, operands, considered.route.query.chinese) if is_whole else None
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
