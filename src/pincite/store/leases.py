"""Who may work on a job. A worker holds it under a token that every write of its own must show."""

import secrets
from collections.abc import Collection

from sqlalchemy import ColumnElement, Connection, and_, exists, func, or_, select, update

from pincite.model.job import OPEN_STATUSES
from pincite.store.database import NOW
from pincite.store.jobs import QUEUE_OF_STEP, JobRow
from pincite.store.tables import documents, job_documents, jobs

_other = jobs.alias("other")
_DOCUMENTS_ARE_READ = or_(
    jobs.c.type == "upload",
    ~exists().where(
        job_documents.c.job_id == jobs.c.id,
        documents.c.id == job_documents.c.document_id,
        documents.c.status == "reading",
    ),
)
_EARLIER_TURNS_ENDED = ~exists().where(
    _other.c.conversation_id == jobs.c.conversation_id,
    _other.c.status.in_(OPEN_STATUSES),
    _other.c.tenant == jobs.c.tenant,
    _other.c.number < jobs.c.number,
)


def _ready(queue: str) -> ColumnElement[bool]:
    """A lease that has run out needs no sweeper: its job is simply ready again."""
    return and_(jobs.c.queue == queue, jobs.c.free_at <= NOW, _DOCUMENTS_ARE_READ, _EARLIER_TURNS_ENDED)


def count_ready(connection: Connection, queue: str, limit: int) -> int:
    return len(connection.execute(select(jobs.c.number).where(_ready(queue)).limit(limit)).all())


def claim(connection: Connection, queue: str, seconds: float, last_tenant: str = "") -> JobRow | None:
    """Take the oldest ready job of the tenant after `last_tenant`, so that tenants take turns."""
    oldest = select(jobs.c.number).where(_ready(queue))
    oldest = oldest.order_by(jobs.c.tenant <= last_tenant, jobs.c.tenant, jobs.c.number).limit(1)
    number = connection.scalar(oldest.with_for_update(skip_locked=True, of=jobs))
    if number is None:
        return None
    taken = {"status": "running", "lease": secrets.token_hex(8), "free_at": NOW + seconds}
    query = update(jobs).where(jobs.c.number == number).values(attempts=jobs.c.attempts + 1, **taken)
    return JobRow.of(connection.execute(query.returning(jobs)).one())


def start_batch(connection: Connection, batch_id: str) -> None:
    connection.execute(update(jobs).where(jobs.c.id == batch_id, jobs.c.status == "queued").values(status="running"))


def holds(connection: Connection, job: JobRow) -> bool:
    """The fence. It locks the row, so the answer stands until the transaction ends."""
    return connection.scalar(select(jobs.c.number).where(_held(job)).with_for_update()) is not None


def still_held(connection: Connection, held: Collection[JobRow]) -> set[str | None]:
    return set(connection.scalars(select(jobs.c.lease).where(jobs.c.id.in_([job.id for job in held]))))


def renew(connection: Connection, job: JobRow, seconds: float) -> None:
    connection.execute(update(jobs).where(_held(job)).values(free_at=NOW + seconds))


def release(connection: Connection, job: JobRow, wait_seconds: float, *, counted: bool) -> None:
    attempts = job.attempts if counted else job.attempts - 1
    connection.execute(update(jobs).where(_held(job)).values(lease=None, free_at=NOW + wait_seconds, attempts=attempts))


def advance(connection: Connection, job: JobRow, step: str) -> None:
    """The checkpoint between steps: what is done stays done, and the next step has its own attempts."""
    moved = {"step": step, "queue": QUEUE_OF_STEP[step], "lease": None, "free_at": 0, "attempts": 0}
    connection.execute(update(jobs).where(_held(job)).values(moved))


def depths(connection: Connection) -> list[tuple[str, int, int, float]]:
    """For each queue with work: its jobs, how many of them are held, and the age of the oldest."""
    query = select(jobs.c.queue, func.count(), func.count(jobs.c.lease), NOW - func.min(jobs.c.created_at))
    rows = connection.execute(query.where(jobs.c.queue.is_not(None)).group_by(jobs.c.queue))
    return [(queue, total, held, age) for queue, total, held, age in rows]


def _held(job: JobRow) -> ColumnElement[bool]:
    return and_(jobs.c.id == job.id, jobs.c.lease == job.lease)
