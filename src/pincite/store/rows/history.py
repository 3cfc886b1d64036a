"""The work that a tenant can find again: each job that has `search_text`, and each conversation once."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import ColumnElement, Connection, Select, exists, func, or_, select, tuple_, update

from pincite.store.rows.documents import Cursor
from pincite.store.rows.jobs import WITHOUT_RESULT, JobRow
from pincite.store.tables import documents, job_documents, jobs
from pincite.store.values import storable

_other, _using = jobs.alias("other"), jobs.alias("user_of_document")
_THREAD = func.coalesce(jobs.c.conversation_id, jobs.c.id)
_IS_LATEST_TURN = ~exists().where(
    _other.c.conversation_id == jobs.c.conversation_id,
    _other.c.tenant == jobs.c.tenant,
    _other.c.search_text.is_not(None),
    _other.c.number > jobs.c.number,
)


def newest_first(
    connection: Connection,
    tenant: str,
    limit: int,
    after: Cursor | None,
    *,
    words: Sequence[str] = (),
    job_type: str | None = None,
    document_id: str | None = None,
) -> list[JobRow]:
    """Of a conversation, the latest turn. Each word must be in a name, a question or a document's name."""
    query = select(*WITHOUT_RESULT).where(jobs.c.tenant == tenant, jobs.c.search_text.is_not(None), _IS_LATEST_TURN)
    for word in map(storable, words):
        named = _uses(tenant, documents.c.name.icontains(word, autoescape=True))
        asked = _other.c.search_text.contains(word.casefold(), autoescape=True)
        query = query.where(_some_turn(tenant, or_(asked, _other.c.name.icontains(word, autoescape=True), named)))
    if document_id:
        query = query.where(_some_turn(tenant, _uses(tenant, documents.c.id == storable(document_id))))
    if job_type:
        query = query.where(jobs.c.type == job_type)
    if after:
        query = query.where(tuple_(jobs.c.created_at, jobs.c.id) < after)
    query = query.order_by(jobs.c.created_at.desc(), jobs.c.id.desc()).limit(limit)
    return [JobRow.of(row) for row in connection.execute(query)]


def turns(connection: Connection, tenant: str, latest: Sequence[JobRow]) -> dict[str, list[JobRow]]:
    """By the id of each of these jobs: its whole conversation in order, or else itself."""
    names = {storable(job.request.conversation_id): job.id for job in latest if job.request.conversation_id}
    query = select(*WITHOUT_RESULT).where(jobs.c.tenant == tenant, jobs.c.search_text.is_not(None))
    found = defaultdict(list)
    for row in connection.execute(query.where(jobs.c.conversation_id.in_(names)).order_by(jobs.c.number)):
        found[names[row.conversation_id]].append(JobRow.of(row))
    return {job.id: found.get(job.id, [job]) for job in latest}


def unfinished_rows(connection: Connection, batch_ids: Sequence[str]) -> dict[str, int]:
    """How many rows of each batch failed or were cancelled, and still have their document."""
    has_document = exists().where(
        job_documents.c.job_id == jobs.c.id, job_documents.c.document_id == jobs.c.document_id
    )
    query = select(jobs.c.parent_id, func.count()).where(jobs.c.parent_id.in_(batch_ids), has_document)
    query = query.where(jobs.c.status.in_(("failed", "cancelled"))).group_by(jobs.c.parent_id)
    return dict(connection.execute(query).tuples().all())


def document_names(connection: Connection, tenant: str) -> dict[str, str]:
    rows = connection.execute(select(documents.c.id, documents.c.name).where(documents.c.tenant == tenant))
    return {row.id: row.name for row in rows}


def rename(connection: Connection, job: JobRow, name: str | None) -> None:
    """A conversation has one name for all its turns."""
    named = jobs.c.id == job.id
    if conversation_id := job.request.conversation_id:
        named = jobs.c.conversation_id == storable(conversation_id)
    listed = jobs.c.search_text.is_not(None)
    connection.execute(update(jobs).where(jobs.c.tenant == job.tenant, named, listed).values(name=name))


def _some_turn(tenant: str, condition: ColumnElement[bool]) -> ColumnElement[bool]:
    threads = select(func.coalesce(_other.c.conversation_id, _other.c.id))
    return _THREAD.in_(threads.where(_other.c.tenant == tenant, _other.c.search_text.is_not(None), condition))


def _uses(tenant: str, document: ColumnElement[bool]) -> ColumnElement[bool]:
    """A batch uses the documents of its rows."""
    users: Select[tuple[str]] = (
        select(func.coalesce(_using.c.parent_id, _using.c.id))
        .join_from(documents, job_documents, job_documents.c.document_id == documents.c.id)
        .join(_using, _using.c.id == job_documents.c.job_id)
    )
    return _other.c.id.in_(users.where(documents.c.tenant == tenant, document))
