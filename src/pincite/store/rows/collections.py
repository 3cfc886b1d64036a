"""Rows of collections. A document may be in any number of them, and outlives them."""

from collections.abc import Iterable

from sqlalchemy import Connection, delete, func, insert, select, update

from pincite.model.collection import Collection
from pincite.model.errors import NotFoundError
from pincite.store.database import NOW
from pincite.store.tables import collection_documents as members
from pincite.store.tables import collections
from pincite.store.values import moment, new_id, storable


def find(connection: Connection, tenant: str, name: str) -> str | None:
    query = select(collections.c.id).where(collections.c.tenant == tenant, collections.c.name == storable(name))
    return connection.execute(query).scalar_one_or_none()


def id_of(connection: Connection, tenant: str, name: str) -> str:
    if found := find(connection, tenant, name):
        return found
    message = f"There is no collection {storable(name[:100])!r}."
    raise NotFoundError("collection_not_found", message, "List the collections to see their names.")


def create(connection: Connection, tenant: str, name: str) -> str:
    values = {"id": new_id("col"), "tenant": tenant, "name": name}
    connection.execute(insert(collections).values(created_at=NOW, used_at=NOW, **values))
    return values["id"]


def listed(connection: Connection, tenant: str, collection_id: str | None = None) -> list[Collection]:
    """By name."""
    size = select(func.count()).where(members.c.collection_id == collections.c.id).scalar_subquery()
    query = select(collections.c.name, size, collections.c.created_at).where(collections.c.tenant == tenant)
    rows = connection.execute(query.where(collections.c.id == collection_id) if collection_id else query)
    return [Collection(name=name, document_count=count, created_at=moment(at)) for name, count, at in sorted(rows)]


def rename(connection: Connection, collection_id: str, name: str) -> None:
    connection.execute(update(collections).where(collections.c.id == collection_id).values(name=name))


def mark_used(connection: Connection, collection_id: str) -> None:
    """To the hour, so that most searches write nothing."""
    this_one = update(collections).where(collections.c.id == collection_id, collections.c.used_at < NOW - 3600)
    connection.execute(this_one.values(used_at=NOW))


def remove(connection: Connection, collection_id: str) -> None:
    connection.execute(delete(collections).where(collections.c.id == collection_id))


def add_documents(connection: Connection, collection_id: str, document_ids: Iterable[str]) -> None:
    wanted = set(document_ids)
    held = select(members.c.document_id).where(members.c.collection_id == collection_id)
    if new := wanted - set(connection.scalars(held.where(members.c.document_id.in_(wanted)))):
        connection.execute(insert(members), [{"collection_id": collection_id, "document_id": each} for each in new])


def remove_documents(connection: Connection, collection_id: str, document_ids: Iterable[str]) -> None:
    named = members.c.document_id.in_(set(document_ids))
    connection.execute(delete(members).where(members.c.collection_id == collection_id, named))


def forget_document(connection: Connection, document_id: str) -> None:
    connection.execute(delete(members).where(members.c.document_id == document_id))
