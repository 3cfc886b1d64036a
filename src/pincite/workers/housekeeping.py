"""Chores that every process of the service does now and then. Each is safe to run in many processes at once."""

import shutil
import threading
import time
from collections.abc import Callable, Collection
from contextlib import suppress

from pincite.docparser.source import VERSION_MARK
from pincite.model.errors import NotFoundError, PinciteError
from pincite.pipeline.core import Pipeline
from pincite.store import orphans
from pincite.store.files.s3 import S3Blobs
from pincite.store.rows import audit, conversations, documents, idempotency, jobs
from pincite.store.rows.counters import Tally
from pincite.store.rows.keys import Caller
from pincite.workers.intake import add_upload_job
from pincite.workers.logs import log_failure
from pincite.workers.runner import Waker
from pincite.workers.webhooks import WebhookSender

_DAY = 86400
_PREWARMED_DOCUMENTS = 10
_WEBHOOK_THREADS = 2


class Housekeeping:
    """`queues` are those that this process serves."""

    def __init__(self, pipeline: Pipeline, waker: Waker, tally: Tally, queues: Collection[str]) -> None:
        self._pipeline, self._database, self._waker, self._tally = pipeline, pipeline.database, waker, tally
        self._closed = threading.Event()
        self._counting = threading.Lock()
        self._counted: dict[tuple[str, str], int] = {}
        self.every(2, self.store_counts, self._forget_deleted)
        self.every(60, self._expire, self._remove_loose_files, self._sweep_memory)
        for _ in range(_WEBHOOK_THREADS if pipeline.settings.webhook_hosts else 0):
            self.every(0.5, WebhookSender(pipeline.settings, pipeline.database, tally).send_due)
        if "questions" in queues:
            self.every(None, self._prewarm)
        if "parse" in queues:
            self.every(60, self._index_what_is_missing)
        if "ocr" in queues:
            self.every(None, self._reread_what_is_now_readable)

    def every(self, seconds: float | None, *chores: Callable[[], None]) -> None:
        """Run chores now, and then at this interval, if there is one."""

        def repeat() -> None:
            while True:
                for chore in chores:
                    try:
                        chore()
                    except Exception as error:
                        log_failure("chore_failed", error, chore=chore.__name__.strip("_"))
                if seconds is None or self._closed.wait(seconds):
                    return

        threading.Thread(target=repeat, name="housekeeping", daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        with suppress(PinciteError):
            self.store_counts()

    def store_counts(self) -> None:
        with self._counting:
            stats = self._pipeline.questions.shards.stats() if self._pipeline.has_questions else {}
            for tier, counts in stats.items():
                for kind in ("hits", "misses", "evictions"):
                    self._tally.add("tiers", tier, kind, amount=counts[kind] - self._counted.get((tier, kind), 0))
                    self._counted[tier, kind] = counts[kind]
            self._tally.flush()

    def _forget_deleted(self) -> None:
        with self._database.read() as connection:
            folders = orphans.just_deleted(connection)
        self._pipeline.forget(folders)

    def _expire(self) -> None:
        with self._database.write() as connection:
            idempotency.expire(connection)
        if not (days := self._pipeline.settings.retention_days):
            return
        with self._database.write() as connection:
            jobs.expire(connection, days * _DAY)
            conversations.expire(connection, days * _DAY)
            unused = documents.unused_for(connection, days * _DAY, 500)
        for document in unused:
            with suppress(NotFoundError):
                self._pipeline.delete(document.tenant, document.id, actor="retention")

    def _remove_loose_files(self) -> None:
        with self._database.read() as connection:
            folders = orphans.due(connection)
        orphans.remove_unused(self._database, self._pipeline.blobs, folders)
        if isinstance(self._pipeline.blobs, S3Blobs):
            self._pipeline.blobs.drop_unused_copies()
        for upload in (self._pipeline.settings.home / "uploads").glob("*"):  # left by a server that was killed
            with suppress(OSError):
                if max(path.stat().st_mtime for path in (upload, *upload.iterdir())) < time.time() - 3600:
                    shutil.rmtree(upload)

    def _sweep_memory(self) -> None:
        if self._pipeline.has_questions:
            self._pipeline.questions.shards.sweep()

    def _prewarm(self) -> None:
        with self._database.read() as connection:
            refs = [row.ref for row in documents.most_used(connection, _PREWARMED_DOCUMENTS)]
        self._pipeline.questions.shards.prewarm(refs)

    def _index_what_is_missing(self) -> None:
        """After an upgrade, or the loss of the search index."""
        from pincite.pipeline.search_index import SearchIndex

        with self._database.read() as connection:
            tenants = documents.tenants(connection)
        for tenant in tenants:
            SearchIndex.of(self._pipeline, tenant, None)

    def _reread_what_is_now_readable(self) -> None:
        with self._database.read() as connection:
            candidates = documents.with_warnings(connection, VERSION_MARK)
        for candidate in filter(self._pipeline.ingest.can_improve, candidates):
            with suppress(NotFoundError), self._database.write(candidate.tenant) as connection:
                document = documents.get(connection, candidate.tenant, candidate.id)
                if document.parse_id == candidate.parse_id and not jobs.open_upload(connection, document):
                    job_id = add_upload_job(connection, document.tenant, document.id, step="ocr")
                    audit.record(
                        connection, Caller(document.tenant, "service"), "document.reparse", document.id, job_id
                    )
            self._waker.wake("ocr")
