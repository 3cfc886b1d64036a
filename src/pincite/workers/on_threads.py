"""The embedded workers: a few threads for each queue, inside the server."""

import threading
import time

from pincite.model.errors import PinciteError
from pincite.model.settings import Settings
from pincite.pipeline.core import Pipeline
from pincite.store.rows import leases
from pincite.store.rows.counters import Tally
from pincite.store.rows.jobs import QUEUES
from pincite.workers.logs import log_failure
from pincite.workers.runner import QUESTION_GRACE_SECONDS, Runner

_LOOK_SECONDS = 0.5  # nobody announces a lease that ran out, or a retry that is due


def threads_for(queue: str, settings: Settings) -> int:
    return {
        "questions": settings.question_threads,
        "parse": settings.parse_threads,
        "ocr": settings.ocr_threads,
        "batches": settings.batch_threads,
    }[queue]


class ThreadWorkers:
    def __init__(self, pipeline: Pipeline, tally: Tally) -> None:
        self._pipeline, self._runner = pipeline, Runner(pipeline, self, tally)
        self._bells = {queue: threading.Semaphore(0) for queue in QUEUES}
        self._stopping = False
        self._threads = [
            threading.Thread(target=self._work, args=(queue,), name=queue, daemon=True)
            for queue in QUEUES
            for _ in range(threads_for(queue, pipeline.settings))
        ]
        for thread in self._threads:
            thread.start()

    def wake(self, queue: str, count: int = 1) -> None:
        """One thread for each job: waking them all would have them race for the write lock."""
        self._bells[queue].release(max(1, count))

    def is_healthy(self) -> bool:
        return all(thread.is_alive() for thread in self._threads)

    def close(self) -> None:
        self._stopping = True
        self._runner.stop()
        for queue in QUEUES:
            self.wake(queue, len(self._threads))
        deadline = time.monotonic() + QUESTION_GRACE_SECONDS + 5
        for thread in self._threads:
            thread.join(max(0, deadline - time.monotonic()))

    def _work(self, queue: str) -> None:
        while not self._stopping:
            if not (self._has_work(queue) and self._runner.run_next(queue)):
                self._bells[queue].acquire(timeout=_LOOK_SECONDS)

    def _has_work(self, queue: str) -> bool:
        """A look without the write lock, which commands in other processes may want."""
        try:
            with self._pipeline.database.read() as connection:
                return leases.count_ready(connection, queue, 1) > 0
        except Exception as error:  # nothing would start this thread again
            if not isinstance(error, PinciteError):
                log_failure("claim_failed", error, queue=queue)
            return False
