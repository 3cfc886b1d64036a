"""API keys. Only a hash is kept; a key is 256 random bits, so a slow hash would add nothing."""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, bindparam, insert, select, update

from pincite.model.errors import NotFoundError
from pincite.store.database import NOW
from pincite.store.tables import api_keys
from pincite.store.values import checked_tenant, moment, new_id, storable

_IN_USE = select(api_keys.c.tenant, api_keys.c.id).where(
    api_keys.c.sha256 == bindparam("hash"), api_keys.c.revoked_at.is_(None)
)
_ANY = select(api_keys.c.id).limit(1)


@dataclass(frozen=True, slots=True)
class Caller:
    tenant: str
    actor: str  # a key's id, or `local` where no key was needed


@dataclass(frozen=True, slots=True)
class KeyInfo:
    id: str
    tenant: str
    label: str
    created_at: datetime
    revoked_at: datetime | None


def create(connection: Connection, tenant: str, label: str = "") -> tuple[str, str]:
    """The new key's id, and the key, which cannot be shown again."""
    key_id, key = new_id("key"), f"pincite_{secrets.token_hex(32)}"
    values = {"id": key_id, "tenant": checked_tenant(tenant), "sha256": _hash(key), "label": storable(label)}
    connection.execute(insert(api_keys).values(created_at=NOW, **values))
    return key_id, key


def revoke(connection: Connection, id_or_key: str) -> Caller:
    named = (api_keys.c.id == storable(id_or_key)) | (api_keys.c.sha256 == _hash(id_or_key))
    query = update(api_keys).where(named, api_keys.c.revoked_at.is_(None)).values(revoked_at=NOW)
    if not (row := connection.execute(query.returning(api_keys.c.tenant, api_keys.c.id)).first()):
        raise NotFoundError("key_not_found", "No key in use matches that.", "See `pincite keys list`.")
    return Caller(row.tenant, row.id)


def caller(connection: Connection, key: str) -> Caller | None:
    row = connection.execute(_IN_USE, {"hash": _hash(key)}).first()
    return Caller(row.tenant, row.id) if row else None


def label(connection: Connection, holder: Caller) -> str:
    return connection.scalar(select(api_keys.c.label).where(api_keys.c.id == holder.actor)) or ""


def any_made(connection: Connection) -> bool:
    """Revoked keys count: revoking the last one must not open the server."""
    return connection.scalar(_ANY) is not None


def listed(connection: Connection) -> list[KeyInfo]:
    return [
        KeyInfo(row.id, row.tenant, row.label, moment(row.created_at), row.revoked_at and moment(row.revoked_at))
        for row in connection.execute(select(api_keys).order_by(api_keys.c.created_at))
    ]


def _hash(key: str) -> str:
    return hashlib.sha256(storable(key).encode()).hexdigest()
