"""Webhooks that are due. A job's last commit makes its webhook due, so none is lost between the two."""

from dataclasses import dataclass

from sqlalchemy import Connection, select, update

from pincite.store.database import NOW
from pincite.store.tables import jobs

_DUE = select(jobs.c.number).where(jobs.c.webhook_due_at <= NOW).order_by(jobs.c.webhook_due_at).limit(1)


@dataclass(frozen=True, slots=True)
class Delivery:
    job_id: str
    tenant: str
    type: str
    status: str
    document_id: str | None
    finished_at: float
    url: str
    attempt: int


def any_due(connection: Connection) -> bool:
    return connection.scalar(_DUE) is not None


def claim(connection: Connection, seconds: float) -> Delivery | None:
    c = jobs.c
    query = update(jobs).where(c.number == connection.scalar(_DUE.with_for_update(skip_locked=True)))
    query = query.values(webhook_attempts=c.webhook_attempts + 1, webhook_due_at=NOW + seconds)
    columns = c.id, c.tenant, c.type, c.status, c.document_id, c.finished_at, c.webhook_url, c.webhook_attempts
    row = connection.execute(query.returning(*columns)).first()
    return Delivery(*row) if row else None


def settle(connection: Connection, delivery: Delivery, retry_in: float | None) -> None:
    due_at = None if retry_in is None else NOW + retry_in
    connection.execute(update(jobs).where(jobs.c.id == delivery.job_id).values(webhook_due_at=due_at))
