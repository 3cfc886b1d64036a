"""Making and changing collections, and renaming documents. Each change is one audited transaction."""

import unicodedata
from collections.abc import Sequence

from sqlalchemy import Connection

from pincite.model.collection import Collection
from pincite.model.errors import InputError
from pincite.model.stored import StoredDocument
from pincite.store.database import Database
from pincite.store.rows import audit, collections, documents
from pincite.store.rows.documents import DocumentRow
from pincite.store.rows.keys import Caller
from pincite.store.values import checked_collection, storable

_LONGEST_DOCUMENT_NAME = 255


def list_collections(database: Database, tenant: str) -> list[Collection]:
    with database.read() as connection:
        return collections.listed(connection, tenant)


def members(connection: Connection, tenant: str, name: str) -> list[DocumentRow]:
    """For work on all of a collection: in the order in which they were stored, whatever their status."""
    rows = documents.newest_first(connection, tenant, collection_id=collections.id_of(connection, tenant, name))
    if not rows:
        raise empty_collection(name)
    return rows[::-1]


def empty_collection(name: str) -> InputError:
    return InputError("no_documents", f"The collection {name!r} holds no readable document.", "Add some to it.")


def collect(connection: Connection, caller: Caller, name: str, document_ids: Sequence[str]) -> Collection:
    """Put stored documents in a collection, which is made if it is new. The transaction must name the tenant."""
    tenant, name = caller.tenant, checked_collection(name)
    documents.get_all(connection, tenant, document_ids)
    collection_id = collections.find(connection, tenant, name) or collections.create(connection, tenant, name)
    collections.add_documents(connection, collection_id, document_ids)
    collections.mark_used(connection, collection_id)
    audit.record(connection, caller, "collection.add", collection_id, *document_ids)
    return collections.listed(connection, tenant, collection_id)[0]


def remove_from_collection(database: Database, caller: Caller, name: str, document_ids: Sequence[str]) -> None:
    with database.write(caller.tenant) as connection:
        collection_id = collections.id_of(connection, caller.tenant, name)
        documents.get_all(connection, caller.tenant, document_ids)
        collections.remove_documents(connection, collection_id, document_ids)
        audit.record(connection, caller, "collection.remove", collection_id, *document_ids)


def rename_collection(database: Database, caller: Caller, name: str, new_name: str) -> Collection:
    with database.write(caller.tenant) as connection:
        collection_id = collections.id_of(connection, caller.tenant, name)
        if collections.find(connection, caller.tenant, checked_collection(new_name)) not in (None, collection_id):
            raise InputError(
                "collection_exists", f"There is a collection {new_name!r} already.", "Choose another name."
            )
        collections.rename(connection, collection_id, new_name)
        audit.record(connection, caller, "collection.rename", collection_id)
        return collections.listed(connection, caller.tenant, collection_id)[0]


def delete_collection(database: Database, caller: Caller, name: str) -> None:
    with database.write(caller.tenant) as connection:
        collection_id = collections.id_of(connection, caller.tenant, name)
        collections.remove(connection, collection_id)
        audit.record(connection, caller, "collection.delete", collection_id)


def rename_document(database: Database, caller: Caller, document_id: str, name: str) -> StoredDocument:
    """Stored results keep the name that they were made with."""
    name = storable(name).strip()
    if not 0 < len(name) <= _LONGEST_DOCUMENT_NAME or "Cc" in map(unicodedata.category, name):
        remedy = f"Use 1 to {_LONGEST_DOCUMENT_NAME} characters, on one line."
        raise InputError("bad_name", f"{name[:100]!r} cannot name a document.", remedy)
    with database.write(caller.tenant) as connection:
        documents.get(connection, caller.tenant, document_id)
        documents.change(connection, document_id, name=name)
        audit.record(connection, caller, "document.rename", document_id)
        return documents.get(connection, caller.tenant, document_id).listed
