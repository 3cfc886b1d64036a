"""A question that asks which of many documents: its job becomes a batch, whose rows any worker may take."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil

from sqlalchemy import Connection

from pincite.answer.matching.conditions import Filter
from pincite.answer.matching.tally import Matched, tallied
from pincite.model.answer import Answer, Match
from pincite.model.document import DocumentRef
from pincite.model.errors import ErrorInfo
from pincite.model.job import JobRequest
from pincite.pipeline.operations.collections import members
from pincite.store.rows import documents, jobs
from pincite.store.rows.jobs import JobRow
from pincite.store.values import load

MOST_IN_ONE_STEP = 20  # documents; more would hold up other people's questions
_MOST_ROWS = 200  # each counts as one of the tenant's open jobs
_PENDING = ErrorInfo("pending", "It has not been read yet.")
_ROW_FAILED = ErrorInfo("not_read", "The part of the job that held it failed.", "Ask again.")


def split(connection: Connection, job: JobRow, wanted: Filter, families: Sequence[Sequence[DocumentRef]]) -> None:
    size, request = ceil(len(families) / _MOST_ROWS), job.request
    rows = [
        [ref.document_id for kin in families[at : at + size] for ref in kin] for at in range(0, len(families), size)
    ]
    named = [row.id for row in members(connection, job.tenant, request.collection)] if request.collection else []
    whole = replace(request, questions=wanted.questions, document_ids=tuple(named) or request.document_ids)
    jobs.split(
        connection,
        job,
        whole,
        "match",
        [JobRequest(questions=wanted.questions, document_ids=tuple(ids)) for ids in rows],
    )


def answer_so_far(connection: Connection, job: JobRow, rows: Sequence[JobRow]) -> Answer:
    """A document without a result is `unsure`, with the reason. A deleted one is left out."""
    finished = [load(row.result, Matched) for row in rows if row.result]
    judged = {match.document_id for row in finished for match in row.matches}
    errors = {
        document_id: row.error or (jobs.CANCELLED if row.ended else _PENDING)
        for row in rows
        for document_id in row.request.document_ids
    }
    unread = tuple(
        Match(
            document=document.source.name,
            document_id=document.id,
            match="unsure",
            error=document.error or errors.get(document.id, _ROW_FAILED),
        )
        for document in documents.find(connection, job.tenant, set(job.request.document_ids) - judged).values()
    )
    return tallied(Filter.of(job.request.questions), job.request.document_ids, [*finished, Matched(unread)])
