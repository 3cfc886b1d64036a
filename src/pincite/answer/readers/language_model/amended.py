"""Show the model current words beside those that they replaced, and say which are which."""

from collections.abc import Iterator
from dataclasses import replace

from pincite.answer.readers.language_model.prompts import ids_in
from pincite.context.builder import Context
from pincite.facts.amendments.changes import Change, Words
from pincite.facts.amendments.current import Amendments
from pincite.language.tokens import estimate_tokens
from pincite.router.route import Target

_SHARE = 0.3  # of the budget
_LEADING, _MOST_TOLD = 12, 20  # passages, and changes


def with_changes(context: Context, amendments: Amendments) -> Context:
    added, room = list[Target](), _SHARE * context.budget
    for words in dict.fromkeys(_wanted(context, amendments)):
        if (cost := estimate_tokens(amendments.printed(words))) <= room:
            added.append(_target(words, amendments))
            room -= cost
    return replace(context, asked_for=(*context.asked_for, *added)) if added else context


def remark(context: Context, amendments: Amendments) -> str:
    names = [[own.ref.name for own in (*family.bases, *family.amendments)] for family in amendments.families]
    lines = [f"From the earliest to the latest: {'; '.join(own)}." for own in names]
    pairs = [
        f"{old} by {ids_in(context, [_target(change.words, amendments)]) or 'text that is not shown'}"
        for change in amendments.changes
        if (old := ids_in(context, [_target(own, amendments) for own in _replaced(change)]))
    ]
    if pairs:
        lines.append(f"A search found these changed, and may have missed others: {'; '.join(pairs[:_MOST_TOLD])}.")
    return "\n".join(lines)


def _wanted(context: Context, amendments: Amendments) -> Iterator[Words]:
    """Both halves of each change to a leading passage, then the changes that code could not place."""
    leading = [Words.of(own.document, (own.start, own.end)) for own in context.asked_for]
    leading += [
        Words.of(hit.document, hit.document.index.passage_span(hit.passage)) for hit in context.route.hits[:_LEADING]
    ]
    yield from (own.by.words for own in amendments.withdrawn)
    for words in leading:
        for change in reversed(amendments.changes):
            if any(map(words.shared, _replaced(change))):
                yield change.words
            elif words.shared(change.words):
                yield from _replaced(change)[:1]
    yield from (change.words for change in reversed(amendments.changes) if not change.placed)


def _replaced(change: Change) -> list[Words]:
    return [edit.old for edit in change.edits if edit.alters and edit.old.parse_id != change.words.parse_id]


def _target(words: Words, amendments: Amendments) -> Target:
    return Target(amendments.document(words), words.start, words.end, -1)
