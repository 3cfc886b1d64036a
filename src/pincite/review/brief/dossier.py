"""The documents of one brief, and their words as the amendments leave them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from pincite.facts.amendments.changes import Change, Words
from pincite.facts.amendments.current import Amendments, Current
from pincite.language.folding import has_han, is_chinese
from pincite.language.sentences import split_sentences
from pincite.model.answer import Citation
from pincite.model.brief import BriefItem, ItemKind
from pincite.model.document import Note, Span
from pincite.review.brief.lines import Line, lines_of, shown, size
from pincite.review.brief.words import TABLES, pattern
from pincite.shards.document import OpenDocument

_LONGEST_QUOTE = 500  # Chinese characters; a longer passage is cited in pieces
_LONGEST_IN_NOTE = 200
_PULSE_LINES = 200
_COVER = 1500
_LEAST_BIDDERS = 8
_MOST_STRAY = 3  # Chinese characters


@dataclass(frozen=True)
class Wording:
    """Some words as they now stand. `citations` has the amendments' first."""

    text: str
    citations: tuple[Citation, ...]
    changes: tuple[Current, ...] = ()
    deleted: bool = False


class Dossier:
    """`pulse` raises if the work was cancelled. Finders leave what concerns the whole brief in `notes`."""

    def __init__(self, documents: Sequence[OpenDocument], pulse: Callable[[], None] = lambda: None) -> None:
        self.documents, self.pulse, self.notes = documents, pulse, list[Note]()
        self.amendments = Amendments(documents)
        self.bases = [own for own in documents if not self.amendments.amends(own)] or list(documents)
        self.chinese = is_chinese(self.bases[0].parse.text)
        self._lines: dict[OpenDocument, list[Line]] = {}

    def lines(self, documents: Sequence[OpenDocument] | None = None) -> Iterator[Line]:
        """By default, of the documents that are not amendments."""
        for document in self.bases if documents is None else documents:
            if document not in self._lines:
                self._lines[document] = lines_of(document)
            for count, line in enumerate(self._lines[document]):
                if count % _PULSE_LINES == 0:
                    self.pulse()
                yield line

    @cached_property
    def is_tender(self) -> bool:
        """A contract may recite the tender that it came from, and does not go on speaking to bidders."""
        live = next((line.live for line in self.lines()), "")
        bidders = len(pattern("to_bidders").findall(live))
        title = pattern("title_of_tender_or_contract").search(live, 0, _COVER)
        return bool(title and title[1] and bidders) or bidders >= max(_LEAST_BIDDERS, size(live) / 2000)

    def say(self, message: str, **values: object) -> str:
        return str(TABLES["messages"][message][self.chinese].format(**values))

    def note(self, code: str, page: int | None = None, **values: object) -> Note:
        return Note(code, self.say(code, **values), page)

    def change_note(self, code: str, change: Change) -> Note:
        document, quote = self.amendments.document(change.words), shown(self.amendments.printed(change.words))
        quote = quote[:_LONGEST_IN_NOTE] + "…" * (len(quote) > _LONGEST_IN_NOTE)
        return self.note(code, document.cite(*change.words.span).page, document=document.ref.name, quote=quote)

    def item(self, kind: ItemKind, line: Line, span: Span | None = None) -> BriefItem | None:
        """The item that some words of a line are. One that an amendment deleted leaves only a note."""
        wording = self.wording(line.document, span or line.span)
        if wording.deleted:
            self.notes.append(self.change_note("item_deleted", wording.changes[0].change))
            return None
        label = pattern("idle_cells").sub("", wording.text)
        notes = tuple(dict.fromkeys(self.change_note("amended", own.change) for own in wording.changes))
        return BriefItem(kind=kind, label=label, citations=wording.citations, group=line.group, notes=notes)

    def wording(self, document: OpenDocument, span: Span) -> Wording:
        text, citations = document.parse.text, cite(document, span)
        changes = self.changes_to(document, span)
        parts, position = list[str](), span[0]
        for current in sorted(changes, key=lambda own: own.replaced[-1].start):
            old = current.replaced[-1]
            if old.start >= position or not parts:
                parts += [text[position : old.start], self.amendments.printed(current.words) if current.words else ""]
                position = max(position, old.end)
        current_text = shown(left := "".join([*parts, text[position : span[1]]]))
        if not changes:
            return Wording(current_text, citations)
        new = dict.fromkeys(citation for current in changes for citation in self.cite_change(current))
        old_words = (replace(own, superseded=True) for own in citations)
        deleted = any(own.words is None for own in changes) and _is_emptied(text[slice(*span)], left)
        return Wording(current_text, (*new, *old_words), tuple(changes), deleted)

    def changes_to(self, document: OpenDocument, span: Span) -> list[Current]:
        """Those that alter the words, latest first."""
        words, found = Words.of(document, span), self.amendments.current(document, span) if self.amendments else []
        return [own for own in found if own.alters and not own.change.words.shared(words)]

    def cite_change(self, current: Current) -> tuple[Citation, ...]:
        change = current.change
        value = current.words.span if current.words and current.is_value else None
        return cite(self.amendments.document(change.words), change.words.span, value)


def _is_emptied(before: str, after: str) -> bool:
    """Of a row, its longest cell counts. A stray word or two that a deletion leaves of a sentence say nothing."""
    cells, left = before.split("\t"), after.split("\t")
    if len(cells) == len(left):
        before, after = max(zip(cells, left, strict=True), key=lambda own: len(own[0]))
    was, stays = (size("".join(filter(str.isalpha, own))) for own in (before, after))
    return not any(map(str.isalpha, after)) or stays <= min(_MOST_STRAY, was / 4)


def cite(document: OpenDocument, span: Span, value: Span | None = None) -> tuple[Citation, ...]:
    text = document.parse.text
    longest = _LONGEST_QUOTE * (1 if has_han(text[slice(*span)]) else 3)
    pieces = [span]
    if span[1] - span[0] > longest:
        pieces = []
        for start, end in split_sentences(text, *span, longest):
            if pieces and end - pieces[-1][0] <= longest:
                start = pieces.pop()[0]
            pieces.append((start, end))
    return tuple(
        document.cite(start, end, (value,) if value and start <= value[0] and value[1] <= end else ())
        for start, end in pieces
    )
