"""Rows of jobs. Whatever changes more than one row here runs in a transaction that names the tenant."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import (
    Connection,
    Row,
    Select,
    Update,
    bindparam,
    case,
    delete,
    func,
    insert,
    literal,
    select,
    tuple_,
    update,
)

from pincite.model.errors import ErrorInfo, NotFoundError
from pincite.model.job import OPEN_STATUSES, JobRequest, JobStatus, JobType
from pincite.model.progress import Progress
from pincite.store.database import NOW
from pincite.store.rows import documents
from pincite.store.tables import job_documents, job_events, jobs
from pincite.store.values import dump, is_id, load, new_id, storable

QUEUES = ("questions", "parse", "ocr", "batches")
QUEUE_OF_STEP = {
    "parse": "parse",
    "ocr": "ocr",
    "index": "parse",
    "gather": "parse",
    "ask": "questions",
    "check": "questions",
    "brief": "questions",
    "compare": "batches",
    "grid": "batches",
    "match": "batches",
    "review": "batches",
}
IS_OPEN = jobs.c.status.in_([literal(status) for status in OPEN_STATUSES])  # a plain list is expanded on each run
CANCELLED = ErrorInfo("cancelled", "The job was cancelled.")
_DELETED = ErrorInfo("document_deleted", "A document of this job was deleted, and its result with it.")
_UNLISTED = {"name": None, "search_text": None}
WITHOUT_RESULT = [column for column in jobs.c if column is not jobs.c.result]

# Every job runs these, and building a statement costs several times as much as running it.
_INSERT = insert(jobs).values(created_at=NOW)
_LINK, _INSERT_EVENT = insert(job_documents), insert(job_events)
_GET = select(jobs).where(
    jobs.c.tenant == bindparam("owner"), jobs.c.id == bindparam("job"), jobs.c.parent_id.is_(None)
)
_COUNT_OPEN = select(func.count()).where(jobs.c.tenant == bindparam("owner"), IS_OPEN)
_STATES = select(jobs.c.id, jobs.c.status, jobs.c.last_event).where(jobs.c.id.in_(bindparam("ids")))
_COUNT_EVENT = (
    update(jobs)
    .where(jobs.c.id == bindparam("job"))
    .values(last_event=jobs.c.last_event + 1)
    .returning(jobs.c.last_event)
)
_CLOSE_JOB, _CLOSE_ROWS = (
    update(jobs)
    .where(column == bindparam("job"), IS_OPEN)
    .values(
        step=None, queue=None, lease=None, finished_at=NOW, webhook_due_at=case((jobs.c.webhook_url.is_not(None), NOW))
    )
    for column in (jobs.c.id, jobs.c.parent_id)
)


@dataclass(frozen=True, slots=True, kw_only=True)
class JobRow:
    id: str
    tenant: str
    type: JobType
    status: JobStatus
    parent_id: str | None
    document_id: str | None
    request: JobRequest
    progress: Progress
    result: str | None
    error: ErrorInfo | None
    step: str | None
    attempts: int
    lease: str | None
    last_event: int
    created_at: float
    finished_at: float | None
    name: str | None

    @classmethod
    def of(cls, row: Row[Any]) -> "JobRow":
        columns = row._asdict()
        values = {name: columns.get(name) for name in cls.__slots__}
        values["request"], values["progress"] = load(row.request, JobRequest), load(row.progress, Progress)
        values["error"] = load(row.error, ErrorInfo) if row.error else None
        return cls(**values)  # type: ignore[arg-type]

    @property
    def ended(self) -> bool:
        return self.status not in OPEN_STATUSES


def add(
    connection: Connection,
    tenant: str,
    job_type: JobType,
    request: JobRequest,
    *,
    step: str | None,
    document_id: str | None = None,
    parent_id: str | None = None,
    webhook_url: str | None = None,
) -> str:
    """A job with a step waits for its documents. A batch has none: it stands for the rows that name it as parent."""
    job_id = new_id("job")
    values = {
        "id": job_id,
        "tenant": tenant,
        "type": job_type,
        "status": "queued",
        "parent_id": parent_id,
        "document_id": document_id,
        "conversation_id": request.conversation_id and storable(request.conversation_id),
        "request": dump(request),
        "progress": dump(Progress(step) if step else Progress(job_type, 0, len(request.document_ids))),
        "step": step,
        "queue": step and QUEUE_OF_STEP[step],
        "webhook_url": webhook_url,
        "name": _conversation_name(connection, tenant, request.conversation_id),
        "search_text": None if parent_id or job_type == "upload" else _search_text(request),
    }
    zeros = dict.fromkeys(("attempts", "free_at", "last_event", "webhook_attempts"), 0)
    connection.execute(_INSERT, values | zeros)
    if step:
        link(connection, job_id, set(request.used_ids))
    return job_id


def split(connection: Connection, job: JobRow, request: JobRequest, step: str, rows: Sequence[JobRequest]) -> None:
    """Make a batch of a running job. Its rows take over its step, and its links to the documents."""
    whole = {"request": dump(request), "step": None, "queue": None, "lease": None}
    connection.execute(update(jobs).where(jobs.c.id == job.id).values(whole))
    connection.execute(delete(job_documents).where(job_documents.c.job_id == job.id))
    add_event(connection, job.id, "progress", Progress(step, 0, len(rows)))
    for row in rows:
        add(connection, job.tenant, job.type, row, step=step, parent_id=job.id)


def link(connection: Connection, job_id: str, document_ids: Iterable[str]) -> None:
    if rows := [{"job_id": job_id, "document_id": document_id} for document_id in document_ids]:
        connection.execute(_LINK, rows)


def linked(connection: Connection, job_id: str) -> set[str]:
    return set(connection.scalars(select(job_documents.c.document_id).where(job_documents.c.job_id == job_id)))


def waiting_for(connection: Connection, document_id: str) -> dict[str, int]:
    """How many jobs in each queue use a document."""
    using = select(job_documents.c.job_id).where(job_documents.c.document_id == document_id)
    query = select(jobs.c.queue, func.count()).where(jobs.c.id.in_(using), jobs.c.queue.is_not(None))
    return {row[0]: row[1] for row in connection.execute(query.group_by(jobs.c.queue))}


def open_upload(connection: Connection, document: documents.DocumentRow) -> str | None:
    is_open = connection.scalar(select(jobs.c.id).where(jobs.c.id == document.job_id, IS_OPEN))
    return document.job_id if is_open else None


def get(connection: Connection, tenant: str, job_id: str) -> JobRow:
    if not is_id("job", job_id) or not (row := connection.execute(_GET, {"owner": tenant, "job": job_id}).first()):
        raise NotFoundError("job_not_found", f"There is no job {storable(job_id[:80])}.")
    return JobRow.of(row)


def rows_of(connection: Connection, batch_id: str) -> list[JobRow]:
    query = select(jobs).where(jobs.c.parent_id == batch_id).order_by(jobs.c.number)
    return [JobRow.of(row) for row in connection.execute(query)]


def newest_first(
    connection: Connection, tenant: str, limit: int, after: documents.Cursor | None, **equal: str | None
) -> list[JobRow]:
    query = select(*WITHOUT_RESULT).where(jobs.c.tenant == tenant, jobs.c.parent_id.is_(None))
    query = query.where(*(jobs.c[name] == storable(value) for name, value in equal.items() if value is not None))
    if after:
        query = query.where(tuple_(jobs.c.created_at, jobs.c.id) < after)
    query = query.order_by(jobs.c.created_at.desc(), jobs.c.id.desc()).limit(limit)
    return [JobRow.of(row) for row in connection.execute(query)]


def count_open(connection: Connection, tenant: str) -> int:
    return connection.execute(_COUNT_OPEN, {"owner": tenant}).scalar_one()


def states(connection: Connection, ids: Sequence[str]) -> dict[str, tuple[bool, int]]:
    """For each job that exists: whether it has ended, and the number of its last event."""
    rows = connection.execute(_STATES, {"ids": ids}).all()
    return {job_id: (status not in OPEN_STATUSES, last_event) for job_id, status, last_event in rows}


def add_event(connection: Connection, job_id: str, kind: str, data: object) -> None:
    changes = {"progress": dump(data)} if kind == "progress" else {}
    number = connection.scalar(_COUNT_EVENT, {"job": job_id, **changes})
    connection.execute(_INSERT_EVENT, {"job_id": job_id, "number": number, "kind": kind, "data": dump(data)})


def events(connection: Connection, job: JobRow, after: int) -> list[tuple[int, str, str]]:
    c = job_events.c
    query = select(c.number, c.kind, c.data).where(c.job_id == job.id, c.number > after, c.number <= job.last_event)
    return [(row.number, row.kind, row.data) for row in connection.execute(query.order_by(c.number))]


def end(
    connection: Connection, job: JobRow, status: JobStatus, *, result: object = None, error: ErrorInfo | None = None
) -> None:
    """The one way out for a job. Only the first call counts, so no job has two results."""
    if not _close(connection, _CLOSE_JOB, job.id, status, result, error):
        return
    if job.type == "upload" and job.document_id and job.step != "gather":
        document = documents.get(connection, job.tenant, job.document_id)
        # A document that was read before stays usable when reading it again fails.
        usable = status == "succeeded" or document.status == "ready"
        failure = None if usable else dump(error or CANCELLED)
        documents.change(connection, document.id, status="ready" if usable else "failed", error=failure)
    if job.parent_id:
        _count_rows(connection, job.parent_id, job.step or job.type)


def cancel(connection: Connection, job: JobRow) -> None:
    _close(connection, _CLOSE_ROWS, job.id, "cancelled")
    end(connection, job, "cancelled")


def forget_document(connection: Connection, document_id: str) -> None:
    """End the jobs that use a document, and wipe whatever they quoted. A batch loses only the rows that used it."""
    using = select(job_documents.c.job_id).where(job_documents.c.document_id == document_id)
    for row in connection.execute(select(*WITHOUT_RESULT).where(jobs.c.id.in_(using), IS_OPEN)).all():
        end(connection, JobRow.of(row), "failed", error=_DELETED)
    wiped = {"status": "failed", "result": None, "error": dump(_DELETED), "request": dump(JobRequest())}
    connection.execute(update(jobs).where(jobs.c.id.in_(using)).values(wiped | _UNLISTED))
    _unlist_emptied(connection, using)
    connection.execute(delete(job_events).where(job_events.c.job_id.in_(using)))
    connection.execute(delete(job_documents).where(job_documents.c.document_id == document_id))


def expire(connection: Connection, seconds: float) -> None:
    connection.execute(delete(jobs).where(jobs.c.finished_at < NOW - seconds, jobs.c.parent_id.is_(None)))


def _conversation_name(connection: Connection, tenant: str, conversation_id: str | None) -> str | None:
    if not conversation_id:
        return None
    named = select(func.max(jobs.c.name)).where(jobs.c.conversation_id == storable(conversation_id))
    name: str | None = connection.scalar(named.where(jobs.c.tenant == tenant))
    return name


def _search_text(request: JobRequest) -> str:
    return "\n".join([request.question or "", *request.questions, request.collection or ""]).casefold()


def _unlist_emptied(connection: Connection, wiped: Select[tuple[str]]) -> None:
    """A batch whose every row was wiped leaves the history, and loses its name."""
    rows = jobs.alias("batch_rows")
    kept = select(rows.c.id).where(rows.c.parent_id == jobs.c.id, rows.c.error.is_distinct_from(dump(_DELETED)))
    batches = select(rows.c.parent_id).where(rows.c.id.in_(wiped))
    connection.execute(update(jobs).where(jobs.c.id.in_(batches), ~kept.exists()).values(_UNLISTED))


def _close(
    connection: Connection,
    closing: Update,
    job_id: str,
    status: JobStatus,
    result: object = None,
    error: ErrorInfo | None = None,
) -> bool:
    outcome = {"status": status, "result": None if result is None else dump(result), "error": error and dump(error)}
    return connection.execute(closing, {"job": job_id, **outcome}).rowcount > 0


def _count_rows(connection: Connection, batch_id: str, stage: str) -> None:
    counts = select(func.count(jobs.c.finished_at), func.count()).where(jobs.c.parent_id == batch_id)
    done, total = connection.execute(counts).one()
    add_event(connection, batch_id, "progress", Progress(stage, done, total))
    if done == total:
        _close(connection, _CLOSE_JOB, batch_id, "succeeded")
