"""Keeps the database at the current revision. Alembic is slow to import, so only a real upgrade loads it."""

import time
from importlib.resources import files
from typing import Any

from sqlalchemy import Connection, exc, inspect, text

from pincite.model.errors import SetupError
from pincite.store.database import Database
from pincite.store.tables import SEARCH_TERMS_ON_SQLITE, metadata

HEAD = "0003"
_MIGRATION_LOCK = "*"  # no tenant has this name


def ensure_current(database: Database) -> None:
    """SQLite is upgraded on sight. Postgres is shared, so its operator chooses the moment."""
    with database.read() as connection:
        revision = _revision(connection, database)
    if revision == HEAD:
        return
    if not database.is_sqlite:
        raise SetupError("schema_behind", f"The database {database.name} is not up to date.", "Run `pincite migrate`.")
    _use_write_ahead_log(database)
    with database.write() as connection:
        revision = _revision(connection, database)
        if revision is None:
            metadata.create_all(connection)
            for statement in SEARCH_TERMS_ON_SQLITE:
                connection.exec_driver_sql(statement)
            connection.execute(text("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL PRIMARY KEY)"))
            connection.execute(text("INSERT INTO alembic_version VALUES (:head)"), {"head": HEAD})
    if revision not in (None, HEAD):
        migrate(database)


def migrate(database: Database) -> str | None:
    """Apply all revisions in one transaction, and return the one that the database was at."""
    from alembic import command

    if database.is_sqlite:
        _use_write_ahead_log(database)
    with database.write(_MIGRATION_LOCK) as connection:
        before = _revision(connection, database)
        command.upgrade(alembic_config(connection), "head")
    return before


def alembic_config(connection: Connection | None = None) -> Any:
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(files("pincite.migrations")).replace("%", "%%"))
    return config


def _revision(connection: Connection, database: Database) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if revision and revision > HEAD:
        raise SetupError("store_too_new", f"A newer pincite wrote the database {database.name}.", "Upgrade pincite.")
    return revision


def _use_write_ahead_log(database: Database) -> None:
    """The switch ignores SQLite's busy timeout, and two first commands may try it at once."""
    with database.read() as connection:
        for attempts_left in reversed(range(100)):
            try:
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")
                return
            except exc.OperationalError as error:
                if not attempts_left or getattr(error.orig, "sqlite_errorname", "") != "SQLITE_BUSY":
                    raise
                time.sleep(0.05)
