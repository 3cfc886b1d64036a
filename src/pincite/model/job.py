"""Work that the service has accepted."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from pincite.model.answer import Answer, Check
from pincite.model.brief import Brief
from pincite.model.comparison import Comparison, Grid
from pincite.model.document import DocumentInfo, Note
from pincite.model.errors import ErrorInfo
from pincite.model.progress import Progress
from pincite.model.review import Review
from pincite.model.stored import StoredDocument

JobType = Literal["upload", "ask", "check", "compare", "grid", "brief", "review"]
JobStatus = Literal["queued", "running", "succeeded", "failed", "cancelled"]
EntryKind = Literal["cell", "item", "result", "finding"]  # what can be signed off: of a grid, brief, review or check
JobResult = Answer | Check | Comparison | Grid | Brief | Review | DocumentInfo

BATCH_TYPES: tuple[JobType, ...] = ("compare", "grid", "review")  # each document is a job of its own
OPEN_STATUSES: tuple[JobStatus, ...] = ("queued", "running")
RESULT_TYPES: dict[str, type[JobResult]] = {
    "upload": DocumentInfo,
    "ask": Answer,
    "check": Check,
    "compare": Comparison,
    "grid": Grid,
    "brief": Brief,
    "review": Review,
}


@dataclass(frozen=True, slots=True, kw_only=True)
class JobRequest:
    """What was asked for. Each type of job uses some of the fields."""

    document_ids: tuple[str, ...] = ()
    question: str | None = None
    conversation_id: str | None = None
    base_id: str | None = None
    questions: tuple[str, ...] = ()
    reparse: bool = False
    redo_ocr: bool = False
    skip_unreadable: bool = False
    requirement_ids: tuple[str, ...] = ()
    collection: str | None = None  # `document_ids` are then its documents; for a question, those that it waits for
    left_out: tuple[Note, ...] = ()  # members of an uploaded archive or e-mail that became no document

    @property
    def used_ids(self) -> list[str]:
        """Every document that it names."""
        return [*self.document_ids, *filter(None, [self.base_id]), *self.requirement_ids]


@dataclass(frozen=True, slots=True, kw_only=True)
class Job:
    """A batch has a `result` from the start, with its unfinished rows `pending`. Lists leave results out."""

    id: str
    type: JobType
    status: JobStatus
    document_id: str | None
    progress: Progress
    result: JobResult | None
    error: ErrorInfo | None
    request: JobRequest
    created_at: datetime
    finished_at: datetime | None
    name: str | None = None  # given by a user
    documents: tuple[StoredDocument, ...] = ()  # of an upload: all that an archive or an e-mail stands for

    @property
    def ended(self) -> bool:
        return self.status not in OPEN_STATUSES


@dataclass(frozen=True, slots=True)
class NamedDocument:
    document_id: str
    name: str
