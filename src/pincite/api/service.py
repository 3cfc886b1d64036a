"""What the routes work with, and how they get it."""

import threading
from collections.abc import Callable
from typing import Annotated, Any, TypeVar

import anyio
import msgspec
from fastapi import Depends, Request, Response
from fastapi.security import HTTPBearer

from pincite.api.watcher import Watcher
from pincite.model.errors import UnavailableError
from pincite.model.job import Job
from pincite.model.settings import Settings
from pincite.pipeline.core import Pipeline
from pincite.store.rows import audit, jobs, keys
from pincite.store.rows.counters import Tally
from pincite.store.rows.keys import Caller
from pincite.workers import job_views, webhooks
from pincite.workers.housekeeping import Housekeeping
from pincite.workers.intake import JobIntake
from pincite.workers.logs import log_failure
from pincite.workers.on_celery import CeleryWaker
from pincite.workers.on_threads import ThreadWorkers

T = TypeVar("T")
_SLOW_CALLS_AT_ONCE = 4


class Service:
    """One server process. Without a broker it runs the jobs too, from `start` to `close`."""

    def __init__(self, settings: Settings) -> None:
        webhooks.check_settings(settings)
        self.settings, self.pipeline = settings, Pipeline(settings)
        self.database, self.tally = self.pipeline.database, Tally(self.pipeline.database)
        self.closing = threading.Event()
        self.watcher = Watcher(self.database, self.closing)
        self._slow_calls = anyio.CapacityLimiter(_SLOW_CALLS_AT_ONCE)
        self._has_keys = False
        self._broker = CeleryWaker(settings) if settings.broker_url else None

    def start(self) -> None:
        self.workers = self._broker or ThreadWorkers(self.pipeline, self.tally)
        self.intake = JobIntake(self.pipeline, self.workers)
        self.housekeeping = Housekeeping(self.pipeline, self.workers, self.tally, () if self._broker else jobs.QUEUES)

    def close(self) -> None:
        self.closing.set()
        self.workers.close()
        self.housekeeping.close()
        self.pipeline.close()

    def has_keys(self) -> bool:
        if not self._has_keys:
            with self.database.read() as connection:
                self._has_keys = keys.any_made(connection)
        return self._has_keys

    def job(self, caller: Caller, job_id: str) -> Job:
        with self.database.read() as connection:
            return job_views.with_result(connection, jobs.get(connection, caller.tenant, job_id))

    def note_reading(self, caller: Caller, action: str, *targets: str) -> None:
        """Audit a read. On a full disk the entry goes to the log instead, and the read goes ahead."""
        try:
            with self.database.write() as connection:
                audit.record(connection, caller, action, *targets)
        except UnavailableError as error:
            log_failure("audit_not_stored", error, actor=caller.actor, action=action, targets=targets)

    async def slowly(self, work: Callable[[], T]) -> T:
        """Run work such as drawing a page, a few at a time, so that it cannot take the threads of quick requests."""
        return await anyio.to_thread.run_sync(work, limiter=self._slow_calls)


class JsonReply(Response):
    """The model's dataclasses as JSON, without a trip through pydantic."""

    media_type = "application/json"

    def render(self, content: Any) -> bytes:
        return msgspec.json.encode(content)


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


_bearer = HTTPBearer(auto_error=False, description="A key from `pincite keys create`. Not needed until one is made.")


async def _caller(request: Request, _: Annotated[object, Depends(_bearer)]) -> Caller:
    """The guard has identified the caller of every path under /v1."""
    caller: Caller = request.state.caller
    return caller


TheService = Annotated[Service, Depends(_service)]
TheCaller = Annotated[Caller, Depends(_caller)]
