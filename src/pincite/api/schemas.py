"""Bodies and parameters of the API. Results are the model's own dataclasses."""

import base64
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal, Protocol, Self

import msgspec
from fastapi import Header, Query
from pydantic import BaseModel, ConfigDict, Field, model_validator

from pincite.model.document import Box, Page, Span
from pincite.model.errors import InputError
from pincite.model.job import Job, JobRequest
from pincite.model.shard import Tier
from pincite.model.stored import StoredDocument
from pincite.store.rows.documents import Cursor

MAX_DOCUMENTS = 1000
MAX_CHECKLIST = 500
_SPAN = r"^[0-9]{1,10}-[0-9]{1,10}$"
_ONE, _TWO = "doc_5b1e0c7a9d3f48e2a6c41f07", "doc_c83d2f9e61a04b75b0e9d412"

_Id = Annotated[str, Field(min_length=1, max_length=200)]
Limit = Annotated[int, Query(ge=1, le=500, description="Most entries in this page.")]
After = Annotated[str | None, Query(max_length=200, description="`next` of the page before.")]
ParseId = Annotated[str | None, Query(max_length=200, description="A citation's parse. Default: the newest.")]
InCollection = Annotated[str | None, Query(description="Only the documents of this collection.")]
SpanText = Annotated[str, Query(pattern=_SPAN, description="START-END, in code points.", examples=["31002-31031"])]
Highlight = Annotated[str | None, Query(pattern=_SPAN, description="The span to mark, as START-END.")]
IdempotencyKey = Annotated[
    str | None,
    Header(
        min_length=1, max_length=255, description="For 24 hours, the same request with this key gives the same job."
    ),
]


class NameBody(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str


class _JobBody(BaseModel):
    model_config = ConfigDict(extra="forbid")

    document_ids: list[_Id] = Field([], min_length=1, max_length=MAX_DOCUMENTS, description="May still be being read.")
    collection: str | None = Field(None, description="In place of `document_ids`.")
    webhook_url: str | None = Field(None, max_length=2000, description="Called when the job ends.")

    @model_validator(mode="after")
    def _names_its_documents(self) -> Self:
        if bool(self.document_ids) == (self.collection is not None):
            raise ValueError("give either document_ids or collection")
        return self

    def __repr_args__(self) -> list[tuple[str | None, object]]:
        # An idempotency key is bound to the repr, and must still match a request made before these fields existed.
        later = (("skip_unreadable", False), ("collection", None))
        return [pair for pair in super().__repr_args__() if pair not in later]

    def request(self) -> JobRequest:
        return msgspec.convert(self.model_dump(), JobRequest)


class _TogetherBody(_JobBody):
    """A job that reads its documents together, so that one bad file would fail it."""

    skip_unreadable: bool = Field(False, description="Go on past a document that could not be read, with a note.")


class AskBody(_TogetherBody):
    type: Literal["ask"]
    question: str
    conversation_id: _Id | None = Field(None, description="Any name. Its questions run in order and may follow on.")


class CheckBody(_TogetherBody):
    type: Literal["check"]


class BriefBody(_TogetherBody):
    type: Literal["brief"]


class CompareBody(_JobBody):
    type: Literal["compare"]
    base_id: _Id


class GridBody(_JobBody):
    type: Literal["grid"]
    questions: list[str] = Field(min_length=1, max_length=MAX_CHECKLIST)
    base_id: _Id | None = Field(None, description="The contract that others depart from. It gets a row too.")


class ReviewBody(_JobBody):
    type: Literal["review"]
    requirement_ids: list[_Id] = Field(
        min_length=1, max_length=MAX_DOCUMENTS, description="A playbook, or a tender and its addenda."
    )


JobBody = AskBody | CheckBody | BriefBody | CompareBody | GridBody | ReviewBody
JOB_EXAMPLES = {
    "ask": {"type": "ask", "question": "履约保证金是多少？", "document_ids": [_ONE], "conversation_id": "bid-review"},
    "check": {"type": "check", "document_ids": [_ONE, _TWO]},
    "brief": {"type": "brief", "document_ids": [_ONE]},
    "compare": {"type": "compare", "base_id": _ONE, "document_ids": [_TWO]},
    "grid": {"type": "grid", "questions": ["Which law governs?"], "document_ids": [_TWO], "base_id": _ONE},
    "review": {"type": "review", "requirement_ids": [_ONE], "document_ids": [_TWO]},
}


@dataclass(frozen=True, slots=True)
class JobPage:
    jobs: list[Job]
    next: str | None


@dataclass(frozen=True, slots=True)
class DocumentPage:
    documents: list[StoredDocument]
    next: str | None


@dataclass(frozen=True, slots=True)
class Boxes:
    boxes: tuple[Box, ...]


@dataclass(frozen=True, slots=True)
class Pages:
    pages: tuple[Page, ...]


@dataclass(frozen=True, slots=True)
class ShardEntry:
    shard_id: str
    tier: Tier
    start: int
    end: int
    tokens: int


@dataclass(frozen=True, slots=True)
class Shards:
    shards: list[ShardEntry]


@dataclass(frozen=True, slots=True)
class Health:
    status: Literal["ok", "unavailable"]
    checks: dict[str, bool]


class _Listed(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def created_at(self) -> float: ...


def span_of(text: str) -> Span:
    start, end = text.split("-")
    return int(start), int(end)


def cursor_of(text: str | None) -> Cursor | None:
    if not text:
        return None
    try:
        seconds, row_id = base64.urlsafe_b64decode(text + "==").decode("ascii").split(" ")
        if math.isfinite(float(seconds)) and row_id.isidentifier():
            return float(seconds), row_id
    except ValueError:
        pass
    raise InputError("bad_cursor", "`after` is not valid.", "Pass `next` of the page before, unchanged.")


def next_cursor(rows: Sequence[_Listed], limit: int) -> str | None:
    """`rows` holds one more than the page, if there is one."""
    if len(rows) <= limit:
        return None
    last = rows[limit - 1]
    return base64.urlsafe_b64encode(f"{last.created_at!r} {last.id}".encode()).decode().rstrip("=")
