"""Claims jobs, keeps their leases alive, and decides what a failure means. Threads and Celery both call this."""

import threading
import time
from contextlib import suppress
from typing import Protocol

from pincite.model.errors import ErrorInfo, PinciteError, UnavailableError
from pincite.pipeline.core import Pipeline
from pincite.store.rows import jobs, leases
from pincite.store.rows.counters import Tally
from pincite.store.rows.jobs import QUEUE_OF_STEP, JobRow
from pincite.workers.leased_job import LeasedJob, LeaseLostError, StoppingError
from pincite.workers.logs import for_clients, log, log_failure
from pincite.workers.steps import Steps

MAX_ATTEMPTS = 3
QUESTION_GRACE_SECONDS = 10.0
_WATCH_SECONDS = 0.25
_WORKER_LOST = ErrorInfo(
    "worker_lost",
    f"The worker died or fell silent on each of {MAX_ATTEMPTS} attempts at this job.",
    "See whether it ran out of memory, then submit the job again.",
)


class Waker(Protocol):
    def wake(self, queue: str, count: int = 1) -> None:
        """Tell workers to look at a queue. Never blocks or fails: a lost wake-up only delays a job."""


class Runner:
    def __init__(self, pipeline: Pipeline, waker: Waker, tally: Tally) -> None:
        self._database, self._settings = pipeline.database, pipeline.settings
        self._waker, self._tally, self._steps = waker, tally, Steps(pipeline, tally)
        self._running: set[LeasedJob] = set()
        self._last_tenant: dict[str, str] = {}
        self._stopped_at: float | None = None
        threading.Thread(target=self._keep_leases, name="leases", daemon=True).start()

    @property
    def busy(self) -> int:
        return len(self._running)

    def run_next(self, queue: str) -> bool:
        """Run one step of the next ready job. False if there was none, or the database could not say."""
        try:
            job = self._claim(queue)
        except Exception as error:  # whatever it is, the thread that serves the queue must live on
            log_failure("claim_failed", error, queue=queue)
            return False
        if job is None:
            return False
        leased = LeasedJob(self._database, job)
        facts = {"job_id": job.id, "batch_id": job.parent_id, "tenant": job.tenant, "step": job.step}
        log("step_started", attempt=job.attempts, **facts)
        self._running.add(leased)
        try:
            outcome = self._attempt(leased)
            self._wake_dependents(job)
        except LeaseLostError:
            outcome = "abandoned"
        except Exception as error:  # not even the failure could be stored; the lease runs out, and the job returns
            log_failure("step_not_recorded", error, **facts)
            outcome = "abandoned"
        finally:
            self._running.discard(leased)
        seconds = time.monotonic() - leased.started_at
        log("step_ended", outcome=outcome, seconds=round(seconds, 3), **facts)
        self._tally.add("steps", job.step, outcome)
        if outcome == "succeeded":
            self._tally.time(str(job.step), seconds)
        return True

    def stop(self) -> None:
        """Take no more jobs. Long work goes back to its queue at once; questions get a moment to finish."""
        self._stopped_at = self._stopped_at or time.monotonic()

    def _claim(self, queue: str) -> JobRow | None:
        if self._stopped_at:
            return None
        with self._database.write() as connection:
            job = leases.claim(connection, queue, self._settings.lease_seconds, self._last_tenant.get(queue, ""))
        if job:
            self._last_tenant[queue] = job.tenant
        if job and job.parent_id:
            with suppress(UnavailableError), self._database.write() as connection:
                leases.start_batch(connection, job.parent_id)
        return job

    def _attempt(self, leased: LeasedJob) -> str:
        job = leased.job
        if job.attempts > MAX_ATTEMPTS:
            return self._fail(leased, _WORKER_LOST)
        try:
            if following := self._steps.run(leased):
                self._waker.wake(QUEUE_OF_STEP[following])
            return "succeeded"
        except StoppingError:
            return self._put_back(leased, 0, counted=False)
        except Exception as error:
            log_failure("step_failed", error, job_id=job.id, step=job.step, attempt=job.attempts)
            if isinstance(error, PinciteError) and error.code == "database_unavailable":
                return self._put_back(leased, self._settings.retry_seconds, counted=False)
            hopeless = isinstance(error, PinciteError) and not isinstance(error, UnavailableError)
            if hopeless or job.attempts >= MAX_ATTEMPTS:
                return self._fail(leased, for_clients(error))
            # Waiting helps only if something else is down.
            is_outage = isinstance(error, UnavailableError) and error.code != "parser_crashed"
            return self._put_back(leased, is_outage * self._settings.retry_seconds * job.attempts**2, counted=True)

    def _fail(self, leased: LeasedJob, error: ErrorInfo) -> str:
        leased.commit(lambda connection: jobs.end(connection, leased.job, "failed", error=error))
        return "failed"

    def _put_back(self, leased: LeasedJob, wait_seconds: float, *, counted: bool) -> str:
        leased.commit(lambda connection: leases.release(connection, leased.job, wait_seconds, counted=counted))
        return "put_back"

    def _wake_dependents(self, job: JobRow) -> None:
        if job.request.conversation_id:
            self._waker.wake("questions")
        if job.type == "upload" and job.document_id:
            with suppress(UnavailableError), self._database.read() as connection:
                for queue, count in jobs.waiting_for(connection, job.document_id).items():
                    self._waker.wake(queue, count)

    def _keep_leases(self) -> None:
        lease, renewed_at = self._settings.lease_seconds, 0.0
        while not self._stopped_at or self._running:
            time.sleep(_WATCH_SECONDS)
            running, now = list(self._running), time.monotonic()
            for leased in running:
                grace = QUESTION_GRACE_SECONDS if leased.job.step == "ask" else 0
                if self._stopped_at and now - self._stopped_at >= grace:
                    leased.stopping.set()
            try:
                if running and now - renewed_at > lease / 4:
                    self._renew(running, lease)
                    renewed_at = now
                self._end_overdue(running, now)
                self._notice_losses(running)
            except Exception as error:
                log_failure("lease_not_renewed", error, job_ids=[leased.job.id for leased in running])

    def _renew(self, running: list[LeasedJob], seconds: float) -> None:
        for leased in running:
            with self._database.write() as connection:
                leases.renew(connection, leased.job, seconds)

    def _end_overdue(self, running: list[LeasedJob], now: float) -> None:
        """From this thread, so that the job ends even if its step is stuck. The step stops as if cancelled."""
        for leased in running:
            job = leased.job
            setting = "reading_step_timeout" if job.step in ("parse", "ocr") else "step_timeout"
            if leased.lost.is_set() or now - leased.started_at < (seconds := getattr(self._settings, setting)):
                continue
            message = f"The {job.step} step of this job took more than {seconds:g} seconds."
            error = ErrorInfo(
                "step_timeout", message, f"Submit less at once, or have PINCITE_{setting.upper()} raised."
            )
            with self._database.write(job.tenant) as connection:
                if leases.holds(connection, job):
                    jobs.end(connection, job, "failed", error=error)
            log("step_timed_out", job_id=job.id, step=job.step)
            self._wake_dependents(job)

    def _notice_losses(self, running: list[LeasedJob]) -> None:
        if running:
            with self._database.read() as connection:
                held = leases.still_held(connection, [leased.job for leased in running])
            for leased in running:
                if leased.job.lease not in held:
                    leased.lost.set()
