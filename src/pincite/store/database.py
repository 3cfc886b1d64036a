"""Connections to SQLite or Postgres, behind one set of rules for transactions, locks, time and failures."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from importlib.util import find_spec
from typing import Any

from sqlalchemy import URL, Connection, Double, Engine, Table, create_engine, event, exc, func, make_url, select
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.functions import FunctionElement

from pincite.model.errors import InputError, PinciteError, UnavailableError, missing_extra
from pincite.model.settings import Settings
from pincite.store.files.blobs import disk_errors, disk_full

_BUSY_SECONDS = 30


class _Now(FunctionElement[float]):
    type = Double()
    inherit_cache = True


@compiles(_Now, "sqlite")
def _sqlite_now(*_: Any, **__: Any) -> str:
    return "((julianday('now') - 2440587.5) * 86400.0)"


@compiles(_Now, "postgresql")
def _postgres_now(*_: Any, **__: Any) -> str:
    return "date_part('epoch', clock_timestamp())"


NOW = _Now()  # the database's clock, the only one that all machines share


class Database:
    def __init__(self, settings: Settings) -> None:
        url = _url(settings)
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.name = str(url.database) if self.is_sqlite else url.set(query={}).render_as_string()
        self.engine = _sqlite_engine(url) if self.is_sqlite else _postgres_engine(url, settings)
        # SQLite makes a waiting writer sleep and retry; threads of one process queue here instead.
        self._writer: AbstractContextManager[object] = threading.Lock() if self.is_sqlite else nullcontext()

    @contextmanager
    def read(self) -> Iterator[Connection]:
        with self._errors(), self.engine.connect() as connection:
            yield connection

    @contextmanager
    def write(self, tenant: str | None = None) -> Iterator[Connection]:
        """A transaction. Those that name the same tenant run one at a time, so changes to several rows never race."""
        with self._errors(), self._writer, self.engine.begin() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            elif tenant is not None:
                connection.execute(select(func.pg_advisory_xact_lock(func.hashtextextended(tenant, 0))))
            yield connection

    def scrub(self) -> None:
        """Empty SQLite's write-ahead log, which still holds the rows that were just deleted."""
        if self.is_sqlite:
            with self._writer, self.read() as connection:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (exc.IntegrityError, exc.ProgrammingError, exc.DataError):
            raise
        except exc.DBAPIError as error:
            raise self._failure(error) from error
        except exc.TimeoutError as error:
            raise UnavailableError("database_unavailable", "The database is too busy.", "Try again.") from error

    def _failure(self, error: exc.DBAPIError) -> PinciteError:
        cause = getattr(error.orig, "sqlite_errorname", None) or getattr(error.orig, "sqlstate", None)
        if cause in ("SQLITE_FULL", "SQLITE_IOERR_SHMSIZE", "53100"):
            return disk_full(self.name)
        if cause in ("SQLITE_NOTADB", "SQLITE_CORRUPT"):
            return UnavailableError("damaged_store", f"The database {self.name} is damaged.", "Restore a backup.")
        reason = str(error.orig).strip().partition("\n")[0].rstrip(".")
        remedy = "Check PINCITE_HOME." if self.is_sqlite else "Check that it runs, and PINCITE_DATABASE_URL."
        return UnavailableError("database_unavailable", f"The database {self.name} failed: {reason}.", remedy)


def upsert(
    connection: Connection, table: Table, values: Mapping[str, Any], changes: Mapping[str, Any] | None = None
) -> None:
    """Insert a row, or apply `changes` (by default, `values`) to the row that has its primary key."""
    insert: Any
    if connection.dialect.name == "sqlite":
        from sqlalchemy.dialects import sqlite

        insert = sqlite.insert(table)
    else:
        from sqlalchemy.dialects import postgresql

        insert = postgresql.insert(table)
    connection.execute(insert.values(values).on_conflict_do_update(table.primary_key, set_=changes or values))


def _url(settings: Settings) -> URL:
    if not settings.database_url:
        with disk_errors(settings.home):
            settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        return URL.create("sqlite", database=str(settings.home / "pincite.db"))
    try:
        url = make_url(settings.database_url)
    except (exc.ArgumentError, ValueError):
        url = URL.create("unknown")
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database:
        return url
    remedy = "Write it as postgresql+psycopg://user:password@host/database."
    raise InputError("bad_setting", "PINCITE_DATABASE_URL does not name a Postgres database.", remedy)


def _sqlite_engine(url: URL) -> Engine:
    # The driver opens no transactions by itself: `write` takes the lock at once, and readers take none.
    arguments = {"timeout": _BUSY_SECONDS, "isolation_level": None}
    engine = create_engine(url, connect_args=arguments, max_overflow=-1, pool_size=10, hide_parameters=True)

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA secure_delete = ON")  # a deleted quote must not linger in a free page

    return engine


def _postgres_engine(url: URL, settings: Settings) -> Engine:
    if not find_spec("psycopg"):
        raise missing_extra("server", "Postgres")
    engine = create_engine(
        url,
        connect_args={"connect_timeout": 5, "keepalives_idle": 30, "tcp_user_timeout": 30_000},
        pool_pre_ping=True,
        pool_size=6,
        max_overflow=6,
        hide_parameters=True,
    )

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        # A process that freezes inside a transaction loses its locks along with its leases.
        connection.execute(f"SET idle_in_transaction_session_timeout = {int(max(settings.lease_seconds, 5) * 1000)}")
        connection.commit()

    return engine
