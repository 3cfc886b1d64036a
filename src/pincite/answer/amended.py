"""Answers from documents as they are amended. A reader finds the clause, and code follows it to its current words."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from pincite.answer.calculation import Operand, compute, stated_operands
from pincite.answer.decision import Decision
from pincite.answer.parts import Considered
from pincite.answer.readers.extractive import read_words
from pincite.answer.readers.reading import Reading, Replaced
from pincite.answer.superseded import change_note
from pincite.answer.values import Stated, quantities_in, stated_value
from pincite.backends.reader.model import ReaderModel
from pincite.facts.amendments.changes import WORDS, Change, Words
from pincite.facts.amendments.current import Amendments, Current
from pincite.facts.amendments.earlier import lines_of
from pincite.facts.amendments.figures import likeness, subject_terms
from pincite.language.folding import fold
from pincite.language.quantities import find_quantities
from pincite.router.route import Evidence, Query, Trail
from pincite.shards.document import OpenDocument

_SELF_SUFFICIENT = 3  # terms, beside their value, with which new words can be quoted without their instruction
_CAPTION = 5  # terms
_ALIKE = 0.4
_MIGHT, _PROBABLY = -2.0, 0.0  # the reader's logit that a passage answers
_MIGHT_COVER, _PROBABLY_COVERS = 0.3, 0.6  # without a model: the share of the question that it speaks of
_MOST_SENTENCES, _MOST_NOTES = 12, 5


class AsAmended:
    """Stands in for `consider`. Where no document amends another, it adds nothing."""

    def __init__(
        self, amendments: Amendments, consider: Callable[[Query], Considered], model: Callable[[], ReaderModel | None]
    ) -> None:
        self._amendments, self._consider, self._model = amendments, consider, model

    def __call__(self, query: Query) -> Considered:
        amendments, documents = self._amendments, self.widened(query).documents
        if not any(map(amendments.amends, documents)) or query.sought:
            return self._consider(query)
        bases = tuple(document for document in documents if not amendments.amends(document))
        asked = fold(query.question)
        if bases and WORDS["asks_original"].search(asked) and not WORDS["asks_current"].search(asked):
            return self._consider(replace(query, documents=bases))
        whole = self._consider(replace(query, documents=documents))
        # Old and new words side by side make a reader unsure, so the base is also read by itself.
        named = any(target.document not in bases for target in query.within)
        alone = self._consider(replace(query, documents=bases)) if bases and not named else whole
        chosen = self._chosen(self._current(whole, whole), self._current(alone, whole))
        chosen = replace(chosen, route=whole.route, reading=replace(chosen.reading, hits=whole.reading.hits))
        return self._cautioned(chosen)

    def widened(self, query: Query) -> Query:
        """To name a document is to name its amendments too."""
        kin = (own for document in query.documents for own in self._amendments.kin(document))
        return replace(query, documents=tuple(dict.fromkeys(kin)))

    def apart(self, documents: Sequence[OpenDocument]) -> list[OpenDocument]:
        """A base stands for its amendments, so that they are never taken for documents that answer differently."""
        return list(dict.fromkeys(min(self._amendments.kin(own), key=self._amendments.amends) for own in documents))

    def _chosen(self, whole: Considered, alone: Considered) -> Considered:
        if alone.decision.status == "not_found":
            return whole
        if whole.decision.status == "not_found":
            return alone
        likelier = max(alone, whole, key=lambda own: (own.decision.status == "answered", own.decision.confidence or 0))
        lead = whole.reading.trail.evidence[0]
        if whole.gist == alone.gist or alone.reading.computed:
            return alone if alone.decision.status == "answered" else likelier
        if not self._amendments.amends(lead.document) or alone.reading.list_is_whole is not None:
            return alone
        if alone.reading.replaced:
            return likelier
        # An amendment speaks of this, and was not found to change the base's answer. The later word holds.
        is_elsewhere = any(change.placed and change.kind != "insert" for change in self._changes_at(lead))
        return likelier if is_elsewhere else whole

    def _current(self, considered: Considered, whole: Considered) -> Considered:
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
        """Step from change to change, reading the value anew wherever whole words were replaced."""
        amendments = self._amendments
        lead, *others = reading.trail.evidence
        stated, yes, replaced = reading.stated, reading.yes, list[Replaced]()
        lead = origin = stated.evidence if stated else lead
        if own := self._new_words_at(lead, stated):
            lead, stated, yes = self._read(own, None, query, stated)
        for _ in amendments.changes:
            found = amendments.current(lead.document, stated.span if stated else _span(lead))
            found = found or (
                amendments.current(lead.document, _span(lead)) if stated and not stated.value.unit else []
            )
            if not (current := self._meant(found, lead, query)):
                break
            replaced[:0] = self._replaced(current) * current.alters
            if not current.words:
                evidence = tuple(self._evidence(current.change.words))
                return replace(reading, trail=Trail("found", evidence), stated=None, yes=None, replaced=tuple(replaced))
            if current.is_value and query.form == "value":
                lead = self._quoted(current.words)[0]
                stated = stated_value(lead, current.words.span, query.search.wanted)
                break
            lead, stated, yes = self._read(current.words, origin, query, stated)
        if not stated and lead is not origin and query.form not in ("yes_no", "list", "calculation"):
            stated = self._only_value(lead, origin, query)
        if amendments.amends(lead.document):
            replaced = self._with_origins(replaced, lead, stated)
        if lead is origin:
            return replace(reading, trail=replace(reading.trail, evidence=(lead, *self._standing(others, lead))))
        trail = replace(reading.trail, evidence=(lead, *self._standing(others, origin)))
        return replace(reading, trail=trail, stated=stated, yes=yes, replaced=tuple(_in_turn(replaced)))

    def _only_value(self, lead: Evidence, origin: Evidence, query: Query) -> Stated | None:
        """Where the reader marked none: the one value of the wanted kind, if an amendment gave it."""
        found = set()
        for span, quantity in quantities_in(origin):
            if quantity.kind == query.search.wanted:
                current = self._amendments.current(origin.document, span)
                found.add(current[0].words if current else Words.of(origin.document, span))
        values = [
            stated_value(lead, own.span, query.search.wanted) for own in found if own and own.shared(_words(lead))
        ]
        return values[0] if len(found) == len(values) == 1 and values[0] and values[0].value.kind != "text" else None

    def _meant(self, found: Sequence[Current], lead: Evidence, query: Query) -> Current | None:
        """Of a sentence's changes, the one to a value of the kind that is asked for, or else the latest."""

        def is_wanted(current: Current) -> bool:
            new = find_quantities(fold(self._amendments.printed(current.words))) if current.words else []
            return any(quantity.kind == query.search.wanted for quantity in new)

        return max((own for own in found if own.alters or len(found) == 1), key=is_wanted, default=None)

    def _changes_at(self, found: Evidence) -> list[Change]:
        return [change for change in self._amendments.changes if change.words.shared(_words(found))]

    def _new_words_at(self, lead: Evidence, stated: Stated | None) -> Words | None:
        """The new words, where a reader stopped at an instruction's address, its old words or a bidder's question."""
        at = Words.of(lead.document, stated.span) if stated else _words(lead)
        change = max(self._changes_at(lead), key=lambda change: change.words.shared(at), default=None)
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
            lead = self._quoted(words)[0]
            return lead, stated_value(lead, words.span, query.search.wanted), None
        sentences = self._evidence(words)[:_MOST_SENTENCES]
        worded = [own for own in sentences if own.sentence.quantities or len(own.sentence.terms) > _CAPTION]
        best, stated, yes = read_words(self._model(), query, worded or sentences, origin)
        lead = self._quoted(_words(best))[0]
        kind = before.value.kind if before else query.search.wanted
        fitting = [own for own in find_quantities(fold(amendments.printed(_words(best)))) if own.kind == kind]
        if query.form == "value" and len(fitting) == 1 and not (stated and stated.value.kind == kind):
            span = best.sentence.start + fitting[0].start, best.sentence.start + fitting[0].end
            stated = stated_value(best, span, query.search.wanted)
        is_statement = len(subject_terms(best.sentence.folded)) >= _SELF_SUFFICIENT
        return lead, stated and replace(stated, evidence=lead), yes if is_statement else None

    def _evidence(self, words: Words) -> list[Evidence]:
        """The sentences of some words, cut to them."""
        document = self._amendments.document(words)
        return [
            Evidence(document, replace(line.sentence, start=line.words.start, end=line.words.end, folded=line.folded))
            for line in lines_of(document, words)
        ]

    def _quoted(self, words: Words) -> list[Evidence]:
        """New words with as much of their instruction as they need, and if possible without the old ones."""
        document = self._amendments.document(words)
        change = next((own for own in self._amendments.changes if own.new and own.new.shared(words)), None)
        quotes = []
        for sentence in document.sentences(*words.span):
            whole = Words.of(document, (sentence.start, sentence.end))
            if change and change.new:
                new = _within(change.new, whole)
                enough = len(subject_terms(fold(self._amendments.printed(new)))) >= _SELF_SUFFICIENT
                shows_old = sentence.row >= 0 or (change.quoted and change.quoted.shared(whole))
                whole = new if enough and shows_old else _within(change.words, whole)
            quotes += self._evidence(whole)
        return quotes or self._evidence(words)

    def _replaced(self, current: Current) -> list[Replaced]:
        amendment = self._amendments.document(current.change.words)
        olds = [own for own in current.replaced if not self._is_recited(own)]
        return _in_turn([self._old(own, amendment, current.is_value, current.words is None) for own in olds])

    def _is_recited(self, words: Words) -> bool:
        """Is this only an amendment's own mention of the old words?"""
        inside = (change for change in self._amendments.changes if change.words.shared(words))
        return any(not (change.new and change.new.shared(words)) for change in inside)

    def _old(self, words: Words, amendment: OpenDocument, is_value: bool, deleted: bool = False) -> Replaced:
        document = self._amendments.document(words)
        quotes = self._quoted(words) if self._amendments.amends(document) else None
        sentences = [own.sentence for own in quotes] if quotes else list(document.sentences(*words.span))
        sentences = sentences[:_MOST_SENTENCES]
        span = (sentences[0].start, sentences[-1].end) if sentences else words.span
        return Replaced(document, span, words.span if is_value else None, amendment.ref.name, deleted)

    def _with_origins(self, replaced: list[Replaced], lead: Evidence, stated: Stated | None) -> list[Replaced]:
        """Trace the words back to the base, where the reader began at an amendment."""
        amendments = self._amendments
        if any(not amendments.amends(own.document) for own in replaced):
            return replaced
        origins = amendments.origins(lead.document, stated.span if stated else _span(lead))
        return [self._old(edit.old, lead.document, edit.is_value) for edit in origins] or replaced

    def _standing(self, others: Sequence[Evidence], lead: Evidence) -> Iterator[Evidence]:
        """The companions of the best sentence, each in its current words."""
        for found in others:
            if found.sentence is lead.sentence or self._changes_at(found):
                continue
            if not (changed := [own for own in self._amendments.current(found.document, _span(found)) if own.alters]):
                yield found
            elif (words := changed[0].words) and not any(e.old.shared(_words(lead)) for e in changed[0].change.edits):
                yield from self._quoted(words)[:1]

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
            news = [own for quote in (self._quoted(words) if words else ()) for own in stated_operands(quote)]
            news = [own for own in news if words and words.shared(Words(words.parse_id, *own.span))]
            news = [own for own in news if own.kind == operand.kind]
            operands += [replace(news[0], per=news[0].per or operand.per)] if len(news) == 1 else []
            replaced += self._replaced(found[0])
        if not replaced and operands == list(reading.computed.operands):
            return considered
        is_whole = len(operands) == len(reading.computed.operands)
        computed = compute(reading.computed.operation, operands, considered.route.query.chinese) if is_whole else None
        if not computed:
            return _doubted(replace(considered, reading=self._listed(replace(reading, computed=None), None)))
        trail = Trail("found", tuple(dict.fromkeys(own.evidence for own in operands if own.evidence)))
        return replace(considered, reading=replace(reading, trail=trail, computed=computed, replaced=tuple(replaced)))

    def _listed(self, reading: Reading, whole: Considered | None) -> Reading:
        """Each item in its current words: without the deleted ones, and with those that were added."""
        items: dict[Words, Evidence] = {}
        replaced: list[Replaced] = []
        deletions: list[Evidence] = []
        for found in reading.trail.evidence:
            changed = [own for own in self._amendments.current(found.document, _span(found)) if own.alters]
            news = [] if changed else [found]
            for current in changed:
                replaced += (own for own in self._replaced(current) if own not in replaced)
                news += self._quoted(current.words) if current.words else []
                deletions += [] if current.words else self._evidence(current.change.words)
            items |= {_words(own): own for own in news}
        for change in self._amendments.changes if whole else ():
            if whole and change.kind == "insert" and change.new and self._joins(change, reading, whole):
                added = self._amendments.current(self._amendments.document(change.new), change.new.span)
                words = added[0].words if added else change.new
                items |= {_words(own): own for own in (self._evidence(words) if words else ())}
        trail = replace(reading.trail, evidence=tuple(items.values() or deletions))
        return replace(reading, trail=trail, replaced=tuple(replaced))

    def _joins(self, insertion: Change, reading: Reading, whole: Considered) -> bool:
        """Is it added to the clause that holds this list, or else said to be about what was asked?"""
        items = list(map(_words, reading.trail.evidence))
        size = sum(item.size for item in items)
        around = [place for place in insertion.places if 2 * sum(map(place.shared, items)) > size]
        if any(place.size < 3 * size for place in around):
            return True
        return bool(around or not insertion.places) and _bearing(insertion, whole.reading) > 1

    def _cautioned(self, considered: Considered) -> Considered:
        """Note the changes that might touch the answer and were not applied to it."""
        reading, amendments = considered.reading, self._amendments
        chinese, cited = considered.route.query.chinese, list(map(_words, reading.trail.evidence))
        notes, doubt = [], False
        for change in amendments.changes:
            if any(map(change.words.shared, cited)) and considered.decision.status != "not_found":
                continue
            if any(edit.alters and edit.old.shared(own) for edit in change.edits for own in cited):
                notes.append(change_note("also_changed", amendments, change.words, chinese))
            elif not change.placed:
                named = change.kind != "insert" and any(p.shared(own) for p in change.places for own in cited)
                said = subject_terms(fold(amendments.printed(change.new or change.words)))
                alike = any(likeness(said, subject_terms(e.sentence.folded)) > _ALIKE for e in reading.trail.evidence)
                bearing = max(_bearing(change, reading), named, 2 * alike)
                doubt |= bearing > 1 and change.kind != "insert" and not reading.replaced
                notes += [change_note("unplaced_change", amendments, change.words, chinese)] * bool(bearing)
            elif not reading.replaced and self._changes_a_twin(change, reading):
                doubt = True
                notes.append(change_note("related_change", amendments, change.words, chinese))
        considered = replace(considered, reading=replace(reading, notes=(*reading.notes, *notes[:_MOST_NOTES])))
        return _doubted(considered) if doubt else considered

    def _changes_a_twin(self, change: Change, reading: Reading) -> bool:
        """Does it change the same value in another sentence that answers about as well?"""
        if not (stated := reading.stated) or self._amendments.amends(stated.evidence.document):
            return False
        best = max((found.score for hit in reading.hits for found in hit.evidence), default=0.0)
        close = (found for hit in reading.hits for found in hit.evidence if found.score > best - 1.5)
        for found in close:
            for edit in change.edits:
                if edit.is_value and edit.alters and edit.old.shared(_words(found)):
                    twin = stated_value(found, edit.old.span, None)
                    if twin and twin.value.normal == stated.value.normal:
                        return True
        return False


def _bearing(change: Change, reading: Reading) -> int:
    """2 if a change probably bears on the question, 1 if it might, and else 0."""
    found = [own for hit in reading.hits for own in hit.evidence if change.words.shared(_words(own))]
    return max(map(_likelihood, found), default=0)


def _likelihood(found: Evidence) -> int:
    if (relevance := found.signals.get("relevance")) is not None:
        is_its_own = found.signals.get("cited", 0.0) > _MIGHT
        return (relevance > _MIGHT) + (relevance > _PROBABLY and is_its_own)
    return (found.coverage > _MIGHT_COVER) + (found.coverage > _PROBABLY_COVERS)


def _in_turn(replaced: Sequence[Replaced]) -> list[Replaced]:
    return [replace(own, earlier=order > 0) for order, own in enumerate(replaced)]


def _doubted(considered: Considered) -> Considered:
    decision = considered.decision
    if decision.status != "answered":
        return considered
    return replace(considered, decision=Decision("needs_review", round((decision.confidence or 0.0) / 2, 3)))


def _span(found: Evidence) -> tuple[int, int]:
    return found.sentence.start, found.sentence.end


def _words(found: Evidence) -> Words:
    return Words.of(found.document, _span(found))


def _within(words: Words, bounds: Words) -> Words:
    return Words(words.parse_id, max(words.start, bounds.start), min(words.end, bounds.end))
