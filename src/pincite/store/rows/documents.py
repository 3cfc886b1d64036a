"""Rows of documents, their parses and their shards."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Connection, Row, and_, bindparam, delete, insert, select, tuple_, update

from pincite.model.document import DocumentInfo, DocumentRef
from pincite.model.errors import ErrorInfo, InputError, NotFoundError
from pincite.model.shard import Shard
from pincite.model.stored import DocumentStatus, StoredDocument
from pincite.store.database import NOW, upsert
from pincite.store.tables import collection_documents, collections, documents, parses, search_entries, shards
from pincite.store.values import dump, is_id, load, moment, new_id, storable

Cursor = tuple[float, str]  # `created_at` and id of the last row of a page

_NAMED = documents.c.id.in_(bindparam("ids"))
_FIND = select(documents).where(documents.c.tenant == bindparam("owner"), _NAMED)
_PARSES = (
    select(parses.c.recipe, parses.c.summary)
    .where(parses.c.tenant == bindparam("owner"), parses.c.sha256 == bindparam("source"))
    .order_by(parses.c.made_at.desc())
)
_CURRENT_PARSE = and_(parses.c.tenant == documents.c.tenant, parses.c.id == documents.c.parse_id)
_MEMBERS = select(collection_documents.c.document_id)
_MARK_USED = update(documents).where(_NAMED).values(uses=documents.c.uses + 1, used_at=NOW)


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredSource:
    name: str
    sha256: str
    files: tuple[str, ...]
    size: int


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredParse:
    recipe: str
    summary: DocumentInfo  # without a document's id and name

    @property
    def id(self) -> str:
        return self.summary.parse_id

    def info(self, ref: DocumentRef) -> DocumentInfo:
        return replace(self.summary, document_id=ref.document_id, name=ref.name)


@dataclass(frozen=True, slots=True, kw_only=True)
class DocumentRow:
    id: str
    tenant: str
    source: StoredSource
    status: DocumentStatus
    error: ErrorInfo | None
    parse_id: str | None
    job_id: str | None
    created_at: float

    @property
    def ref(self) -> DocumentRef:
        if self.error:
            message = f"{self.source.name} could not be read: {self.error.message}"
            raise InputError("document_failed", message, self.error.remedy)
        if self.parse_id is None:
            raise InputError("document_not_ready", f"{self.source.name} is still being read.", "Wait for its job.")
        return DocumentRef(self.id, self.source.name, self.parse_id, self.tenant)

    @property
    def listed(self) -> StoredDocument:
        return StoredDocument(
            document_id=self.id,
            name=self.source.name,
            status=self.status,
            parse_id=self.parse_id,
            job_id=self.job_id,
            error=self.error,
            size=self.source.size,
            created_at=moment(self.created_at),
        )


def add(connection: Connection, tenant: str, source: StoredSource, origin: str | None = None) -> str:
    document_id = new_id("doc")
    connection.execute(
        insert(documents).values(
            id=document_id,
            tenant=tenant,
            name=storable(source.name),
            sha256=source.sha256,
            files=dump(source.files),
            size=source.size,
            origin=origin,
            status="reading",
            uses=0,
            created_at=NOW,
            used_at=NOW,
        )
    )
    return document_id


def find(connection: Connection, tenant: str, ids: Iterable[str]) -> dict[str, DocumentRow]:
    wanted = [document_id for document_id in ids if is_id("doc", document_id)]
    rows = connection.execute(_FIND, {"owner": tenant, "ids": wanted}).all()
    return {row.id: _document(row) for row in rows}


def get_all(connection: Connection, tenant: str, ids: Sequence[str]) -> list[DocumentRow]:
    found = find(connection, tenant, ids)
    for document_id in ids:
        if document_id not in found:
            raise NotFoundError("document_not_found", f"There is no document {storable(document_id[:80])}.")
    return [found[document_id] for document_id in ids]


def get(connection: Connection, tenant: str, document_id: str) -> DocumentRow:
    return get_all(connection, tenant, [document_id])[0]


def from_origin(connection: Connection, tenant: str, origin: str, sha256: str | None = None) -> list[DocumentRow]:
    """The documents made from one local path: one for each content that it has had."""
    query = select(documents).where(documents.c.tenant == tenant, documents.c.origin == origin)
    if sha256:
        query = query.where(documents.c.sha256 == sha256)
    return [_document(row) for row in connection.execute(query)]


def newest_first(
    connection: Connection,
    tenant: str,
    limit: int | None = None,
    after: Cursor | None = None,
    collection_id: str | None = None,
) -> list[DocumentRow]:
    query = select(documents).where(documents.c.tenant == tenant).limit(limit)
    if collection_id:
        query = query.where(documents.c.id.in_(_MEMBERS.where(collection_documents.c.collection_id == collection_id)))
    if after:
        query = query.where(tuple_(documents.c.created_at, documents.c.id) < after)
    rows = connection.execute(query.order_by(documents.c.created_at.desc(), documents.c.id.desc()))
    return [_document(row) for row in rows]


def tenants(connection: Connection) -> list[str]:
    return list(connection.scalars(select(documents.c.tenant).distinct()))


def most_used(connection: Connection, limit: int) -> list[DocumentRow]:
    query = select(documents).where(documents.c.status == "ready", documents.c.uses > 0)
    query = query.where(documents.c.used_at > NOW - 7 * 86400).order_by(documents.c.uses.desc())
    return [_document(row) for row in connection.execute(query.limit(limit))]


def unused_for(connection: Connection, seconds: float, limit: int) -> list[DocumentRow]:
    """To use a collection is to use all that is in it."""
    query = select(documents).where(documents.c.used_at < NOW - seconds, documents.c.status != "reading")
    in_use = _MEMBERS.join(collections).where(collections.c.used_at >= NOW - seconds)
    query = query.where(~in_use.where(collection_documents.c.document_id == documents.c.id).exists())
    return [_document(row) for row in connection.execute(query.limit(limit))]


def with_warnings(connection: Connection, version_mark: str) -> list[DocumentRow]:
    """Also those whose recipe does not end in `version_mark`."""
    query = select(documents).join(parses, _CURRENT_PARSE)
    query = query.where(parses.c.has_warnings | ~parses.c.recipe.endswith(version_mark), documents.c.status == "ready")
    return [_document(row) for row in connection.execute(query)]


def read_without_warnings(
    connection: Connection, tenant: str, ids: Iterable[str], version_mark: str
) -> list[DocumentRef]:
    query = select(documents.c.id, documents.c.name, documents.c.parse_id).join(parses, _CURRENT_PARSE)
    query = query.where(parses.c.recipe.endswith(version_mark))
    query = query.where(documents.c.tenant == tenant, documents.c.status == "ready", ~parses.c.has_warnings, _NAMED)
    return [
        DocumentRef(row.id, row.name, row.parse_id, tenant) for row in connection.execute(query, {"ids": list(ids)})
    ]


def change(connection: Connection, document_id: str, **values: object) -> None:
    connection.execute(update(documents).where(documents.c.id == document_id).values(**values))
    if values.keys() & {"name", "parse_id"}:
        _unindex(connection, document_id)


def mark_used(connection: Connection, ids: Sequence[str]) -> None:
    connection.execute(_MARK_USED, {"ids": ids})


def remove(connection: Connection, document: DocumentRow) -> list[str] | None:
    """If this was the last document of its source, its parses go too, and their ids are returned."""
    connection.execute(delete(documents).where(documents.c.id == document.id))
    _unindex(connection, document.id)
    if source_in_use(connection, document.tenant, document.source.sha256):
        return None
    of_source = and_(parses.c.tenant == document.tenant, parses.c.sha256 == document.source.sha256)
    parse_ids = list(connection.scalars(delete(parses).where(of_source).returning(parses.c.id)))
    connection.execute(delete(shards).where(shards.c.tenant == document.tenant, shards.c.parse_id.in_(parse_ids)))
    return parse_ids


def source_in_use(connection: Connection, tenant: str, sha256: str) -> bool:
    query = select(documents.c.id).where(documents.c.tenant == tenant, documents.c.sha256 == sha256)
    return connection.scalar(query.limit(1)) is not None


def parses_of(connection: Connection, tenant: str, sha256: str) -> list[StoredParse]:
    """Newest first."""
    rows = connection.execute(_PARSES, {"owner": tenant, "source": sha256})
    return [StoredParse(recipe=row.recipe, summary=load(row.summary, DocumentInfo)) for row in rows]


def save_parse(connection: Connection, tenant: str, sha256: str, parse: StoredParse) -> None:
    values = {"tenant": tenant, "id": parse.id, "sha256": sha256, "recipe": parse.recipe, "made_at": NOW}
    upsert(connection, parses, values | {"summary": dump(parse.summary), "has_warnings": bool(parse.summary.warnings)})


def save_shards(connection: Connection, ref: DocumentRef, found: Sequence[Shard]) -> None:
    connection.execute(delete(shards).where(shards.c.tenant == ref.tenant, shards.c.parse_id == ref.parse_id))
    rows = [
        {"id": s.shard_id, "tier": s.tier, "span_start": s.start, "span_end": s.end, "tokens": s.tokens} for s in found
    ]
    if rows:
        connection.execute(insert(shards).values(tenant=ref.tenant, parse_id=ref.parse_id), rows)


def shards_of(connection: Connection, ref: DocumentRef) -> list[dict[str, Any]]:
    c = shards.c
    query = select(c.id.label("shard_id"), c.tier, c.span_start.label("start"), c.span_end.label("end"), c.tokens)
    query = query.where(c.tenant == ref.tenant, c.parse_id == ref.parse_id).order_by(c.span_start, c.id)
    return [dict(row) for row in connection.execute(query).mappings()]


def _unindex(connection: Connection, document_id: str) -> None:
    """Call it after changing the document's row: whoever is writing its entry holds that row's lock."""
    connection.execute(delete(search_entries).where(search_entries.c.document_id == document_id))


def _document(row: Row[Any]) -> DocumentRow:
    return DocumentRow(
        id=row.id,
        tenant=row.tenant,
        source=StoredSource(name=row.name, sha256=row.sha256, files=load(row.files, tuple[str, ...]), size=row.size),
        status=row.status,
        error=load(row.error, ErrorInfo) if row.error else None,
        parse_id=row.parse_id,
        job_id=row.job_id,
        created_at=row.created_at,
    )
