"""Say what an amendment replaced, and flag the citations of words that no longer hold."""

from dataclasses import replace

from pincite.answer.draft import Draft
from pincite.answer.readers.reading import Reading
from pincite.answer.wording import one_line
from pincite.facts.amendments.changes import WORDS, Words
from pincite.facts.amendments.current import Amendments
from pincite.language.folding import fold
from pincite.model.answer import Answer, Citation
from pincite.model.document import Note

_LONGEST_QUOTE = 300


def with_replaced(draft: Draft, text: str, reading: Reading, chinese: bool) -> str:
    """An answer's text, followed by the words that it supersedes. Those are cited last."""
    if not reading.replaced:
        return text
    latest = reading.replaced[0]
    is_list = reading.list_is_whole is not None
    if (
        latest.deleted
        and not draft.value
        and all(found.document.ref.name == latest.by for found in reading.trail.evidence)
    ):
        text = _say("deleted", chinese, quote=text)
    said = []
    for old in reading.replaced:
        mark = draft.cite(old.document, old.span, [old.value] if old.value else [])
        number = int(mark[1:-1]) - 1
        draft.citations[number] = replace(draft.citations[number], superseded=True)
        is_bare = old.value and draft.value  # with no short answer, the old value needs its sentence
        words = _short(old.document.parse.text[slice(*old.value if old.value and is_bare else old.span)])
        message = (
            "was_earlier" if old.earlier else "was_deleted" if old.deleted else "was_value" if is_bare else "was_words"
        )
        said.append(_say(message, chinese, old=f"{words} {mark}", document=old.by))
    return ("\n" if is_list else " ").join([text, *dict.fromkeys(said)])


def marked(answer: Answer, amendments: Amendments, chinese: bool) -> Answer:
    """Flag each citation of superseded words, whatever wrote the answer, and give the current ones if it lacks them."""
    if not amendments:
        return answer
    cited = [Words(citation.parse_id, citation.start, citation.end) for citation in answer.citations]
    citations, notes = [], []
    for number, citation in enumerate(answer.citations, 1):
        changed = [] if citation.superseded else _changes_to(citation, amendments)
        citations.append(replace(citation, superseded=True) if changed else citation)
        for words in dict.fromkeys(changed):
            if not any(map(words.shared, cited)):
                notes.append(change_note("superseded", amendments, words, chinese, mark=f"[{number}]"))
    asks_original = WORDS["asks_original"].search(fold(answer.question))
    status = "needs_review" if notes and answer.status == "answered" and not asks_original else answer.status
    parts = tuple(marked(part, amendments, chinese) for part in answer.parts)
    return replace(answer, status=status, citations=tuple(citations), notes=(*answer.notes, *notes), parts=parts)


def _changes_to(citation: Citation, amendments: Amendments) -> list[Words]:
    words = Words(citation.parse_id, citation.start, citation.end)
    document = amendments.document(words)
    spans = citation.value_spans or (words.span,)
    found = (current for span in spans for current in amendments.current(document, span))
    changes = [current.change for current in found if current.alters and not current.change.words.shared(words)]
    changes += (own.by for own in amendments.withdrawn if own.change.words.shared(words))
    return [change.words for change in changes]


def change_note(code: str, amendments: Amendments, words: Words, chinese: bool, **values: object) -> Note:
    document = amendments.document(words)
    message = _say(code, chinese, document=document.ref.name, quote=_short(amendments.printed(words)), **values)
    return Note(code, message, document.cite(*words.span).page)


def _say(message: str, chinese: bool, **values: object) -> str:
    return str(WORDS.tables["messages"][message][chinese].format(**values))


def _short(words: str) -> str:
    words = one_line(words)
    return words[:_LONGEST_QUOTE] + "…" * (len(words) > _LONGEST_QUOTE)
