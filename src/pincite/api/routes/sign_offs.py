"""Confirming, correcting and dismissing the entries of results."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from typing import IO, Annotated

from fastapi import APIRouter, Path, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, ConfigDict, Field

from pincite.api import schemas
from pincite.api.problems import documented
from pincite.api.service import JsonReply, TheCaller, TheService
from pincite.model.answer import Decision, SignOff
from pincite.model.job import EntryKind, NamedDocument
from pincite.pipeline.signing import decisions
from pincite.store.rows import documents, sign_offs

router = APIRouter(prefix="/v1", tags=["sign-offs"], responses=documented(401, 404, 422, 429, 503))
_Entry = Annotated[str, Path(description="4: a finding or a brief's item. 2-4: a grid's or a review's row 2, entry 4.")]


class SignOffBody(BaseModel):
    model_config = ConfigDict(extra="forbid")

    decision: Decision
    value: str = Field("", max_length=2000, description="Of a correction. Of a review's result, its outcome.")
    spans: list[decisions.Selection] = Field([], max_length=50, description="The words that prove a correction.")
    note: str = Field("", max_length=4000)
    by: str = Field("", max_length=200, description="The person's name. Default: the key's label.")


@dataclass(frozen=True, slots=True)
class SignedEntry:
    kind: EntryKind
    documents: list[NamedDocument]
    job_id: str | None  # where it was signed off; null once that job has expired
    entry: str
    sign_off: SignOff


@dataclass(frozen=True, slots=True)
class SignOffPage:
    sign_offs: list[SignedEntry]
    next: str | None


class ZipReply(StreamingResponse):
    media_type = "application/zip"


@router.put("/jobs/{job_id}/sign-offs/{entry}", response_model=SignOff)
async def sign_off_entry(
    service: TheService, caller: TheCaller, job_id: str, entry: _Entry, body: SignOffBody
) -> Response:
    """From now on it is that entry's `sign_off`, in every job that finds the same entry."""

    def sign() -> SignOff:
        return decisions.sign_off(
            service.pipeline,
            caller,
            service.job(caller, job_id),
            entry,
            decision=body.decision,
            value=body.value,
            selections=body.spans,
            note=body.note,
            by=body.by,
        )

    return JsonReply(await service.slowly(sign))


@router.delete("/jobs/{job_id}/sign-offs/{entry}", status_code=204)
def withdraw_sign_off(service: TheService, caller: TheCaller, job_id: str, entry: _Entry) -> Response:
    """The entry is open again, in every job."""
    decisions.withdraw(service.pipeline, caller, service.job(caller, job_id), entry)
    return Response(status_code=204)


@router.get("/sign-offs", response_model=SignOffPage)
def list_sign_offs(
    service: TheService,
    caller: TheCaller,
    limit: schemas.Limit = 50,
    after: schemas.After = None,
    document_id: str | None = None,
) -> Response:
    """Newest first, including those whose jobs have expired."""
    with service.database.read() as connection:
        rows = sign_offs.newest_first(connection, caller.tenant, document_id, limit + 1, schemas.cursor_of(after))
        found = documents.find(connection, caller.tenant, {each for row in rows for each in row.document_ids})
    named = {each.id: NamedDocument(each.id, each.source.name) for each in found.values()}
    entries = [
        SignedEntry(
            row.kind, [named[each] for each in row.document_ids if each in named], row.job_id, row.address, row.sign_off
        )
        for row in rows[:limit]
    ]
    if entries:
        service.note_reading(caller, "sign_off.read", *named)
    return JsonReply(SignOffPage(entries, schemas.next_cursor(rows, limit)))


@router.get("/sign-offs.zip", response_class=ZipReply, status_code=200)
async def export_sign_offs(service: TheService, caller: TheCaller, document_id: str | None = None) -> Response:
    """The confirmed and corrected cells of all grids, with their documents, as a set for `pincite eval`."""

    def write() -> IO[bytes]:
        from pincite.evaluation.signed_set import write_signed_set

        with ExitStack() as on_failure:
            file = on_failure.enter_context(tempfile.TemporaryFile())
            used = write_signed_set(service.pipeline, caller.tenant, document_id, file)
            service.note_reading(caller, "sign_off.export", *used)
            on_failure.pop_all()  # the reply closes it
        return file

    headers = {"content-disposition": 'attachment; filename="question-set.zip"'}
    return ZipReply(_chunks(await service.slowly(write)), headers=headers)


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while chunk := file.read(1 << 20):
            yield chunk
