"""Celery on Redis. A message means only "look at this queue", so losing or doubling one does no harm.

An upload's steps are chained through its row: each commit names the next step, then a message wakes that queue.
A Celery canvas would keep the chain inside the message, where a restart of Redis loses it.
"""

import logging
import os
import socket
import threading
from collections import Counter
from typing import Any

from pincite.model.errors import InputError, missing_extra
from pincite.model.settings import Settings
from pincite.pipeline.core import Pipeline
from pincite.store.rows import leases
from pincite.store.rows.counters import Tally
from pincite.workers.housekeeping import Housekeeping
from pincite.workers.logs import log, log_failure
from pincite.workers.on_threads import threads_for
from pincite.workers.runner import Runner

_TASK = "pincite.run_next"
_MOST_WAKE_UPS = 100
_PATIENT_LOOKS = 3


def celery_app(settings: Settings) -> Any:
    try:
        from celery import Celery
    except ImportError as error:
        raise missing_extra("server", "PINCITE_BROKER_URL") from error
    if not (settings.broker_url or "").startswith(("redis://", "rediss://", "redis+socket://")):
        remedy = "Set it to redis://host:6379/0. Without a broker, `pincite serve` runs the jobs itself."
        raise InputError("bad_setting", "PINCITE_BROKER_URL does not name a Redis server.", remedy)
    app = Celery("pincite", broker=_verified(settings.broker_url or ""), set_as_current=False)
    app.conf.update(
        task_ignore_result=True,
        task_publish_retry=False,
        # No limit: a wake-up that a busy worker takes is no loss, since an idle one finds the job by itself.
        worker_prefetch_multiplier=0,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        worker_redirect_stdouts=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_transport_options={"socket_connect_timeout": 3, "socket_timeout": 10, "socket_keepalive": True},
    )
    return app


def _verified(url: str) -> str:
    """Kombu checks no certificate of a `rediss://` address unless it is told to."""
    if not url.startswith("rediss://") or "ssl_cert_reqs=" in url:
        return url
    return f"{url}{'&' if '?' in url else '?'}ssl_cert_reqs=required"


class CeleryWaker:
    """Publishes from a thread of its own, so that a request never waits for Redis."""

    def __init__(self, settings: Settings) -> None:
        self.app = celery_app(settings)
        self._pending: Counter[str] = Counter()
        self._news = threading.Condition()
        self._closed = False
        self._thread = threading.Thread(target=self._publish, name="wake-ups", daemon=True)
        self._thread.start()

    def wake(self, queue: str, count: int = 1) -> None:
        with self._news:
            self._pending[queue] = min(self._pending[queue] + count, _MOST_WAKE_UPS)
            self._news.notify()

    def is_healthy(self) -> bool:
        try:
            with self.app.connection_for_write() as connection:
                connection.ensure_connection(max_retries=0)
        except Exception:
            return False
        return True

    def close(self) -> None:
        with self._news:
            self._closed = True
            self._news.notify()
        self._thread.join(2)

    def _publish(self) -> None:
        while not self._closed:
            with self._news:
                self._news.wait_for(lambda: self._pending or self._closed)
                pending, self._pending = self._pending, Counter()
            try:
                for queue in pending.elements():
                    self.app.send_task(_TASK, queue=f"pincite.{queue}", ignore_result=True)
            except Exception as error:
                log_failure("wake_up_not_sent", error)


class _Consumer:
    """Runs one step for each wake-up, and makes up for the wake-ups that do not come."""

    def __init__(self, pipeline: Pipeline, runner: Runner, waker: CeleryWaker, queue: str) -> None:
        self._database, self._runner, self._waker, self._queue = pipeline.database, runner, waker, queue
        self.threads = threads_for(queue, pipeline.settings)
        self._slots = threading.Semaphore(self.threads)
        self._unanswered_looks = 0

    def on_wake_up(self) -> None:
        self._unanswered_looks = 0
        with self._slots:
            self._runner.run_next(self._queue)

    def look(self) -> None:
        """Only an idle worker sends wake-ups, and only for jobs that are ready, so they cannot pile up."""
        if self._runner.busy >= self.threads:
            return
        with self._database.read() as connection:
            ready = leases.count_ready(connection, self._queue, _MOST_WAKE_UPS)
        if not ready:
            return
        self._unanswered_looks += 1
        if self._unanswered_looks <= _PATIENT_LOOKS:
            self._waker.wake(self._queue, ready)
            return
        log("working_without_broker", logging.WARNING, queue=self._queue)
        self._waker.wake(self._queue)  # its arrival ends this state
        for _ in range(min(ready, self.threads - self._runner.busy)):
            threading.Thread(target=self._drain, name=self._queue).start()

    def _drain(self) -> None:
        with self._slots:
            while self._runner.run_next(self._queue) and self._unanswered_looks:
                pass


def run_worker(settings: Settings, queue: str) -> int:
    """Serve one queue until a signal arrives. Threads share the open documents; parsing has its own subprocesses."""
    waker, pipeline = CeleryWaker(settings), Pipeline(settings)
    tally = Tally(pipeline.database)
    runner = Runner(pipeline, waker, tally)
    consumer = _Consumer(pipeline, runner, waker, queue)
    threads = consumer.threads

    def run_next() -> None:
        consumer.on_wake_up()

    waker.app.task(run_next, name=_TASK)

    from celery import signals

    signals.setup_logging.connect(lambda **_: None, weak=False)  # a receiver keeps Celery from configuring logs
    signals.worker_ready.connect(lambda **_: log("worker_ready", queue=queue, threads=threads), weak=False)
    signals.worker_shutting_down.connect(lambda **_: runner.stop(), weak=False)
    housekeeping = Housekeeping(pipeline, waker, tally, queues=(queue,))
    housekeeping.every(1, consumer.look)
    worker = waker.app.Worker(
        hostname=f"{queue}-{os.getpid()}@{socket.gethostname()}",
        queues=[f"pincite.{queue}"],
        pool="threads",
        concurrency=threads,
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    try:
        worker.start()
    finally:
        runner.stop()
        housekeeping.close()
        waker.close()
    return int(worker.exitcode or 0)
