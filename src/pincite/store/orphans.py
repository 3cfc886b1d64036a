"""Removes folders that no row uses. Files are outside transactions, so a folder is noted before it may be orphaned."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from sqlalchemy import ColumnElement, Connection, and_, delete, exists, or_, select

from pincite.store.database import NOW, Database, upsert
from pincite.store.files.blobs import BlobStore, source_folder
from pincite.store.files.parse_file import parse_folder
from pincite.store.tables import documents, loose_folders, parses

_WRITE_GRACE_SECONDS = 2 * 86400  # an interrupted scan can resume for this long
_SECOND_PASS_SECONDS = 600  # work that was under way during a delete may still write a cache
_UNUSED = and_(
    ~exists().where(parses.c.tenant == loose_folders.c.tenant, parses.c.id == loose_folders.c.parse_id),
    or_(
        loose_folders.c.parse_id.is_not(None),
        ~exists().where(documents.c.tenant == loose_folders.c.tenant, documents.c.sha256 == loose_folders.c.sha256),
    ),
)


@dataclass(frozen=True, slots=True)
class Folder:
    """That of a source, or of one of its parses."""

    tenant: str
    sha256: str
    parse_id: str | None = None

    @property
    def prefix(self) -> str:
        return parse_folder(self.tenant, self.parse_id) if self.parse_id else source_folder(self.tenant, self.sha256)


def note(connection: Connection, folder: Folder, *, deleted: bool = False) -> None:
    due_at = NOW + (_SECOND_PASS_SECONDS if deleted else _WRITE_GRACE_SECONDS)
    upsert(connection, loose_folders, {"folder": folder.prefix, "deleted": deleted, "due_at": due_at} | asdict(folder))


def remove_unused(database: Database, blobs: BlobStore, folders: Sequence[Folder]) -> None:
    for folder in folders:
        with database.write(folder.tenant) as connection:
            this_one = loose_folders.c.folder == folder.prefix
            if _folders(connection, this_one & _UNUSED):
                blobs.delete_folder(folder.prefix)
            connection.execute(delete(loose_folders).where(this_one, loose_folders.c.due_at <= NOW))


def due(connection: Connection) -> list[Folder]:
    return _folders(connection, loose_folders.c.due_at <= NOW)


def just_deleted(connection: Connection) -> list[Folder]:
    """What every process should drop from its memory and its local copies."""
    return _folders(connection, loose_folders.c.deleted & _UNUSED)


def _folders(connection: Connection, condition: ColumnElement[bool]) -> list[Folder]:
    query = select(loose_folders.c.tenant, loose_folders.c.sha256, loose_folders.c.parse_id).where(condition)
    return [Folder(*row) for row in connection.execute(query)]
