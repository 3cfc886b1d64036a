"""Rows of the search index: one for each document, with its hashed terms in order. FTS5 or GIN inverts them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, LargeBinary, Text, cast, delete, exists, func, insert, select, text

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
# `width_bucket` is a binary search. Joining the empty array in a query of its own fetches each long array only once.
_HELD_ON_POSTGRES = text(
    "SELECT number, (SELECT string_agg(CASE WHEN own[width_bucket(term, own)] = term THEN 't' ELSE 'f' END, '') "
    "FROM unnest(CAST(:terms AS bigint[])) AS term) "
    "FROM (SELECT number, terms || '{}' AS own FROM search_entries WHERE number = ANY(:numbers) OFFSET 0) AS chosen"
)
# The planner sees a narrow table, since long arrays are stored apart, and would read them all for each term.
_USE_THE_INDEX = select(func.set_config("enable_seqscan", "off", True), func.set_config("jit", "off", True))
_WORD = "S11"  # a term on SQLite: ten hexadecimal digits and a space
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
    numbers: Numbers  # of those that are indexed, in order
    may_lag: bool  # a document that has been read may lack its entry
    of_tenant: int  # so many entries share the lists of these

    @property
    def indexed(self) -> int:
        return len(self.numbers)


def coverage(connection: Connection, scope: Scope) -> Coverage:
    of_tenant = select(_LISTED).where(entries.c.tenant == scope.tenant, entries.c.version == scope.version)
    current = np.sort(_numbers(connection.scalar(of_tenant)))
    if scope.collection_id:
        # Indexes alone answer both queries: reading each member's version from its long row costs far more.
        joined = members.outerjoin(entries, entries.c.document_id == members.c.document_id)
        query = select(func.count(), _LISTED).select_from(joined).where(members.c.collection_id == scope.collection_id)
        total, listed = connection.execute(query).one()
        numbers = current[np.isin(current, _numbers(listed))]
        return Coverage(total, numbers, len(numbers) < total, len(current))
    stored = select(func.count(), func.count(documents.c.parse_id)).where(documents.c.tenant == scope.tenant)
    total, parsed = connection.execute(stored).one()
    return Coverage(total, current, len(current) < parsed, len(current))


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
    stored = "".join(_words(sorted(terms))) if connection.dialect.name == "sqlite" else sorted(terms)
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


def holders_among(connection: Connection, scope: Scope, terms: Sequence[int], numbers: Numbers) -> list[Numbers]:
    """The same for a few entries, from their own rows. It costs no more for a term that every document holds."""
    if not terms:
        return []
    if connection.dialect.name == "sqlite":
        words, own = np.array(_words(terms), _WORD), cast(entries.c.terms, LargeBinary)
        chosen = entries.c.number.in_(numbers.tolist())
        rows = connection.execute(select(entries.c.number, own).where(chosen, entries.c.version == scope.version))
        held = {number: _among(words, np.frombuffer(stored, _WORD)) for number, stored in rows}
    else:
        marked = connection.execute(_HELD_ON_POSTGRES, {"terms": terms, "numbers": numbers.tolist()})
        held = {number: np.frombuffer(marks.encode(), "S1") == b"t" for number, marks in marked}
    found = np.array(list(held), np.int64)
    return [found[holds] for holds in np.reshape(list(held.values()), (len(held), len(terms))).astype(bool).T]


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
    return list(map("{:010x} ".format, terms))


def _among(words: NDArray[np.bytes_], ordered: NDArray[np.bytes_]) -> NDArray[np.bool_]:
    return ordered.searchsorted(words) < ordered.searchsorted(words, "right")


def _numbers(listed: str | None) -> Numbers:
    return np.fromstring(listed or "", np.int64, sep=",")
