"""Rows of sign-offs. They belong to documents, not to jobs, and so outlive the job that they were made in."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, delete, insert, select, tuple_

from pincite.model.answer import SignOff
from pincite.model.job import EntryKind
from pincite.store.database import NOW
from pincite.store.rows.documents import Cursor
from pincite.store.tables import sign_off_documents, sign_offs
from pincite.store.values import dump, load, new_id, storable


@dataclass(frozen=True, slots=True)
class SignOffRow:
    id: str
    kind: EntryKind
    document_ids: tuple[str, ...]
    sign_off: SignOff
    job_id: str | None  # None once that job has expired
    address: str
    created_at: float


def save(
    connection: Connection,
    tenant: str,
    subject: str,
    kind: EntryKind,
    document_ids: Sequence[str],
    sign_off: SignOff,
    job_id: str,
    address: str,
) -> None:
    remove(connection, tenant, subject)
    row_id = new_id("sig")
    about = {"tenant": tenant, "subject": subject, "kind": kind, "document_ids": dump(document_ids)}
    made = {"sign_off": dump(sign_off), "job_id": job_id, "address": address, "created_at": NOW}
    connection.execute(insert(sign_offs).values(id=row_id, **about, **made))
    links = [{"sign_off_id": row_id, "document_id": document_id} for document_id in set(document_ids)]
    connection.execute(insert(sign_off_documents), links)


def remove(connection: Connection, tenant: str, subject: str) -> bool:
    wanted = delete(sign_offs).where(sign_offs.c.tenant == tenant, sign_offs.c.subject == subject)
    return connection.execute(wanted).rowcount > 0


def by_subject(connection: Connection, tenant: str, document_ids: Sequence[str]) -> dict[str, SignOff]:
    query = select(sign_offs.c.subject, sign_offs.c.sign_off).where(sign_offs.c.tenant == tenant, _of(document_ids))
    return {row.subject: load(row.sign_off, SignOff) for row in connection.execute(query)}


def newest_first(
    connection: Connection, tenant: str, document_id: str | None, limit: int | None = None, after: Cursor | None = None
) -> list[SignOffRow]:
    c = sign_offs.c
    query = select(sign_offs).where(c.tenant == tenant).order_by(c.created_at.desc(), c.id.desc()).limit(limit)
    if document_id:
        query = query.where(_of([storable(document_id)]))
    if after:
        query = query.where(tuple_(c.created_at, c.id) < after)
    return [
        SignOffRow(
            row.id,
            row.kind,
            load(row.document_ids, tuple[str, ...]),
            load(row.sign_off, SignOff),
            row.job_id,
            row.address,
            row.created_at,
        )
        for row in connection.execute(query)
    ]


def forget_document(connection: Connection, document_id: str) -> None:
    connection.execute(delete(sign_offs).where(_of([document_id])))


def _of(document_ids: Sequence[str]) -> ColumnElement[bool]:
    links = sign_off_documents.c
    return sign_offs.c.id.in_(select(links.sign_off_id).where(links.document_id.in_(document_ids)))
