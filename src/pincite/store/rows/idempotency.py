"""Idempotency keys: reserved while a request is being received, then bound to its job in the job's own commit."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, and_, delete, select

from pincite.model.errors import InputError
from pincite.store.database import NOW, upsert
from pincite.store.tables import idempotency_keys as table

_KEPT_SECONDS = 24 * 3600


@dataclass(frozen=True, slots=True)
class Attempt:
    key: str
    body_hash: str


def reserve(connection: Connection, tenant: str, key: str, seconds: float) -> bool:
    """Whether this call made the reservation. It lapses by itself, in case the server dies while holding it."""
    row = connection.execute(select(table.c.job_id).where(_live(tenant, key))).first()
    if row and row.job_id is None:
        message = "A request with this Idempotency-Key is still being received."
        raise InputError("idempotency_in_flight", message, "Try again in a moment.")
    if row is None:
        empty = {"tenant": tenant, "key": key, "body_hash": None, "job_id": None}
        upsert(connection, table, empty | {"expires_at": NOW + seconds})
    return row is None


def release(connection: Connection, tenant: str, key: str) -> None:
    connection.execute(delete(table).where(_live(tenant, key), table.c.job_id.is_(None)))


def earlier_job(connection: Connection, tenant: str, attempt: Attempt) -> str | None:
    row = connection.execute(select(table).where(_live(tenant, attempt.key), table.c.job_id.is_not(None))).first()
    if row and row.body_hash != attempt.body_hash:
        message = "This Idempotency-Key was used for a different request."
        raise InputError("idempotency_mismatch", message, "Use a new key for each new request.")
    return row.job_id if row else None


def bind(connection: Connection, tenant: str, attempt: Attempt, job_id: str) -> None:
    bound = {"tenant": tenant, "key": attempt.key, "body_hash": attempt.body_hash, "job_id": job_id}
    upsert(connection, table, bound | {"expires_at": NOW + _KEPT_SECONDS})


def expire(connection: Connection) -> None:
    connection.execute(delete(table).where(table.c.expires_at < NOW))


def _live(tenant: str, key: str) -> ColumnElement[bool]:
    return and_(table.c.tenant == tenant, table.c.key == key, table.c.expires_at > NOW)
