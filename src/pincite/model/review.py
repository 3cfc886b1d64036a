"""Documents held against the requirements of a tender or the rules of a playbook."""

from dataclasses import dataclass
from typing import Literal

from pincite.model.answer import Citation, SignOff
from pincite.model.comparison import RowStatus
from pincite.model.document import Note
from pincite.model.errors import ErrorInfo

ReviewOutcome = Literal["met", "deviates", "missing", "needs_review"]
REVIEW_OUTCOMES: tuple[ReviewOutcome, ...] = ("deviates", "missing", "needs_review", "met")  # gravest first


@dataclass(frozen=True, slots=True, kw_only=True)
class ReviewResult:
    """`requirement` cites the tender or the playbook, and `citations` the reviewed document."""

    requirement: Citation
    mandatory: bool
    outcome: ReviewOutcome
    reason: str
    citations: tuple[Citation, ...] = ()
    label: str = ""  # the requirement as it was judged: as amended, and without its number
    number: int = 0  # of the requirement, from 1, in the order of the tender or playbook; the same in every row
    sign_off: SignOff | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class ReviewRow:
    """`results` are gravest first: mandatory requirements that deviate or are missing lead."""

    document: str
    document_id: str | None
    status: RowStatus = "succeeded"
    error: ErrorInfo | None = None
    results: tuple[ReviewResult, ...] = ()
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Review:
    requirements: tuple[str, ...]  # the names of the playbook, or of the tender and its addenda
    requirement_ids: tuple[str, ...]
    rows: tuple[ReviewRow, ...]
    notes: tuple[Note, ...] = ()
