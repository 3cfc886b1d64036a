"""Read a base with its amendments. A reader finds the clause, and code follows it to its current words."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from pincite.answer.amended.cautions import cautioned
from pincite.answer.amended.following import Follower
from pincite.answer.amended.later_words import LaterWords
from pincite.answer.amended.quotes import Quotes, in_turn, span_of
from pincite.answer.parts import Considered
from pincite.answer.readers.reading import BY_LANGUAGE_MODEL
from pincite.backends.reader.model import ReaderModel
from pincite.facts.amendments.changes import WORDS
from pincite.facts.amendments.current import Amendments
from pincite.language import lexicon
from pincite.language.folding import fold
from pincite.language.terms import word_terms
from pincite.router.route import Evidence, Query
from pincite.shards.document import OpenDocument


class AsAmended:
    """Stands in for `consider`. Where no document amends another, it adds nothing."""

    def __init__(
        self, amendments: Amendments, consider: Callable[[Query], Considered], model: Callable[[], ReaderModel | None]
    ) -> None:
        self._amendments, self._consider = amendments, consider
        self._follower, self._quotes = Follower(amendments, model), Quotes(amendments)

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
        # Old and new words side by side make a reader unsure, so the base is also read by itself.
        named = any(target.document not in bases for target in query.within)
        alone = self._consider(replace(query, documents=bases)) if bases and not named else whole
        chosen = self._chosen(self._follower.current(whole, whole), self._follower.current(alone, whole))
        chosen = replace(chosen, route=whole.route, reading=replace(chosen.reading, hits=whole.reading.hits))
        covered = max((found.coverage for found in alone.reading.trail.evidence[:1]), default=0.0)
        return cautioned(amendments, LaterWords(amendments, chosen, covered).heeded())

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
                replaced = in_turn(self._quotes.with_origins([], evidence[0], stated))
                whole = replace(whole, reading=replace(reading, replaced=tuple(replaced)))
        return replace(cautioned(amendments, whole), decision=whole.decision)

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
        if _leaves_unchanged(lead, whole.route.query) or (not self._quotes.changes_at(lead) and _only_asks(lead)):
            return alone
        if alone.reading.replaced:
            return likelier
        # An amendment speaks of this, and was not found to change the base's answer. The later word holds.
        if whole.decision.status == "answered":
            return whole
        is_elsewhere = any(change.placed and change.kind != "insert" for change in self._quotes.changes_at(lead))
        return likelier if is_elsewhere else whole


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
