"""Who did what. Entries hold ids only, never a name, a question or a document's text."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, insert, select

from pincite.store.database import NOW
from pincite.store.rows.keys import Caller
from pincite.store.tables import audit_log
from pincite.store.values import moment, storable

_INSERT = insert(audit_log).values(at=NOW)


@dataclass(frozen=True, slots=True)
class Entry:
    at: datetime
    tenant: str
    actor: str
    action: str
    target: str


def record(connection: Connection, caller: Caller, action: str, *targets: str) -> None:
    entry = {"tenant": caller.tenant, "actor": caller.actor, "action": action, "target": " ".join(targets)}
    connection.execute(_INSERT, entry)


def latest(connection: Connection, tenant: str | None, limit: int) -> list[Entry]:
    """Oldest first."""
    query = select(audit_log).order_by(audit_log.c.number.desc()).limit(limit)
    rows = connection.execute(query.where(audit_log.c.tenant == storable(tenant)) if tenant else query).all()
    return [Entry(moment(row.at), row.tenant, row.actor, row.action, row.target) for row in reversed(rows)]
