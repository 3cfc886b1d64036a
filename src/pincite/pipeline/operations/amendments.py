"""Each change that some stored documents make to the others."""

from collections.abc import Sequence
from dataclasses import replace

from pincite.answer.generator import reading_notes
from pincite.facts.amendments.changes import Change, Words
from pincite.facts.amendments.current import Amendments
from pincite.model.amendments import AmendingChange, AmendingChanges
from pincite.model.answer import Citation
from pincite.model.document import DocumentRef, Span
from pincite.pipeline.core import Pipeline


def amending_changes(pipeline: Pipeline, refs: Sequence[DocumentRef]) -> AmendingChanges:
    documents = pipeline.questions.shards.open(refs)
    amendments = Amendments(documents)
    changes = (
        AmendingChange(change.kind, _own_words(amendments, change), _earlier_words(amendments, change))
        for change in amendments.changes
    )
    taken_back = (
        AmendingChange(
            "delete", _cited(amendments, own.by), (replace(_cited(amendments, own.change), superseded=True),)
        )
        for own in amendments.withdrawn
    )
    unrelated = (document.ref.document_id for document in documents if len(amendments.kin(document)) == 1)
    return AmendingChanges((*changes, *taken_back), tuple(unrelated), tuple(reading_notes(documents)))


def _cited(amendments: Amendments, change: Change) -> Citation:
    return amendments.document(change.words).cite(*change.words.span)


def _own_words(amendments: Amendments, change: Change) -> Citation:
    document, new = amendments.document(change.words), change.new
    later = amendments.current(document, new.span) if new else []
    citation = document.cite(*change.words.span, (new.span,) if new and new != change.words else ())
    return replace(citation, superseded=any(own.alters and own.change is not change for own in later))


def _earlier_words(amendments: Amendments, change: Change) -> tuple[Citation, ...]:
    if change.kind == "insert":
        return tuple(amendments.document(place).cite(*place.span) for place in change.places)
    edits = [edit for edit in change.edits if edit.old.parse_id != change.words.parse_id]
    wordings = [edit.old for edit in edits if not edit.is_value]
    values = [edit.old for edit in edits if edit.is_value and edit.alters]
    struck: dict[Words, list[Span]] = {words: [] for words in wordings}
    for value in values:
        around = next((words for words in struck if words.shared(value)), None)
        struck.setdefault(around or _sentence_of(amendments, value), []).append(value.span)
    cited = (
        amendments.document(words).cite(*_sentence_of(amendments, words).span, tuple(spans or [words.span]))
        for words, spans in struck.items()
    )
    return tuple(replace(citation, superseded=True) for citation in cited)


def _sentence_of(amendments: Amendments, words: Words) -> Words:
    """In a table it is the row, whose first cells say what the words are about."""
    document = amendments.document(words)
    start, end = words.span
    for sentence in document.sentences(start, end):
        around = sentence if sentence.row < 0 else document.parse.sections[sentence.section].rows[sentence.row]
        start, end = min(start, around.start), max(end, around.end)
    return Words(words.parse_id, start, end)
