"""What the router hands on: the question as understood, and what was found for it."""

from dataclasses import dataclass, field
from typing import Literal

from pincite.language.glossary import Topic
from pincite.language.quantities import Quantity
from pincite.model.constraints import Constraints, ValueKind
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
    """What to look for. `own` are the question's terms; `weights` add synonyms and its topics' words."""

    text: str
    own: dict[str, float]
    weights: dict[str, float]
    stand_ins: dict[str, frozenset[str]]  # an own term, and the terms of synonyms that may take its place
    topics: tuple[Topic, ...] = ()
    wanted: ValueKind | None = None
    counted: str | None = None  # the measure word of 几台 or 多少份
    defined: str | None = None  # the term whose definition is asked for
    values: tuple[Quantity, ...] = ()
    names: tuple[tuple[str, ...], ...] = ()  # terms of art in the question, each with its synonyms


@dataclass(frozen=True)
class Query:
    question: str
    chinese: bool
    constraints: Constraints
    search: Search
    documents: tuple[OpenDocument, ...]
    places: tuple[NamedPlace, ...] = ()
    sought: str | None = None  # a value from an earlier turn, to be found again


@dataclass(frozen=True)
class Evidence:
    document: OpenDocument
    sentence: Sentence
    score: float = 0.0
    coverage: float = 0.0  # how much of the question it speaks of, with its headings
    sign: float = 0.0  # how surely it is a clause of the kind asked for
    on_item: bool = True  # it, or what leads up to it, uses the question's term of art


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


Outcome = Literal["found", "doubtful", "absent", "missing_place", "blank", "dangling"]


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
    hits: list[Hit]
    trails: list[Trail] = field(default_factory=list)  # one, or one for each document if the question lists them
    sides: list[Side] = field(default_factory=list)
