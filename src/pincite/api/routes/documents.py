"""Uploading, listing, reading and deleting documents."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from starlette.concurrency import run_in_threadpool

from pincite.api import schemas
from pincite.api.accepting import accepted, attempt_of
from pincite.api.problems import documented
from pincite.api.service import JsonReply, Service, TheCaller, TheService
from pincite.api.uploads import Upload, receiving
from pincite.docparser.source import source_of
from pincite.model.document import Document
from pincite.model.errors import UnavailableError
from pincite.model.job import Job
from pincite.model.stored import StoredDocument
from pincite.pipeline.containers import CONTAINER_SUFFIXES
from pincite.pipeline.operations import collections as changes
from pincite.pipeline.packs import pack_of
from pincite.store.rows import collections, documents, idempotency
from pincite.store.rows.keys import Caller
from pincite.store.values import checked_collection
from pincite.workers.intake import Submission

router = APIRouter(prefix="/v1/documents", tags=["documents"], responses=documented(401, 404, 409, 422, 429, 503))
_REDO_OCR = "Read scans again instead of trusting their hidden text layer."
_FORM = {
    "type": "object",
    "required": ["file"],
    "properties": {
        "file": {
            "type": "array",
            "items": {"type": "string", "format": "binary"},
            "description": "One file or ZIP archive, or the pictures of one document's pages in order.",
        },
        "name": {"type": "string", "description": "Default: the first file's name."},
        "collection": {"type": "string", "description": "Also put it in this collection, which is made if it is new."},
        "redo_ocr": {"type": "boolean", "description": _REDO_OCR},
        "webhook_url": {"type": "string", "description": "Called when the job ends."},
    },
}


@router.post(
    "",
    status_code=202,
    response_model=Job,
    responses=documented(413, 507),
    openapi_extra={"requestBody": {"required": True, "content": {"multipart/form-data": {"schema": _FORM}}}},
)
async def upload_document(
    service: TheService,
    caller: TheCaller,
    request: Request,
    idempotency_key: schemas.IdempotencyKey = None,
    unpack: Annotated[bool, Query(description="False stores an e-mail without its attachments.")] = True,
) -> Response:
    """Store a document and start reading it. The job's `document_id` can be used at once.

    A ZIP archive stands for the documents in it, and an e-mail for itself and its attachments. The job lists them all.
    """

    def accept(upload: Upload) -> Response:
        source = source_of(upload.paths, upload.name, service.settings)
        webhook_url = upload.fields.get("webhook_url") or None
        redo_ocr = upload.fields.get("redo_ocr", "").lower() in ("true", "1", "on", "yes")
        collection = checked_collection(name) if (name := upload.fields.get("collection")) else None
        later = [collection, unpack] if collection or not unpack else []  # a key from before these must still match
        attempt = attempt_of(idempotency_key, source.sha256, source.name, redo_ocr, webhook_url, *later)
        submission, pack = (
            Submission(caller, attempt, webhook_url),
            pack_of(source, service.settings) if unpack else None,
        )
        receipt = service.intake.upload(submission, pack or source, redo_ocr=redo_ocr, collection=collection)
        return accepted(service, caller, receipt)

    async with _reserving(service, caller, idempotency_key) as is_new:
        if is_new:  # refuse before the body is sent; a repeat needs no room
            await run_in_threadpool(service.intake.check_room, caller.tenant)
        async with receiving(request, service.settings) as upload:
            is_packed = upload.paths[0].suffix in CONTAINER_SUFFIXES  # then a subprocess opens it
            return await (service.slowly if is_packed else run_in_threadpool)(partial(accept, upload))


@router.get("", response_model=schemas.DocumentPage)
def list_documents(
    service: TheService,
    caller: TheCaller,
    limit: schemas.Limit = 50,
    after: schemas.After = None,
    collection: schemas.InCollection = None,
) -> Response:
    """Newest first."""
    with service.database.read() as connection:
        within = None if collection is None else collections.id_of(connection, caller.tenant, collection)
        rows = documents.newest_first(connection, caller.tenant, limit + 1, schemas.cursor_of(after), within)
    return JsonReply(schemas.DocumentPage([row.listed for row in rows[:limit]], schemas.next_cursor(rows, limit)))


@router.get("/{document_id}", response_model=Document)
async def get_document(
    service: TheService,
    caller: TheCaller,
    document_id: str,
    parse_id: schemas.ParseId = None,
    fingerprints: Annotated[bool, Query(description="False leaves them out, which is far smaller.")] = True,
) -> Response:
    """The text and its sections."""

    def read() -> Response:
        ref = service.pipeline.ref(caller.tenant, document_id, parse_id)
        service.note_reading(caller, "document.read", document_id)
        return JsonReply(service.pipeline.document(ref, fingerprints=fingerprints))

    return await service.slowly(read)


@router.patch("/{document_id}", response_model=StoredDocument)
def rename_document(service: TheService, caller: TheCaller, document_id: str, body: schemas.NameBody) -> Response:
    """Give the document another name. Stored results keep the name that they were made with."""
    return JsonReply(changes.rename_document(service.database, caller, document_id, body.name))


@router.delete("/{document_id}", status_code=204)
def delete_document(service: TheService, caller: TheCaller, document_id: str) -> Response:
    """Remove the document, its files, its indexes and every stored quote of it, and end the jobs that use it."""
    service.pipeline.delete(caller.tenant, document_id, caller.actor)
    return Response(status_code=204)


@router.post("/{document_id}/reparse", status_code=202, response_model=Job)
def reparse_document(
    service: TheService,
    caller: TheCaller,
    document_id: str,
    redo_ocr: Annotated[bool, Query(description=_REDO_OCR)] = False,
) -> Response:
    """Read the document again. Earlier citations stay valid. If it is being read now, that job is returned."""
    return accepted(service, caller, service.intake.reparse(Submission(caller), document_id, redo_ocr=redo_ocr))


@asynccontextmanager
async def _reserving(service: Service, caller: Caller, key: str | None) -> AsyncIterator[bool]:
    """Holds an idempotency key while a body arrives. Yields False if the key already has a job."""

    def reserve(key: str) -> bool:
        with service.database.write(caller.tenant) as connection:
            return idempotency.reserve(connection, caller.tenant, key, 2 * service.settings.lease_seconds)

    def release(key: str) -> None:
        with suppress(UnavailableError), service.database.write(caller.tenant) as connection:
            idempotency.release(connection, caller.tenant, key)

    reserved = await run_in_threadpool(reserve, key) if key else False
    try:
        yield reserved or not key
    except Exception:
        if key and reserved:
            await run_in_threadpool(release, key)
        raise
