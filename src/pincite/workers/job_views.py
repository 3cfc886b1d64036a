"""A job's row as clients see it. A batch is put together from its rows on each read, so quotes are stored once."""

from dataclasses import replace
from typing import TypeVar

from sqlalchemy import Connection

from pincite.model.comparison import ComparedDocument, Comparison, Grid, GridRow, RowStatus
from pincite.model.job import BATCH_TYPES, RESULT_TYPES, Job, JobResult
from pincite.model.progress import Progress
from pincite.model.review import Review, ReviewRow
from pincite.pipeline.signing.entries import Signed, with_sign_offs
from pincite.store.rows import documents, jobs, sign_offs
from pincite.store.rows.jobs import JobRow
from pincite.store.values import load, moment

Row = TypeVar("Row", ComparedDocument, GridRow, ReviewRow)
_ROW_STATUSES: dict[str, RowStatus] = {"failed": "failed", "cancelled": "cancelled"}


def described(job: JobRow, result: JobResult | None = None) -> Job:
    return Job(
        id=job.id,
        type=job.type,
        status=job.status,
        document_id=job.document_id,
        progress=job.progress,
        result=result,
        error=job.error,
        request=job.request,
        created_at=moment(job.created_at),
        finished_at=None if job.finished_at is None else moment(job.finished_at),
        name=job.name,
    )


def with_result(connection: Connection, job: JobRow) -> Job:
    result = load(job.result, RESULT_TYPES[job.type]) if job.result else None
    if job.type in BATCH_TYPES:
        result = _batch(connection, job)
    elif job.type == "ask" and job.progress.stage == "match" and (rows := jobs.rows_of(connection, job.id)):
        from pincite.workers.long_questions import answer_so_far

        result = answer_so_far(connection, job, rows)
    ids = job.request.document_ids
    if job.type == "upload":
        found = documents.find(connection, job.tenant, ids)
        members = tuple(found[each].listed for each in ids if each in found)
        read = Progress("gather", sum(member.status != "reading" for member in members), len(members))
        return replace(
            described(job, result), documents=members, progress=read if job.step == "gather" else job.progress
        )
    if isinstance(result, Signed) and (stored := sign_offs.by_subject(connection, job.tenant, ids)):
        result = with_sign_offs(result, ids, stored)
    return described(job, result)


def _batch(connection: Connection, job: JobRow) -> Comparison | Grid | Review:
    base_id, rows = job.request.base_id, jobs.rows_of(connection, job.id)
    found = documents.find(connection, job.tenant, job.request.used_ids)
    names = {document_id: document.source.name for document_id, document in found.items()}
    if job.type == "review":
        ids, reviewed = job.request.requirement_ids, tuple(_row(ReviewRow, row, names) for row in rows)
        return Review(requirements=tuple(names.get(each, each) for each in ids), requirement_ids=ids, rows=reviewed)
    if job.type == "compare":
        compared = tuple(_row(ComparedDocument, row, names) for row in rows)
        return Comparison(base=names.get(base_id or "", base_id or ""), base_id=base_id or "", comparisons=compared)
    grid = Grid(questions=job.request.questions, rows=tuple(_row(GridRow, row, names) for row in rows), base_id=base_id)
    if not base_id:
        return grid
    from pincite.compare.departures import mark_departures

    return mark_departures(grid)


def _row(kind: type[Row], job: JobRow, names: dict[str, str]) -> Row:
    if job.result:
        return load(job.result, kind)
    name = names.get(job.document_id or "", job.document_id or "")  # a deleted document's name is gone too
    status = _ROW_STATUSES.get(job.status, "pending")
    return kind(document=name, document_id=job.document_id, status=status, error=job.error)
