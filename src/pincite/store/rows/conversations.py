"""The turns of conversations. A conversation is whatever name its client gives it, within a tenant."""

from collections.abc import Sequence

from sqlalchemy import Connection, delete, insert, select

from pincite.model.answer import REMEMBERED_TURNS, Turn
from pincite.store.database import NOW
from pincite.store.tables import turn_documents, turns
from pincite.store.values import dump, load, storable


def recent(connection: Connection, tenant: str, conversation_id: str) -> list[Turn]:
    """Oldest first."""
    query = select(turns.c.turn).where(turns.c.tenant == tenant, turns.c.conversation_id == storable(conversation_id))
    latest = connection.scalars(query.order_by(turns.c.number.desc()).limit(REMEMBERED_TURNS)).all()
    return [load(turn, Turn) for turn in reversed(latest)]


def quoted_documents(turn: Turn, history: Sequence[Turn]) -> set[str]:
    """A follow-up can repeat a value from an earlier turn's documents, so it goes when they do."""
    return {document_id for each in (turn, *history) for document_id in each.document_ids}


def add(connection: Connection, tenant: str, conversation_id: str, turn: Turn, history: Sequence[Turn]) -> None:
    row = insert(turns).values(
        tenant=tenant, conversation_id=storable(conversation_id), turn=dump(turn), created_at=NOW
    )
    number = connection.scalar(row.returning(turns.c.number))
    links = [{"turn_number": number, "document_id": document_id} for document_id in quoted_documents(turn, history)]
    connection.execute(insert(turn_documents), links)


def forget_document(connection: Connection, document_id: str) -> None:
    quoting = select(turn_documents.c.turn_number).where(turn_documents.c.document_id == document_id)
    connection.execute(delete(turns).where(turns.c.number.in_(quoting)))


def expire(connection: Connection, seconds: float) -> None:
    connection.execute(delete(turns).where(turns.c.created_at < NOW - seconds))
