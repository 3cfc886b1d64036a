"""A job as server-sent events. Every event has a number, so a client resumes with `Last-Event-ID` on any server."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Header, Response
from fastapi.sse import KEEPALIVE_COMMENT, EventSourceResponse, format_sse_event
from starlette.concurrency import run_in_threadpool

from pincite.api.problems import documented
from pincite.api.service import Service, TheCaller, TheService
from pincite.model.answer import Answer
from pincite.model.errors import PinciteError
from pincite.store.rows import jobs
from pincite.store.rows.keys import Caller
from pincite.store.values import dump
from pincite.workers.job_views import with_result

router = APIRouter(prefix="/v1/jobs", tags=["jobs"], responses=documented(401, 404, 422, 429, 503))
_KEEP_ALIVE_SECONDS = 15
_EXAMPLE = 'id: 1\nevent: text\ndata: {"text":"30 days [1]"}\n\n'


@dataclass(frozen=True, slots=True)
class _News:
    text: bytes
    last_event: int
    ended: bool


@router.get(
    "/{job_id}/events",
    response_class=Response,
    responses={
        200: {"content": {EventSourceResponse.media_type: {"schema": {"type": "string"}, "example": _EXAMPLE}}},
        204: {"description": "The job has ended, and the client has had every event."},
    },
)
async def follow_job(
    service: TheService,
    caller: TheCaller,
    job_id: str,
    last_event_id: Annotated[int, Header(ge=0, lt=2**31, description="The last event already received.")] = 0,
) -> Response:
    """Events: `progress`, `text` (append it), `restart` (drop the text so far), `citation`, and `done` (the job)."""
    first = await run_in_threadpool(_news, service, caller, job_id, last_event_id)
    if first.ended and not first.text:
        return Response(status_code=204)  # the one reply after which a browser does not reconnect

    async def stream(news: _News) -> AsyncIterator[bytes]:
        yield format_sse_event(retry=1000) + news.text
        while not news.ended:
            await service.watcher.wait(job_id, _KEEP_ALIVE_SECONDS, news.last_event)
            try:
                news = await run_in_threadpool(_news, service, caller, job_id, news.last_event)
            except PinciteError:  # the client reconnects, and is then told why
                return
            yield news.text or KEEPALIVE_COMMENT
            if service.closing.is_set():
                return

    return EventSourceResponse(stream(first), headers={"x-accel-buffering": "no"})


def _news(service: Service, caller: Caller, job_id: str, seen: int) -> _News:
    with service.database.read() as connection:
        row = jobs.get(connection, caller.tenant, job_id)
        events = jobs.events(connection, row, seen)
        job = with_result(connection, row) if row.ended else None
    if job:
        # The closing events are made from the result, which keeps each quote stored once.
        citations = job.result.citations if isinstance(job.result, Answer) else ()
        closing = [*(("citation", dump(citation)) for citation in citations), ("done", dump(job))]
        if isinstance(job.result, Answer) and not row.result:  # a batch, whose text was never streamed
            closing.insert(0, ("text", dump({"text": job.result.answer})))
        events += [(number, *event) for number, event in enumerate(closing, row.last_event + 1) if number > seen]
        if events and job.result:
            service.note_reading(caller, "job.read", job.id)
    # FastAPI would put the id last. It has always come first, and a client may act as soon as it has read `data`.
    text = b"".join(b"id: %d\n" % number + format_sse_event(event=kind, data_str=data) for number, kind, data in events)
    return _News(text, max(seen, row.last_event), row.ended)
