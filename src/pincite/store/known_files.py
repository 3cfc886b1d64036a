"""Local files that the default SQLite store has read before, found without SQLAlchemy.

Importing SQLAlchemy takes longer than answering does. Whatever is unusual finds nothing here, and takes the full path.
"""

import sqlite3
import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import msgspec

from pincite.model.document import Note
from pincite.store.values import SQLITE_FILE, load

# Change it only with the queries below: an older or newer store is left to `schema.ensure_current`.
REVISION = "0001"
_FIND = """
    SELECT d.id, d.sha256, d.files, p.id, p.recipe, p.summary
    FROM documents d JOIN parses p ON p.tenant = d.tenant AND p.id = d.parse_id
    WHERE d.tenant = ? AND d.origin = ? AND d.status = 'ready'
      AND (SELECT version_num FROM alembic_version) = ?
      AND NOT EXISTS (SELECT 1 FROM parses WHERE tenant = p.tenant AND sha256 = p.sha256 AND made_at > p.made_at)
"""
_MARK_USED = "UPDATE documents SET uses = uses + 1, used_at = ? WHERE id = ?"


class KnownFile(msgspec.Struct, frozen=True):
    document_id: str
    sha256: str
    files: tuple[str, ...]
    parse_id: str
    recipe: str
    warnings: tuple[Note, ...]


class _Summary(msgspec.Struct):
    warnings: tuple[Note, ...] = ()


def find(home: Path, tenant: str, origins: Sequence[str]) -> list[list[KnownFile]]:
    """For each path, one entry for each content that it has had. Raises `sqlite3.Error`."""
    with closing(_connect(home)) as connection:
        found = [connection.execute(_FIND, (tenant, origin, REVISION)).fetchall() for origin in origins]
    return [[_known(*row) for row in rows] for rows in found]


def mark_used(home: Path, document_ids: Sequence[str]) -> None:
    """Raises `sqlite3.Error`."""
    with closing(_connect(home)) as connection, connection:
        connection.executemany(_MARK_USED, [(time.time(), document_id) for document_id in document_ids])


def _connect(home: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{(home / SQLITE_FILE).as_uri()}?mode=rw", uri=True)


def _known(document_id: str, sha256: str, files: str, parse_id: str, recipe: str, summary: str) -> KnownFile:
    return KnownFile(
        document_id, sha256, load(files, tuple[str, ...]), parse_id, recipe, load(summary, _Summary).warnings
    )
