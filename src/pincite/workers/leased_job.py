"""A job under one worker's lease: the only way in which a worker writes."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from sqlalchemy import Connection

from pincite.model.errors import UnavailableError
from pincite.model.progress import Progress
from pincite.store.database import Database
from pincite.store.rows import jobs, leases
from pincite.store.rows.jobs import JobRow

T = TypeVar("T")
_PROGRESS_SECONDS = 0.2
_TEXT_SECONDS = 0.05
_COMMIT_PATIENCE_SECONDS = 60


class LeaseLostError(BaseException):
    """The job was cancelled, or another worker has it now. Like Ctrl-C, it passes every `except Exception`."""


class StoppingError(BaseException):
    """The process is shutting down, and the job goes back to its queue."""


class LeasedJob:
    def __init__(self, database: Database, job: JobRow) -> None:
        self.job, self._database = job, database
        self.lost, self.stopping = threading.Event(), threading.Event()
        self.streamed_text = False
        self._progress = self._stored_progress = job.progress
        self._text: list[str] = []
        self.started_at = self._written_at = time.monotonic()

    def on_progress(self, progress: Progress) -> None:
        known = self._progress
        if progress.stage not in ("parse", "ocr"):  # later stages keep the count of what was read
            progress = replace(progress, pages_ocred=known.pages_ocred, pages_failed=known.pages_failed)
        self._progress = progress
        self._report(_PROGRESS_SECONDS)

    def on_text(self, text: str) -> None:
        self.streamed_text = True
        self._text.append(text)
        self._report(_TEXT_SECONDS)

    def set_progress(self, progress: Progress) -> None:
        """Stored with the next commit."""
        self._progress = progress

    def add_text(self, text: str) -> None:
        """Stored with the next commit."""
        self._text.append(text)

    def commit(self, change: Callable[[Connection], T]) -> T:
        """Apply a change if the job is still this worker's. Finished work waits out a short outage of the database."""
        deadline = time.monotonic() + _COMMIT_PATIENCE_SECONDS
        while True:
            try:
                return self._write(self.job.tenant, change)
            except UnavailableError as error:
                if error.code != "database_unavailable" or time.monotonic() > deadline or self.stopping.wait(0.5):
                    raise

    def _report(self, interval: float) -> None:
        if self.lost.is_set():
            raise LeaseLostError
        if self.stopping.is_set():
            raise StoppingError
        has_news = self._text or self._progress != self._stored_progress
        if has_news and time.monotonic() - self._written_at >= interval:
            with suppress(UnavailableError):  # the work goes on, and the next report catches up
                self._write(None, lambda _: None)
            self._written_at = time.monotonic()

    def _write(self, tenant: str | None, change: Callable[[Connection], T]) -> T:
        progress, pieces = self._progress, len(self._text)
        with self._database.write(tenant) as connection:
            if not leases.holds(connection, self.job):
                raise LeaseLostError
            if progress != self._stored_progress:
                jobs.add_event(connection, self.job.id, "progress", progress)
            if pieces:
                jobs.add_event(connection, self.job.id, "text", {"text": "".join(self._text[:pieces])})
            outcome = change(connection)
        self._stored_progress = progress
        del self._text[:pieces]
        return outcome
