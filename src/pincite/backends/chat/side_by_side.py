"""Several calls to the model at once, which end together when one fails or the job is cancelled."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
_PULSE_SECONDS = 0.2


class _AbandonedError(BaseException):
    """Ends the calls beside one that has failed, or that were cancelled."""


def side_by_side(
    work: Callable[[Item, Callable[[], None]], Result], items: Sequence[Item], most: int, on_done: Callable[[int], None]
) -> list[Result]:
    """`work` gets an item and a pulse. `on_done` gets the count so far, often, and from this thread only."""
    abandoned = threading.Event()

    def go_on() -> None:
        if abandoned.is_set():
            raise _AbandonedError

    pool = ThreadPoolExecutor(max(1, most))
    try:
        started = [pool.submit(work, item, go_on) for item in items]
        pending = set(started)
        while pending:
            on_done(len(items) - len(pending))
            done, pending = wait(pending, _PULSE_SECONDS)
            for future in done:
                future.result()
        return [future.result() for future in started]
    finally:
        abandoned.set()
        pool.shutdown(cancel_futures=True)
