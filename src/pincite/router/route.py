"""What the router hands on: the question as understood, and what was found for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from pincite.language.everyday import Meaning
from pincite.language.quantities import Quantity
from pincite.language.topics import Topic
from pincite.model.constraints import Constraints, Form, Operation, ValueKind
from pincite.model.document import Span
from pincite.shards.document import OpenDocument
from pincite.shards.sentence import Sentence


@dataclass(frozen=True)
class Target:
    """A stretch of one document that an address leads to."""

    document: OpenDocument
    start: int
    end: int
    section: int  # -1 for a whole attachment file

    def holds(self, document: OpenDocument, offset: int) -> bool:
        return document is self.document and self.start <= offset < self.end


@dataclass(frozen=True)
class NamedPlace:
    label: str
    span: Span  # in the text that named it
    targets: tuple[Target, ...]
    numbered: bool  # 第三章 must exist; 须知 is only a way of speaking
    nearest: tuple[Target, ...] = ()

    @property
    def ambiguous(self) -> bool:
        return self.numbered and len(self.targets) > 1


@dataclass(frozen=True)
class Search:
    """What to look for."""

    text: str
    own: tuple[str, ...]  # the question's terms
    related: tuple[str, ...]  # those of its synonyms, and of what earlier turns add
    stand_ins: dict[str, frozenset[str]]  # an own term, and the terms of synonyms that may take its place
    learned: Mapping[str, float] = field(default_factory=dict)  # terms that the reader's model expects in the answer
    wanted: ValueKind | None = None
    counted: str | None = None  # the measure word of 几台 or 多少份
    defined: str | None = None  # the term whose definition is asked for
    values: tuple[Quantity, ...] = ()
    names: tuple[tuple[str, ...], ...] = ()  # terms of art in the question, each with its synonyms
    topics: tuple[Topic, ...] = ()
    meanings: tuple[Meaning, ...] = ()
    types: Mapping[str, float] = field(default_factory=dict)  # of clause, with the chance that each is asked for


@dataclass(frozen=True)
class Query:
    question: str
    chinese: bool
    constraints: Constraints
    search: Search
    documents: tuple[OpenDocument, ...]
    places: tuple[NamedPlace, ...] = ()
    sought: str | None = None  # a value from an earlier turn, to be found again
    asked: str = ""  # what a reader is asked: typos mended, places left out, earlier turns filled in
    forms: Mapping[Form, float] = field(default_factory=dict)  # the chance that it wants each form of answer
    operations: Mapping[Operation, float] = field(default_factory=dict)  # and of each operation, were it a calculation

    @property
    def within(self) -> list[Target]:
        """The numbered places that it names. The answer must stand in one of them."""
        targets = (target for place in self.places if place.numbered for target in place.targets)
        return [target for target in targets if target.document in self.documents]

    @property
    def form(self) -> Form:
        return max(self.forms, key=self.forms.__getitem__, default="text")


@dataclass(frozen=True)
class Evidence:
    document: OpenDocument
    sentence: Sentence
    score: float = 0.0  # a logit: only differences within one search mean anything
    signals: Mapping[str, float] = field(default_factory=dict, compare=False)  # what the score was made from
    via: tuple["Evidence", ...] = field(default=(), compare=False)  # the pointers that led to it

    @property
    def coverage(self) -> float:
        """How much of the question it speaks of, with its headings."""
        return max(self.signals.get("coverage", 0.0), 0.8 * self.signals.get("nearby", 0.0))

    @property
    def on_item(self) -> bool:
        """Does it, or what leads up to it, use the question's term of art?"""
        return not self.signals.get("other_item")


@dataclass(frozen=True)
class Hit:
    """A ranked passage."""

    document: OpenDocument
    passage: int
    score: float
    evidence: tuple[Evidence, ...] = ()


@dataclass(frozen=True)
class Side:
    """One of the places that a question compares, with its best passages."""

    targets: tuple[Target, ...]
    hits: list[Hit]

    @property
    def size(self) -> int:
        return sum(target.end - target.start for target in self.targets)

    def within(self, document: OpenDocument) -> "Side":
        hits = [hit for hit in self.hits if hit.document is document]
        return Side(tuple(target for target in self.targets if target.document is document), hits)


Outcome = Literal["found", "absent", "missing_place", "blank", "dangling"]


@dataclass(frozen=True)
class Trail:
    """The sentences that answer, best first, and the pointers that led to them."""

    outcome: Outcome
    evidence: tuple[Evidence, ...] = ()
    hops: tuple[Evidence, ...] = ()
    dead_end: str = ""  # the address that a dangling pointer names


@dataclass(frozen=True)
class Route:
    query: Query
    hits: list[Hit]  # all that is shown, best first
    candidates: list[Hit] = field(default_factory=list)  # those that may answer: inside a named place, if there is one
    settled: Trail | None = None  # what a look-up has decided, so that there is nothing to read
    sides: list[Side] = field(default_factory=list)
    named: list[Hit] = field(default_factory=list)  # rows of the statements that it needs, shown after the best hit


def interleaved(lists: Sequence[Sequence[Hit]]) -> list[Hit]:
    """One of each list in turn, each passage once, with scores that never rise."""
    merged: dict[tuple[int, int], Hit] = {}
    ceiling = float("inf")
    for position in range(max(map(len, lists), default=0)):
        for hit in (hits[position] for hits in lists if position < len(hits)):
            if (id(hit.document), hit.passage) not in merged:
                ceiling = min(ceiling, hit.score)
                merged[id(hit.document), hit.passage] = hit if hit.score == ceiling else replace(hit, score=ceiling)
    return list(merged.values())
