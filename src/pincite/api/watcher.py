"""Wakes long polls and event streams. One query serves all of them, however many there are."""

import asyncio
import threading
from contextlib import suppress
from dataclasses import dataclass, field

from pincite.model.errors import PinciteError
from pincite.store.database import Database
from pincite.store.rows import jobs

_QUICKEST_SECONDS = 0.02
_SLOWEST_SECONDS = 0.1


@dataclass(eq=False)
class _Waiter:
    job_id: str
    seen_event: int | None
    news: asyncio.Event = field(default_factory=asyncio.Event)


class Watcher:
    def __init__(self, database: Database, closing: threading.Event) -> None:
        self._database, self._closing = database, closing
        self._waiters: set[_Waiter] = set()
        self._task: asyncio.Task[None] | None = None
        self._pause = _QUICKEST_SECONDS

    async def wait(self, job_id: str, seconds: float, seen_event: int | None = None) -> None:
        """Until the job ends, an event follows `seen_event`, the time is up or the server stops."""
        self._waiters.add(waiter := _Waiter(job_id, seen_event))
        self._pause = _QUICKEST_SECONDS  # most questions end within moments of being asked
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._watch())
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(waiter.news.wait(), seconds)
        finally:
            self._waiters.discard(waiter)

    async def _watch(self) -> None:
        while self._waiters:
            waiters = list(self._waiters)
            states = await asyncio.to_thread(self._states, [waiter.job_id for waiter in waiters])
            for waiter in waiters:
                ended, last_event = (False, -1) if states is None else states.get(waiter.job_id, (True, 0))
                has_event = waiter.seen_event is not None and last_event > waiter.seen_event
                if ended or has_event or self._closing.is_set():
                    waiter.news.set()
            await asyncio.sleep(min(max(self._pause, len(waiters) / 2000), _SLOWEST_SECONDS))
            self._pause = min(self._pause * 1.1, _SLOWEST_SECONDS)

    def _states(self, job_ids: list[str]) -> dict[str, tuple[bool, int]] | None:
        try:
            with self._database.read() as connection:
                return jobs.states(connection, list(set(job_ids)))
        except PinciteError:
            return None
