"""Rows of the search index: one for each document, with its hashed terms. FTS5 or GIN inverts them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, Text, cast, delete, exists, func, insert, select, text

from pincite.model.document import DocumentRef
from pincite.store.tables import collection_documents as members
from pincite.store.tables import documents
from pincite.store.tables import search_entries as entries
from pincite.store.values import dump

Numbers = NDArray[np.int64]  # of entries

_HOLDERS_ON_SQLITE = text(
    "SELECT (SELECT group_concat(rowid) FROM search_terms WHERE search_terms MATCH value) "
    "FROM json_each(:terms) ORDER BY key"
)
_HOLDERS_ON_POSTGRES = text(
    "SELECT (SELECT string_agg(CAST(number AS text), ',') FROM search_entries WHERE terms @> ARRAY[term]) "
    "FROM unnest(CAST(:terms AS bigint[])) WITH ORDINALITY AS asked (term, place) ORDER BY place"
)
# The planner sees a narrow table, since long arrays are stored apart, and would read them all for each term.
_USE_THE_INDEX = select(func.set_config("enable_seqscan", "off", True), func.set_config("jit", "off", True))
_LISTED = func.aggregate_strings(cast(entries.c.number, Text), ",")
_REF = (documents.c.id, documents.c.name, documents.c.parse_id, documents.c.tenant)


@dataclass(frozen=True, slots=True)
class Scope:
    """What a search covers: a collection, or all that a tenant has."""

    tenant: str
    collection_id: str | None
    version: str


@dataclass(frozen=True, slots=True)
class Coverage:
    documents: int
    indexed: int
    may_lag: bool  # a document that has been read may lack its entry
    numbers: Numbers | None  # of a collection. A tenant's terms are hashed with its name, and so need no filter


def coverage(connection: Connection, scope: Scope) -> Coverage:
    if scope.collection_id:
        # Two queries that indexes alone answer: reading each entry's version from its long row costs far more.
        joined = members.outerjoin(entries, entries.c.document_id == members.c.document_id)
        query = select(func.count(), _LISTED).select_from(joined).where(members.c.collection_id == scope.collection_id)
        total, listed = connection.execute(query).one()
        outdated = select(_LISTED).where(entries.c.tenant == scope.tenant, entries.c.version != scope.version)
        numbers = np.setdiff1d(_numbers(listed), _numbers(connection.scalar(outdated)), assume_unique=True)
        return Coverage(total, len(numbers), len(numbers) < total, numbers)
    stored = select(func.count(), func.count(documents.c.parse_id)).where(documents.c.tenant == scope.tenant)
    total, parsed = connection.execute(stored).one()
    current = select(func.count()).where(entries.c.tenant == scope.tenant, entries.c.version == scope.version)
    count = connection.execute(current).scalar_one()
    return Coverage(total, count, count < parsed, None)


def missing(connection: Connection, scope: Scope) -> list[DocumentRef]:
    """The readable documents that have no entry of this version."""
    query = select(*_REF).where(documents.c.tenant == scope.tenant, documents.c.status == "ready")
    query = query.where(~exists().where(entries.c.document_id == documents.c.id, entries.c.version == scope.version))
    if scope.collection_id:
        query = query.join(members, members.c.document_id == documents.c.id)
        query = query.where(members.c.collection_id == scope.collection_id)
    return [DocumentRef(*row) for row in connection.execute(query)]


def has_entry(connection: Connection, document_id: str, version: str) -> bool:
    query = select(entries.c.number).where(entries.c.document_id == document_id, entries.c.version == version)
    return connection.scalar(query) is not None


def save(connection: Connection, ref: DocumentRef, version: str, terms: Sequence[int]) -> None:
    """Does nothing if the document was deleted, renamed or read again meanwhile. Its row's lock decides that."""
    unchanged = select(documents.c.id).filter_by(id=ref.document_id, name=ref.name, parse_id=ref.parse_id)
    if connection.scalar(unchanged.with_for_update()) is None:
        return
    connection.execute(delete(entries).where(entries.c.document_id == ref.document_id))
    stored = " ".join(_words(terms)) if connection.dialect.name == "sqlite" else terms
    values = {"document_id": ref.document_id, "tenant": ref.tenant, "version": version, "terms": stored}
    connection.execute(insert(entries), values)


def holders(connection: Connection, terms: Sequence[int]) -> list[Numbers]:
    """For each term, the entries that hold it."""
    if connection.dialect.name == "sqlite":
        found = connection.scalars(_HOLDERS_ON_SQLITE, {"terms": dump(_words(terms))})
    else:
        connection.execute(_USE_THE_INDEX)
        found = connection.scalars(_HOLDERS_ON_POSTGRES, {"terms": terms})
    return list(map(_numbers, found))


def numbers_of(connection: Connection, document_ids: Sequence[str]) -> Numbers:
    query = select(entries.c.number).where(entries.c.document_id.in_(document_ids)).order_by(entries.c.number)
    return np.array(connection.scalars(query).all(), np.int64)


def refs(connection: Connection, scope: Scope, numbers: Sequence[int]) -> dict[int, DocumentRef]:
    """The rows have the last word: whatever the index returned, only this tenant's readable documents come back."""
    query = select(entries.c.number, documents.c.status, *_REF).join(documents, documents.c.id == entries.c.document_id)
    rows = connection.execute(query.where(entries.c.number.in_(numbers)))
    found = {number: DocumentRef(*ref) for number, status, *ref in rows if status == "ready"}
    return {number: ref for number, ref in found.items() if ref.tenant == scope.tenant}


def _words(terms: Sequence[int]) -> list[str]:
    return list(map("{:x}".format, terms))


def _numbers(listed: str | None) -> Numbers:
    return np.fromstring(listed or "", np.int64, sep=",")
