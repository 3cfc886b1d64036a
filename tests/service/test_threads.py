from contextlib import closing

import pytest

from pincite.model.job import JobRequest
from pincite.model.settings import Settings
from pincite.pipeline.core import Pipeline
from pincite.store.rows import jobs, leases
from pincite.store.rows.counters import Tally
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
