"""A question that asks which of many documents runs as a batch."""

import io
from contextlib import closing

import pytest
from openpyxl import load_workbook

from pincite.docparser.source import source_of
from pincite.model.job import JobRequest
from pincite.model.progress import ignore_progress
from pincite.model.settings import Settings
from pincite.pipeline.core import Pipeline
from pincite.pipeline.operations.report import report
from pincite.store.rows import conversations, jobs
from pincite.store.rows.counters import Tally
from pincite.store.rows.keys import Caller
from pincite.workers import long_questions
from pincite.workers.intake import JobIntake, Submission
from pincite.workers.job_views import with_result
from pincite.workers.runner import Runner

QUESTION = "Which contracts have a warranty period under two years?"


def warranty(months):
    return f"# Supply Agreement\n\n1. The warranty period is {months} months.\n"


def test_many_documents_are_shared_among_workers_and_come_back_as_one_answer(service):
    api = service.tenant()
    # The same bytes are parsed once.
    ids = [api.add(f"{n}.md", warranty(36 if n else 12)) for n in range(long_questions.MOST_IN_ONE_STEP + 1)]
    answer = api.result(job := api.ask(QUESTION, *ids))
    assert [match["document_id"] for match in answer["matches"]] == ids
    assert [match["reason"] for match in answer["matches"][:2]] == ["12 months < two years", "36 months ≥ two years"]
    events = list(api.events(job))
    assert {"stage": "match", "done": len(ids), "total": len(ids)}.items() <= api.job(job)["progress"].items()
    assert "".join(data["text"] for _, kind, data in events if kind == "text") == answer["answer"]
    assert (
        len(list(load_workbook(io.BytesIO(api.get(f"/v1/jobs/{job['id']}/report.xlsx").content)).active.values)) == 22
    )
    assert service.tenant().get(f"/v1/jobs/{job['id']}").status_code == 404


class _Stepping:
    """A batch of four documents, whose steps the test runs one at a time."""

    def __init__(self, pipeline, folder):
        self.pipeline, self.ids = pipeline, []
        for months in (11, 12, 13, 36):
            (path := folder / f"w{months}.md").write_text(warranty(months))
            ref = pipeline.ingest.add_local("default", source_of([path]), again=False, on_progress=ignore_progress)
            self.ids.append(ref.document_id)
        self.caller, self.intake = Caller("default", "local"), JobIntake(pipeline, self)
        self.runner = Runner(pipeline, self, Tally(pipeline.database))
        request = JobRequest(question=QUESTION, document_ids=tuple(self.ids), conversation_id="talk")
        self.job_id = self.intake.submit(Submission(self.caller), "ask", request).job_id
        assert self.runner.run_next("questions")

    def wake(self, queue, count=1):
        pass

    def job(self):
        with self.pipeline.database.read() as connection:
            return with_result(connection, jobs.get(connection, "default", self.job_id))

    def unread(self):
        return [match.error and match.error.code for match in self.job().result.matches]


@pytest.fixture
def batch(tmp_path, monkeypatch):
    monkeypatch.setattr(long_questions, "MOST_IN_ONE_STEP", 1)
    monkeypatch.setattr(long_questions, "_MOST_ROWS", 2)
    with closing(Pipeline(Settings.load())) as pipeline:
        yield (stepping := _Stepping(pipeline, tmp_path))
        stepping.runner.stop()


def test_what_is_finished_can_be_read_and_exported_and_outlives_a_cancel(batch):
    assert batch.unread() == ["pending"] * 4
    batch.runner.run_next("batches")
    assert (batch.job().status, batch.job().progress.done, batch.unread()) == (
        "running",
        1,
        [None, None, "pending", "pending"],
    )
    assert b"11 months &lt; two years" in report(batch.pipeline, "default", batch.job().result, "so-far.html")
    batch.intake.cancel(batch.caller, batch.job_id)
    assert (batch.job().status, batch.unread()) == ("cancelled", [None, None, "cancelled", "cancelled"])
    assert batch.job().result.status == "needs_review"
    with batch.pipeline.database.read() as connection:
        assert conversations.recent(connection, "default", "talk")[0].constraints.intent == "which_documents"


def test_a_deleted_document_takes_only_its_row_with_it(batch):
    batch.runner.run_next("batches")
    batch.pipeline.delete("default", batch.ids[0])
    batch.runner.run_next("batches")
    assert (batch.job().status, batch.unread()) == ("succeeded", ["not_read", None, None])
    assert "w11" not in repr(batch.job()) and "11 months" not in repr(batch.job())
