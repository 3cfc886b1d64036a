"""Running a job again, or only the rows of a batch that did not succeed. Either is a new job."""

from collections.abc import Container
from dataclasses import replace

import msgspec
from sqlalchemy import Connection

from pincite.model.errors import InputError
from pincite.model.job import JobRequest
from pincite.store.database import Database
from pincite.store.rows import documents, history, jobs
from pincite.store.rows.jobs import JobRow
from pincite.workers.intake import JobIntake, Receipt, Submission


def rerun(database: Database, intake: JobIntake, submission: Submission, job_id: str, *, resume: bool) -> Receipt:
    tenant = submission.caller.tenant
    with database.read() as connection:
        job = jobs.get(connection, tenant, job_id)
        request = _on_what_is_left(job, documents.find(connection, tenant, job.request.used_ids))

    def carry_over(connection: Connection, new_id: str) -> None:
        history.rename(connection, jobs.get(connection, tenant, new_id), job.name)
        finished = {row.document_id: row.result for row in jobs.rows_of(connection, job.id)} if resume else {}
        for row in jobs.rows_of(connection, new_id):
            if result := finished.get(row.document_id):
                jobs.end(connection, row, "succeeded", result=msgspec.Raw(result))

    return intake.submit(submission, job.type, request, carry_over)


def _on_what_is_left(job: JobRow, left: Container[str]) -> JobRequest:
    """A grid can do without its base. A comparison cannot, nor a review without its requirements."""
    if job.type == "upload":
        raise InputError("cannot_rerun", "An upload cannot be run again.", "Reparse its document instead.")
    request = replace(job.request, document_ids=tuple(each for each in job.request.document_ids if each in left))
    if job.type == "grid" and request.base_id not in left:
        request = replace(request, base_id=None)
    is_empty = not request.document_ids and request.collection is None  # a collection is taken as it is now
    if is_empty or not all(each in left for each in request.used_ids):
        raise InputError("cannot_rerun", "A document that this job needs was deleted.", "Start a new job.")
    return request
