import threading
from contextlib import closing

import pytest

from pincite.model.job import JobRequest
from pincite.model.settings import Settings
from pincite.pipeline.core import Pipeline
from pincite.store.rows import jobs, leases
from pincite.store.rows.counters import Tally
from pincite.workers import steps
from pincite.workers.on_threads import ThreadWorkers
from tests.service.processes import eventually


@pytest.mark.parametrize("call", ["count_ready", "claim"])
def test_a_queue_is_still_served_after_an_unexpected_error(call, tmp_path, monkeypatch):
    pipeline, real, failures = Pipeline(Settings(home=tmp_path, question_threads=1)), getattr(leases, call), [1]

    def failing_once(connection, queue, *arguments):
        if queue == "questions" and failures and failures.pop():
            raise MemoryError
        return real(connection, queue, *arguments)

    def ended():
        with pipeline.database.read() as connection:
            return jobs.get(connection, "default", job_id).ended

    monkeypatch.setattr(leases, call, failing_once)
    with pipeline.database.write() as connection:
        job_id = jobs.add(connection, "default", "check", JobRequest(), step="check")
    with closing(pipeline.database), closing(ThreadWorkers(pipeline, Tally(pipeline.database))) as workers:
        eventually(ended, 20)
        assert not failures and workers.is_healthy()


def test_a_stuck_step_fails_at_its_deadline_and_cannot_finish_later(tmp_path, monkeypatch):
    pipeline, unstuck = Pipeline(Settings(home=tmp_path, step_timeout=0.1)), threading.Event()
    monkeypatch.setattr(steps, "check", lambda *_, **__: unstuck.wait())

    def job():
        with pipeline.database.read() as connection:
            return jobs.get(connection, "default", job_id)

    with pipeline.database.write() as connection:
        job_id = jobs.add(connection, "default", "check", JobRequest(), step="check")
    with closing(pipeline.database):
        with closing(ThreadWorkers(pipeline, Tally(pipeline.database))):
            eventually(lambda: job().ended, 20)
            unstuck.set()
        assert (job().status, job().error.code) == ("failed", "step_timeout")
        assert "PINCITE_STEP_TIMEOUT" in job().error.remedy
