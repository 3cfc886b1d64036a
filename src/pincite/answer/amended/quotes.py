"""The new and the old words of a change, as an answer quotes them."""

from collections.abc import Sequence
from dataclasses import replace

from pincite.answer.readers.reading import Replaced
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

    def around(self, words: Words) -> list[Evidence]:
        document = self._amendments.document(words)
        return [Evidence(document, sentence) for sentence in document.sentences(*words.span)]

    def new_words(self, words: Words) -> list[Evidence]:
        """New words with as much of their instruction as they need, and if possible without the old ones."""
        document = self._amendments.document(words)
        said = (*self._amendments.changes, *self._amendments.remarks)
        change = next((own for own in said if own.words.shared(words)), None)
        quotes = []
        for sentence in document.sentences(*words.span):
            whole = Words.of(document, (sentence.start, sentence.end))
            if change:
                new = _within(change.new or change.words, whole)
                enough = len(subject_terms(fold(self._amendments.printed(new)))) >= SELF_SUFFICIENT
                shows_old = sentence.row >= 0 or (change.quoted and change.quoted.shared(whole))
                whole = new if enough and shows_old and new.shared(words) else _within(change.words, whole)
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

    def before(self, change: Change, value: Words | None, old: Evidence | None) -> list[Replaced]:
        """What a change replaced, back to the base: that value, or else its words that are nearest to `old`."""
        amendment = self._amendments.document(change.words)
        if value and (found := self.origins(value)):
            return found
        edits = [edit for edit in change.edits if edit.alters and edit.old.parse_id != change.words.parse_id]
        edits = [edit for edit in edits if not (value and edit.is_value)]
        edits.sort(key=lambda edit: (not (old and edit.old.shared(words_of(old))), edit.is_value))
        return [self._old(edit.old, amendment, edit.is_value, not (edit.new or value)) for edit in edits[:1]]

    def origins(self, words: Words) -> list[Replaced]:
        """Trace an amendment's new words back to the base."""
        amendment = self._amendments.document(words)
        edits = self._amendments.origins(amendment, words.span)
        return in_turn([self._old(edit.old, amendment, edit.is_value) for edit in edits])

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
