"""What an amendment says, and what that does to the documents before it."""

from dataclasses import dataclass
from typing import Literal

from pincite.language.word_file import WordFile
from pincite.model.document import Span
from pincite.shards.document import OpenDocument

WORDS = WordFile("amendments.toml")
Kind = Literal["replace", "delete", "insert"]


@dataclass(frozen=True, slots=True)
class Words:
    """A span of one parse. It names no open document, so it may outlive a request."""

    parse_id: str
    start: int
    end: int

    @classmethod
    def of(cls, document: OpenDocument, span: Span) -> "Words":
        return cls(document.ref.parse_id, *span)

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def size(self) -> int:
        return self.end - self.start

    def shared(self, other: "Words") -> int:
        """How many characters the two have in common."""
        return max(0, min(self.end, other.end) - max(self.start, other.start)) * (self.parse_id == other.parse_id)


@dataclass(frozen=True)
class Instruction:
    """One change as it is worded. The spans are the amendment's."""

    kind: Kind
    span: Span
    new: Span | None
    old: Span | None  # where it quotes the old words
    about: tuple[Span, ...]  # what says where and what it changes: lead-ins and a bidder's question, then its own words
    implied: bool = False  # it only states a value, and is a change if an earlier document states another


@dataclass(frozen=True)
class Edit:
    old: Words
    new: Words | None  # None where the words are deleted
    is_value: bool = False  # one value for another, as against whole words
    alters: bool = True  # False for a value that the new words repeat


@dataclass(frozen=True)
class Change:
    kind: Kind
    words: Words
    new: Words | None
    quoted: Words | None
    edits: tuple[Edit, ...]  # of earlier documents, and of its own quotation of them
    places: tuple[Words, ...]  # the clauses that it names
    is_local: bool  # it means those clauses only, and not their item wherever that stands
    values: tuple[Words, ...]  # the new ones
    implied: bool = False  # it has no verb of change

    @property
    def placed(self) -> bool:
        if self.kind == "insert":
            return bool(self.places)
        return any(edit.old.parse_id != self.words.parse_id for edit in self.edits)
