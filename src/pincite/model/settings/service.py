"""Settings of storage, jobs and the HTTP API."""

from dataclasses import dataclass
from pathlib import Path

from pincite.model.settings.base import setting


@dataclass(frozen=True, kw_only=True)
class ServiceSettings:
    home: Path = setting(Path("~/.pincite"), "Folder for the database and the stored files.")
    database_url: str | None = setting(None, "Postgres, as `postgresql+psycopg://…`. Default: SQLite in the home.")
    broker_url: str | None = setting(None, "Redis, for Celery workers. Default: threads in the server.")
    blob_url: str | None = setting(None, "A shared folder or `s3://bucket/prefix`. Default: a folder in the home.")
