"""Who may work on a job. A worker holds it under a token that every write of its own must show."""

import secrets
from collections.abc import Collection

from sqlalchemy import Connection, and_, bindparam, exists, func, literal, or_, select, update

from pincite.model.job import OPEN_STATUSES
from pincite.store.database import NOW
from pincite.store.rows.jobs import QUEUE_OF_STEP, JobRow
from pincite.store.tables import documents, job_documents, jobs

_other = jobs.alias("other")
_DOCUMENTS_ARE_READ = or_(
    and_(jobs.c.type == "upload", jobs.c.step != "gather"),
    ~exists().where(
        job_documents.c.job_id == jobs.c.id,
        documents.c.id == job_documents.c.document_id,
        documents.c.status == "reading",
    ),
)
_EARLIER_TURNS_ENDED = ~exists().where(
    _other.c.conversation_id == jobs.c.conversation_id,
    _other.c.status.in_([literal(status) for status in OPEN_STATUSES]),
    _other.c.tenant == jobs.c.tenant,
    _other.c.number < jobs.c.number,
)
# A lease that has run out needs no sweeper: its job is simply ready again.
_READY = select(jobs.c.number).where(
    jobs.c.queue == bindparam("queue"), jobs.c.free_at <= NOW, _DOCUMENTS_ARE_READ, _EARLIER_TURNS_ENDED
)
_SOME_READY = _READY.limit(bindparam("most"))
_NEXT_READY = (
    _READY.order_by(jobs.c.tenant <= bindparam("last_tenant"), jobs.c.tenant, jobs.c.number)
    .limit(1)
    .with_for_update(skip_locked=True, of=jobs)
)
_TAKE = (
    update(jobs)
    .where(jobs.c.number == bindparam("chosen"))
    .values(status="running", attempts=jobs.c.attempts + 1, free_at=NOW + bindparam("seconds"))
    .returning(jobs)
)
_IS_HELD = and_(jobs.c.id == bindparam("job"), jobs.c.lease == bindparam("token"))
_LOCK_HELD = select(jobs.c.number).where(_IS_HELD).with_for_update()
_CHANGE_HELD = update(jobs).where(_IS_HELD)


def count_ready(connection: Connection, queue: str, limit: int) -> int:
    return len(connection.execute(_SOME_READY, {"queue": queue, "most": limit}).all())


def claim(connection: Connection, queue: str, seconds: float, last_tenant: str = "") -> JobRow | None:
    """Take the oldest ready job of the tenant after `last_tenant`, so that tenants take turns."""
    number = connection.scalar(_NEXT_READY, {"queue": queue, "last_tenant": last_tenant})
    if number is None:
        return None
    taken = {"chosen": number, "lease": secrets.token_hex(8), "seconds": seconds}
    return JobRow.of(connection.execute(_TAKE, taken).one())


def start_batch(connection: Connection, batch_id: str) -> None:
    connection.execute(update(jobs).where(jobs.c.id == batch_id, jobs.c.status == "queued").values(status="running"))


def holds(connection: Connection, job: JobRow) -> bool:
    """The fence. It locks the row, so the answer stands until the transaction ends."""
    return connection.scalar(_LOCK_HELD, _held(job)) is not None


def still_held(connection: Connection, held: Collection[JobRow]) -> set[str | None]:
    return set(connection.scalars(select(jobs.c.lease).where(jobs.c.id.in_([job.id for job in held]))))


def renew(connection: Connection, job: JobRow, seconds: float) -> None:
    connection.execute(_CHANGE_HELD.values(free_at=NOW + seconds), _held(job))


def release(connection: Connection, job: JobRow, wait_seconds: float, *, counted: bool) -> None:
    attempts = job.attempts if counted else job.attempts - 1
    connection.execute(_CHANGE_HELD.values(lease=None, free_at=NOW + wait_seconds, attempts=attempts), _held(job))


def advance(connection: Connection, job: JobRow, step: str) -> None:
    """The checkpoint between steps: what is done stays done, and the next step has its own attempts."""
    moved = {"step": step, "queue": QUEUE_OF_STEP[step], "lease": None, "free_at": 0, "attempts": 0}
    connection.execute(_CHANGE_HELD.values(moved), _held(job))


def depths(connection: Connection) -> list[tuple[str, int, int, float]]:
    """For each queue with work: its jobs, how many of them are held, and the age of the oldest."""
    query = select(jobs.c.queue, func.count(), func.count(jobs.c.lease), NOW - func.min(jobs.c.created_at))
    rows = connection.execute(query.where(jobs.c.queue.is_not(None)).group_by(jobs.c.queue))
    return [(queue, total, held, age) for queue, total, held, age in rows]


def _held(job: JobRow) -> dict[str, str | None]:
    return {"job": job.id, "token": job.lease}
