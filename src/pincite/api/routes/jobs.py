"""Submitting, reading and cancelling jobs."""

from typing import Annotated

from fastapi import APIRouter, Body, Query, Response
from starlette.concurrency import run_in_threadpool

from pincite.api import schemas
from pincite.api.accepting import accepted, attempt_of
from pincite.api.problems import documented
from pincite.api.service import JsonReply, TheCaller, TheService
from pincite.model.job import Job, JobStatus, JobType
from pincite.store.rows import jobs
from pincite.store.values import storable
from pincite.workers.intake import Submission
from pincite.workers.job_views import described

router = APIRouter(prefix="/v1/jobs", tags=["jobs"], responses=documented(401, 404, 422, 429, 503))
_Body = Annotated[
    schemas.JobBody,
    Body(discriminator="type", openapi_examples={name: {"value": body} for name, body in schemas.JOB_EXAMPLES.items()}),
]


@router.post("", status_code=202, response_model=Job, responses=documented(413))
def submit_job(
    service: TheService, caller: TheCaller, body: _Body, idempotency_key: schemas.IdempotencyKey = None
) -> Response:
    """Ask, check, compare or fill a grid. The job waits for documents that are still being read."""
    attempt = attempt_of(idempotency_key, storable(repr(body)))
    receipt = service.intake.submit(Submission(caller, attempt, body.webhook_url), body.type, body.request())
    return accepted(service, caller, receipt)


@router.get("", response_model=schemas.JobPage)
def list_jobs(
    service: TheService,
    caller: TheCaller,
    limit: schemas.Limit = 50,
    after: schemas.After = None,
    status: JobStatus | None = None,
    job_type: Annotated[JobType | None, Query(alias="type")] = None,
    conversation_id: str | None = None,
) -> Response:
    """Newest first, without their results."""
    wanted = {"status": status, "type": job_type, "conversation_id": conversation_id}
    with service.database.read() as connection:
        rows = jobs.newest_first(connection, caller.tenant, limit + 1, schemas.cursor_of(after), **wanted)
    return JsonReply(schemas.JobPage([described(row) for row in rows[:limit]], schemas.next_cursor(rows, limit)))


@router.get("/{job_id}", response_model=Job)
async def get_job(
    service: TheService,
    caller: TheCaller,
    job_id: str,
    wait: Annotated[float, Query(ge=0, le=60, description="Seconds to wait for the job to end.")] = 0,
) -> Response:
    """The job, as soon as it ends or when `wait` is over."""

    def read() -> Job:
        job = service.job(caller, job_id)
        if job.ended and job.result:
            service.note_reading(caller, "job.read", job.id)
        return job

    job = await run_in_threadpool(read)
    if wait and not job.ended:
        await service.watcher.wait(job_id, wait)
        job = await run_in_threadpool(read)
    return JsonReply(job, headers={} if job.ended else {"retry-after": "1"})


@router.post("/{job_id}/cancel", response_model=Job)
def cancel_job(service: TheService, caller: TheCaller, job_id: str) -> Response:
    """Stop the work. A batch keeps the rows that it has finished; a job that has ended stays as it is."""
    service.intake.cancel(caller, job_id)
    return JsonReply(service.job(caller, job_id))
