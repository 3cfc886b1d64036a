"""A document as the store lists it."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from pincite.model.errors import ErrorInfo

DocumentStatus = Literal["reading", "ready", "failed"]


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredDocument:
    """A line in the list of documents."""

    document_id: str
    name: str
    status: DocumentStatus
    parse_id: str | None
    job_id: str | None  # the job that reads it, if it was uploaded
    error: ErrorInfo | None
    size: int  # bytes
    created_at: datetime
