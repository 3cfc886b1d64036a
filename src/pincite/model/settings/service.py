"""Settings of storage, jobs and the HTTP API."""

from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta

from pincite.model.settings.base import group, setting

_Count = Annotated[int, Meta(ge=1)]
_Span = Annotated[float, Meta(gt=0)]


@group
class ServiceSettings:
    home: Path = setting(Path("~/.pincite"), "Folder for the database and the stored files.")
    database_url: str | None = setting(None, "Postgres, as `postgresql+psycopg://…`. Default: SQLite in the home.")
    broker_url: str | None = setting(None, "Redis, for Celery workers. Default: threads in the server.")
    blob_url: str | None = setting(None, "A shared folder or `s3://bucket/prefix`. Default: a folder in the home.")
    retention_days: _Span | None = setting(
        None, "The service deletes unused documents, ended jobs and turns after this many days. Default: never."
    )

    question_threads: _Count = setting(4, "Questions that one process answers at once.")
    parse_threads: _Count = setting(2, "Files that one process parses at once.")
    ocr_threads: _Count = setting(2, "Scans that one process reads at once, so that a long one holds up no other.")
    batch_threads: _Count = setting(1, "Rows of comparisons and grids that one process works on at once.")
    lease_seconds: _Span = setting(30.0, "How long a silent worker keeps a job before another takes it over.")
    step_timeout: _Span = setting(3600.0, "Most seconds for one step of a job, such as a question or a batch's row.")
    reading_step_timeout: _Span = setting(86400.0, "The same for parsing or OCR, which have limits for each page too.")
    retry_seconds: _Span = setting(5.0, "The wait before a job or webhook is tried again. Later waits are longer.")

    max_upload_mb: _Count = setting(500, "Most megabytes in one upload.")
    max_open_jobs: _Count = setting(2000, "Most unfinished jobs of one tenant. Each row of a batch counts.")
    requests_per_minute: _Count = setting(6000, "Most requests of one API key to one server process.")
    webhook_hosts: tuple[str, ...] = setting((), "Where webhooks may go, each as `host` or `host:port`.")
    webhook_secret: str | None = setting(None, "A long random text, from which each tenant's signing secret is made.")
    log_level: Literal["debug", "info", "warning", "error"] = setting("info", "Least level that the service logs.")
