"""Results of work on batches: clause-by-clause comparisons and review grids."""

from dataclasses import dataclass
from typing import Literal

from pincite.model.answer import Answer, Citation
from pincite.model.document import Note, Span
from pincite.model.errors import ErrorInfo

ChangeKind = Literal["modified", "added", "removed", "moved", "renumbered", "split", "merged"]
Nature = Literal["substantive", "wording", "numbering"]
NATURES: tuple[Nature, ...] = ("substantive", "wording", "numbering")  # gravest first
RowStatus = Literal["succeeded", "failed", "cancelled", "pending"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Edit:
    """Spans are of each document's text; an insertion has an empty `old_span` at its place."""

    old: str
    new: str
    old_span: Span
    new_span: Span
    nature: Nature = "substantive"


@dataclass(frozen=True, slots=True, kw_only=True)
class QuantityChange:
    before: str | None
    after: str | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Change:
    kind: ChangeKind
    nature: Nature
    old: Citation | None
    new: Citation | None
    edits: tuple[Edit, ...] = ()
    quantities: tuple[QuantityChange, ...] = ()
    old_position: int | None = None  # where an added or moved clause would stand in the base's text
    summary: str | None = None  # written by the language model, when one is set
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class ComparedDocument:
    document: str
    document_id: str | None
    status: RowStatus = "succeeded"
    error: ErrorInfo | None = None
    base_parse_id: str | None = None
    changes: tuple[Change, ...] = ()
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Comparison:
    base: str
    base_id: str
    comparisons: tuple[ComparedDocument, ...]
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class GridRow:
    document: str
    document_id: str | None
    status: RowStatus = "succeeded"
    error: ErrorInfo | None = None
    answers: tuple[Answer, ...] = ()
    departures: tuple[int, ...] = ()  # indexes of the questions whose answer departs from the base contract's


@dataclass(frozen=True, slots=True, kw_only=True)
class Grid:
    questions: tuple[str, ...]
    rows: tuple[GridRow, ...]
    base_id: str | None = None
    notes: tuple[Note, ...] = ()
