"""Read a base with its amendments. The answer is an amendment's if one bears on the question, and else the base's."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from pincite.answer.amended.bearing import Bearing
from pincite.answer.amended.candidates import Candidate
from pincite.answer.amended.cautions import bearing_of, cautioned, doubted
from pincite.answer.amended.following import Follower
from pincite.answer.amended.quotes import Quotes, span_of, words_of
from pincite.answer.amended.restating import Restater
from pincite.answer.decision import SURE_ENOUGH, Decision
from pincite.answer.parts import Considered
from pincite.answer.readers.reading import BY_LANGUAGE_MODEL, Reading, Replaced
from pincite.backends.reader.model import ReaderModel
from pincite.facts.amendments.changes import WORDS, Change, Words
from pincite.facts.amendments.current import Amendments
from pincite.language import lexicon
from pincite.language.folding import cut_out, fold
from pincite.language.terms import word_terms
from pincite.router.route import Evidence, Query
from pincite.shards.document import OpenDocument


class AsAmended:
    """Stands in for `consider`. Where no document amends another, it adds nothing."""

    def __init__(
        self, amendments: Amendments, consider: Callable[[Query], Considered], model: Callable[[], ReaderModel | None]
    ) -> None:
        self._amendments, self._consider, self._model = amendments, consider, model
        self._follower, self._quotes = Follower(amendments), Quotes(amendments)

    def __call__(self, query: Query) -> Considered:
        amendments, documents = self._amendments, self.widened(query).documents
        if not any(map(amendments.amends, documents)) or query.sought:
            return self._consider(query)
        bases = tuple(document for document in documents if not amendments.amends(document))
        asked = fold(query.question)
        if bases and WORDS["asks_original"].search(asked) and not WORDS["asks_current"].search(asked):
            return self._consider(replace(query, documents=bases))
        whole = self._consider(replace(query, documents=documents))
        if whole.reading.function == BY_LANGUAGE_MODEL:
            return self._as_the_model_read(whole)
        base = self.without_changes(whole)
        chosen, chances = self._as_changed(base, whole)
        chosen = replace(chosen, route=whole.route, reading=replace(chosen.reading, hits=whole.reading.hits))
        return cautioned(amendments, chosen, chances)

    def widened(self, query: Query) -> Query:
        """To name a document is to name its amendments too."""
        kin = (own for document in query.documents for own in self._amendments.kin(document))
        return replace(query, documents=tuple(dict.fromkeys(kin)))

    def apart(self, documents: Sequence[OpenDocument]) -> list[OpenDocument]:
        """A base stands for its amendments, so that they are never taken for documents that answer differently."""
        return list(dict.fromkeys(min(self._amendments.kin(own), key=self._amendments.amends) for own in documents))

    def _as_the_model_read(self, whole: Considered) -> Considered:
        """It was shown the changes beside the words that they change. Code follows only what it still cites stale."""
        reading, amendments = whole.reading, self._amendments
        if whole.decision.status != "not_found" and not reading.computed:
            stated, evidence = reading.stated, reading.trail.evidence
            leading = evidence[:1] if reading.list_is_whole is None else evidence
            changes = (amendments.current(own.document, stated.span if stated else span_of(own)) for own in leading)
            if any(current.alters for own in changes for current in own):
                whole = self._follower.current(whole, whole)
            elif amendments.amends(evidence[0].document) and not reading.said and reading.list_is_whole is None:
                replaced = self._quotes.origins(
                    Words.of(evidence[0].document, stated.span if stated else span_of(evidence[0]))
                )
                whole = replace(whole, reading=replace(reading, replaced=tuple(replaced)))
        return replace(cautioned(amendments, whole, {}), decision=whole.decision)

    def without_changes(self, whole: Considered) -> Considered:
        """The base's own answer, since old and new words side by side make a reader unsure.

        An amendment's holds where it lists its changes, or lies outside them, as its date does.
        """
        amendments, query = self._amendments, whole.route.query
        bases = tuple(document for document in query.documents if not amendments.amends(document))
        if not bases or any(target.document not in bases for target in query.within):
            return whole
        alone = self._consider(replace(query, documents=bases))
        lead = next(iter(whole.reading.trail.evidence), None)
        if not lead or not amendments.amends(lead.document) or whole.decision.status == "not_found":
            return alone
        is_change = any(own.words.shared(words_of(lead)) for own in (*amendments.changes, *amendments.remarks))
        is_list = _is_list(whole) and not _is_list(alone)
        is_void = amendments.is_void(words_of(lead))
        if is_void or _leaves_unchanged(lead, query) or _only_asks(lead) or (is_change and not is_list):
            return alone
        return max(alone, whole, key=lambda own: own.decision.confidence or 0.0)

    def _as_changed(self, base: Considered, whole: Considered) -> tuple[Considered, dict[Change, float]]:
        """With the chance of each change that was weighed. A clause that was looked up is only followed."""
        current = self._follower.current(base, whole)
        if base.route.settled:
            return self._unless_unplaced(current, whole), {}
        bearing = Bearing(self._amendments, self._model(), base, whole)
        chances = bearing.chances()
        standing = [own for own in bearing.candidates if own.change in chances]
        best = max(standing, key=lambda own: chances[own.change], default=None)
        unchanged = 1 - sum(chances.values())
        is_changed = best and chances[best.change] > unchanged
        # A list is followed item by item, unless a change answers that has no part in it.
        if _is_list(base) and (current.reading.trail != base.reading.trail or not is_changed):
            return self._unless_unplaced(current, whole), {}
        if not (best and is_changed):
            followed = (chances[own.change] for own in standing if bearing.changes_answer(own))
            holds = max(followed, default=unchanged) if current.reading.replaced else unchanged
            return doubted(current, min(holds, 0.5) if self._may_be_struck(current.reading) else holds), chances
        reading = self._read_at(best, bearing, base)
        # Statements that give one value are no rivals.
        value, values = bearing.values[best.change][0], bearing.values
        alike = (own for own, (other, _) in values.items() if value and other and value.figure.equals(other.figure))
        chance = round(sum(chances.get(own, 0.0) for own in {best.change, *(alike if reading.stated else ())}), 3)
        decision = Decision("answered" if chance >= SURE_ENOUGH else "needs_review", chance)
        return Considered(base.route, reading, decision), chances

    def _may_be_struck(self, reading: Reading) -> bool:
        """Does a change that was not placed quote this very value as its old one?"""
        printed, value = self._amendments.printed, reading.stated and reading.stated.value.text
        quoted = (printed(own.quoted) for own in self._amendments.changes if own.quoted and not own.placed)
        return bool(value) and any(fold(own).split() == fold(value or "").split() for own in quoted)

    def _unless_unplaced(self, current: Considered, whole: Considered) -> Considered:
        unplaced = (own for own in self._amendments.changes if own.kind != "insert" and not own.placed)
        return doubted(current) if any(bearing_of(own, whole.reading) > 1 for own in unplaced) else current

    def _read_at(self, candidate: Candidate, bearing: Bearing, base: Considered) -> Reading:
        restater, before = Restater(self._amendments, self._model(), base.route.query, bearing), base.reading.stated
        reading = restater.reading(candidate, base.reading)
        if not (before and reading.stated and bearing.seems_to_replace(candidate)):
            return reading
        name = self._amendments.document(candidate.change.words).ref.name
        return replace(
            reading, replaced=(Replaced(before.evidence.document, span_of(before.evidence), before.span, name),)
        )


def as_asked(question: str, amendments: Amendments) -> str:
    """Without "now" and its like, which a reader takes for part of the subject, or for a sign of a calculation."""
    words = cut_out(WORDS["only_current"], question) if amendments else question
    return words if word_terms(fold(words)) else question


def _is_list(considered: Considered) -> bool:
    return considered.route.query.form == "list" and considered.reading.list_is_whole is not None


def _leaves_unchanged(found: Evidence, query: Query) -> bool:
    """Does an amendment name what is asked about only to say that it stays?"""
    limbs = lexicon.pattern("clause_break").split(found.sentence.folded)
    closest = max(limbs, key=lambda limb: len(word_terms(limb).intersection(query.search.own)))
    return bool(WORDS["unchanged"].search(closest))


def _only_asks(found: Evidence) -> bool:
    """A bidder's question states nothing, and neither does an answer that refers to the tender."""
    section, sentence = found.document.tree.sections[found.sentence.section], found.sentence
    unit = section.rows[sentence.row] if sentence.row >= 0 else section
    line = fold(found.document.parse.text[unit.start : unit.end])
    answer = WORDS["answer"].search(line)
    if WORDS["declined"].search(line[answer.end() :] if answer else line.rpartition("\t")[2]):
        return True
    is_before_answer = not answer or sentence.end - unit.start <= answer.start()
    return sentence.folded.endswith("?") or (is_before_answer and bool(WORDS["question"].search(line)))
