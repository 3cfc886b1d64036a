"""The new and the old words of a change, as an answer quotes them."""

from collections.abc import Sequence
from dataclasses import replace

from pincite.answer.readers.reading import Replaced
from pincite.answer.values import Stated
from pincite.facts.amendments.changes import Change, Words
from pincite.facts.amendments.current import Amendments, Current
from pincite.facts.amendments.figures import subject_terms
from pincite.language.folding import fold
from pincite.router.route import Evidence
from pincite.shards.document import OpenDocument

SELF_SUFFICIENT = 3  # terms, beside their value, with which new words can be quoted without their instruction
MOST_SENTENCES = 12


class Quotes:
    def __init__(self, amendments: Amendments) -> None:
        self._amendments = amendments

    def sentences(self, words: Words) -> list[Evidence]:
        """The sentences of some words, cut to them."""
        document = self._amendments.document(words)
        found = []
        for sentence in document.sentences(*words.span):
            start, end = max(sentence.start, words.start), min(sentence.end, words.end)
            folded = sentence.folded[start - sentence.start : end - sentence.start]
            found.append(Evidence(document, replace(sentence, start=start, end=end, folded=folded)))
        return found

    def new_words(self, words: Words) -> list[Evidence]:
        """New words with as much of their instruction as they need, and if possible without the old ones."""
        document = self._amendments.document(words)
        change = next((own for own in self._amendments.changes if own.new and own.new.shared(words)), None)
        quotes = []
        for sentence in document.sentences(*words.span):
            whole = Words.of(document, (sentence.start, sentence.end))
            if change and change.new:
                new = _within(change.new, whole)
                enough = len(subject_terms(fold(self._amendments.printed(new)))) >= SELF_SUFFICIENT
                shows_old = sentence.row >= 0 or (change.quoted and change.quoted.shared(whole))
                whole = new if enough and shows_old else _within(change.words, whole)
            quotes += self.sentences(whole)
        return quotes or self.sentences(words)

    def replaced(self, current: Current) -> list[Replaced]:
        amendment = self._amendments.document(current.change.words)
        olds = [own for own in current.replaced if not self._is_recited(own)]
        return in_turn([self._old(own, amendment, current.is_value, current.words is None) for own in olds])

    def _is_recited(self, words: Words) -> bool:
        """Is this only an amendment's own mention of the old words?"""
        inside = (change for change in self._amendments.changes if change.words.shared(words))
        return any(not (change.new and change.new.shared(words)) for change in inside)

    def _old(self, words: Words, amendment: OpenDocument, is_value: bool, deleted: bool = False) -> Replaced:
        document = self._amendments.document(words)
        quotes = self.new_words(words) if self._amendments.amends(document) else None
        sentences = [own.sentence for own in quotes] if quotes else list(document.sentences(*words.span))
        sentences = sentences[:MOST_SENTENCES]
        span = (sentences[0].start, sentences[-1].end) if sentences else words.span
        return Replaced(document, span, words.span if is_value else None, amendment.ref.name, deleted)

    def with_origins(self, replaced: list[Replaced], lead: Evidence, stated: Stated | None) -> list[Replaced]:
        """Trace the words back to the base, where the reader began at an amendment."""
        amendments = self._amendments
        if any(not amendments.amends(own.document) for own in replaced):
            return replaced
        origins = amendments.origins(lead.document, stated.span if stated else span_of(lead))
        return [self._old(edit.old, lead.document, edit.is_value) for edit in origins] or replaced

    def changes_at(self, found: Evidence) -> list[Change]:
        return [change for change in self._amendments.changes if change.words.shared(words_of(found))]


def in_turn(replaced: Sequence[Replaced]) -> list[Replaced]:
    return [replace(own, earlier=order > 0) for order, own in enumerate(replaced)]


def span_of(found: Evidence) -> tuple[int, int]:
    return found.sentence.start, found.sentence.end


def words_of(found: Evidence) -> Words:
    return Words.of(found.document, span_of(found))


def _within(words: Words, bounds: Words) -> Words:
    return Words(words.parse_id, max(words.start, bounds.start), min(words.end, bounds.end))
