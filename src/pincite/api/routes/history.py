"""Finding earlier work, naming it, and running it again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, ConfigDict, Field

from pincite.api import schemas
from pincite.api.accepting import accepted, attempt_of
from pincite.api.problems import documented
from pincite.api.service import JsonReply, TheCaller, TheService
from pincite.model.job import BATCH_TYPES, Job, JobStatus, JobType, NamedDocument
from pincite.store.rows import audit, history, jobs
from pincite.store.rows.jobs import JobRow
from pincite.store.values import moment, storable
from pincite.workers.intake import Submission
from pincite.workers.job_views import described
from pincite.workers.reruns import rerun

router = APIRouter(prefix="/v1", tags=["jobs"], responses=documented(401, 404, 422, 429, 503))
_NAMED = 3  # of an entry's questions, and of its documents


class JobNameBody(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str = Field(max_length=200, description="Empty takes the name away.")


@dataclass(frozen=True, slots=True, kw_only=True)
class HistoryEntry:
    """A job, or a conversation by its latest job. It names its first three questions and documents."""

    job_id: str
    type: JobType
    status: JobStatus
    name: str | None
    collection: str | None
    questions: list[str]
    question_count: int
    documents: list[NamedDocument]
    document_count: int
    unfinished: int  # rows of a batch that failed or were cancelled
    created_at: datetime


@dataclass(frozen=True, slots=True)
class HistoryPage:
    history: list[HistoryEntry]
    next: str | None


@router.get("/history", response_model=HistoryPage)
def list_history(
    service: TheService,
    caller: TheCaller,
    q: Annotated[str, Query(max_length=200, description="Words of its name, questions or documents' names.")] = "",
    job_type: Annotated[JobType | None, Query(alias="type")] = None,
    document_id: str | None = None,
    limit: schemas.Limit = 50,
    after: schemas.After = None,
) -> Response:
    """Newest first, without uploads, and with each conversation once."""
    tenant, cursor = caller.tenant, schemas.cursor_of(after)
    with service.database.read() as connection:
        rows = history.newest_first(
            connection, tenant, limit + 1, cursor, words=q.split(), job_type=job_type, document_id=document_id
        )
        turns = history.turns(connection, tenant, rows[:limit])
        unfinished = history.unfinished_rows(connection, [row.id for row in rows if row.type in BATCH_TYPES])
        names = history.document_names(connection, tenant)
    entries = [_entry(each, names, unfinished.get(job_id, 0)) for job_id, each in turns.items()]
    return JsonReply(HistoryPage(entries, schemas.next_cursor(rows, limit)))


@router.patch("/jobs/{job_id}", response_model=Job)
def rename_job(service: TheService, caller: TheCaller, job_id: str, body: JobNameBody) -> Response:
    """Name a job, or its whole conversation. Its reports are named after it. The reply has no `result`."""
    with service.database.write(caller.tenant) as connection:
        name = " ".join(storable(body.name).split()) or None
        history.rename(connection, jobs.get(connection, caller.tenant, job_id), name)
        audit.record(connection, caller, "job.rename", job_id)
        return JsonReply(described(jobs.get(connection, caller.tenant, job_id)))


@router.post("/jobs/{job_id}/rerun", status_code=202, response_model=Job)
def rerun_job(
    service: TheService,
    caller: TheCaller,
    job_id: str,
    resume: Annotated[bool, Query(description="Keep the rows of a batch that succeeded.")] = False,
    idempotency_key: schemas.IdempotencyKey = None,
) -> Response:
    """A new job with the same request and name, on those of its documents that are left."""
    submission = Submission(caller, attempt_of(idempotency_key, "rerun", storable(job_id), resume))
    return accepted(service, caller, rerun(service.database, service.intake, submission, job_id, resume=resume))


def _entry(turns: Sequence[JobRow], names: Mapping[str, str], unfinished: int) -> HistoryEntry:
    job = turns[-1]
    questions = [*job.request.questions, *(turn.request.question for turn in turns if turn.request.question)]
    used = [each for each in dict.fromkeys(each for turn in turns for each in turn.request.used_ids) if each in names]
    return HistoryEntry(
        job_id=job.id,
        type=job.type,
        status=job.status,
        name=job.name,
        collection=job.request.collection,
        questions=questions[:_NAMED],
        question_count=len(questions),
        documents=[NamedDocument(each, names[each]) for each in used[:_NAMED]],
        document_count=len(used),
        unfinished=unfinished,
        created_at=moment(job.created_at),
    )
