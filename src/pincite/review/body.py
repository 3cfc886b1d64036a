"""The documents that are checked as one, with what several finders need of them."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from pincite.answer.verdicts import quote_span
from pincite.backends.reader.model import ReaderModel
from pincite.facts.cross_references import references_in, title_before
from pincite.facts.extraction import Fact, facts_of
from pincite.facts.key_items import Statement, key_statements
from pincite.language.folding import fold, is_chinese
from pincite.language.labels import Label
from pincite.language.word_file import WordFile
from pincite.model.answer import Citation, Finding, FindingKind
from pincite.model.document import Note, Span
from pincite.review.directory import Directory
from pincite.shards.document import OpenDocument
from pincite.shards.sentence import Sentence

if TYPE_CHECKING:
    from pincite.answer.readers.language_model.weighing import Referee

WORDS = WordFile("check.toml")
MOST_CITED = 6
_PULSE_SENTENCES = 50
_QUOTED_AROUND = 200
_IN_A_WORD = re.compile("[A-Za-z]{2}")


@dataclass(frozen=True)
class Mention:
    """A label in running text."""

    document: OpenDocument
    sentence: Sentence
    label: Label

    @property
    def span(self) -> Span:
        return self.sentence.start + self.label.start, self.sentence.start + self.label.end

    @property
    def opens_line(self) -> bool:
        start = self.span[0]
        before = self.document.parse.text[max(0, start - 8) : start].rstrip(" ★▲*#")
        return not before or before[-1] == "\n"


class Body:
    """`pulse` raises if the check was cancelled. The iterators here call it, and so must any other long loop."""

    def __init__(
        self,
        documents: Sequence[OpenDocument],
        pulse: Callable[[], None],
        model: Callable[[], ReaderModel | None] = lambda: None,
        referee: "Referee | None" = None,
    ) -> None:
        self.documents, self.pulse, self.model, self.referee = documents, pulse, model, referee
        self.chinese = is_chinese(documents[0].parse.text)
        self._folded: dict[OpenDocument, str] = {}

    def each(self) -> Iterator[OpenDocument]:
        for document in self.documents:
            self.pulse()
            yield document

    def sentences(self, document: OpenDocument) -> Iterator[Sentence]:
        """Without the options that are not ticked."""
        for count, sentence in enumerate(document.sentences()):
            if count % _PULSE_SENTENCES == 0:
                self.pulse()
            if not sentence.unticked:
                yield sentence

    def folded(self, document: OpenDocument) -> str:
        if document not in self._folded:
            self._folded[document] = fold(document.parse.text)
        return self._folded[document]

    @cached_property
    def facts(self) -> list[Fact]:
        return [fact for document in self.documents for fact in facts_of(document, self.sentences(document))]

    @cached_property
    def key_statements(self) -> list[Statement]:
        return [each for document in self.documents for each in key_statements(document, self.sentences(document))]

    @cached_property
    def directory(self) -> Directory:
        return Directory((document, self.folded(document)) for document in self.each())

    @cached_property
    def mentions(self) -> list[Mention]:
        """The references that the documents make to their own parts."""
        found = []
        for document in self.documents:
            tree, outside = document.tree, set[tuple[str, str]]()
            own = []
            for sentence in self.sentences(document):
                for label, is_own in references_in(sentence.folded):
                    book = title_before(sentence.folded, label)
                    if is_own and (book is None or self.directory.has_title(book)):
                        own += [] if tree.is_heading(sentence.section) else [Mention(document, sentence, label)]
                    elif label.style.isascii() and "." not in label.number and label.kind != "attachment":
                        outside.add((label.style, label.number))
            # After "Section 16 of the Exchange Act", a plain "Section 16" may be the same one.
            found += [m for m in own if (m.label.style, m.label.number) not in outside]
        return found

    def say(self, message: str, **values: object) -> str:
        return str(WORDS.tables["messages"][message][self.chinese].format(**values))

    def note(self, code: str, **values: object) -> Note:
        return Note(code, self.say(code, **values))

    def finding(self, kind: FindingKind, message: str, citations: Iterable[Citation], **values: object) -> Finding:
        return Finding(kind=kind, message=self.say(message, **values), citations=tuple(citations))


def printed(document: OpenDocument, span: Span) -> str:
    return " ".join(document.parse.text[slice(*span)].split())


def cite_words(document: OpenDocument, span: Span, side: int | None = None) -> Citation:
    """The sentence around a span, or the near part of a long one."""
    around = list(document.sentences(*span))
    start = min(span[0], max(span[0] - _QUOTED_AROUND, around[0].start if around else span[0]))
    end = max(span[1], min(span[1] + _QUOTED_AROUND, around[-1].end if around else span[1]))
    text = document.parse.text
    while start > 0 and _IN_A_WORD.match(text, start - 1):
        start -= 1
    while _IN_A_WORD.match(text, end - 1):
        end += 1
    return document.cite(start, end, (span,), side)


def cite_facts(facts: Sequence[Fact], sides: bool = False) -> list[Citation]:
    return [
        fact.document.cite(*quote_span(fact), (fact.span,), number if sides else None)
        for number, fact in enumerate(facts, 1)
    ]


def listed(names: Sequence[str], most: int = 30) -> str:
    return ", ".join(names[:most]) + ", …" * (len(names) > most)
