"""Work for child processes that hangs, crashes or eats memory on purpose."""

import os
import signal
import tempfile
import time
from collections.abc import Iterator


def chatter() -> Iterator[int]:
    print("noise on standard output")
    yield from range(3)


def hang() -> Iterator[int]:
    yield os.getpid()
    time.sleep(600)


def crash() -> None:
    os.kill(os.getpid(), signal.SIGKILL)


def eat_memory() -> int:
    return len(bytearray(1 << 30))


def share(failure: str | None) -> list[tuple[int, int]]:
    """Each number with the process that handled it. A fork fails at 5, or every process does."""
    from pincite.docparser.process.forks import shared_out

    first = os.getpid()

    def work(number: int) -> tuple[int, int]:
        if number == 5 and failure == "everywhere":
            raise MemoryError
        if number == 5 and failure == "in a fork" and os.getpid() != first:
            crash()
        return number, os.getpid()

    return list(shared_out(lambda: work, 12, 3))


def litter() -> Iterator[str]:
    yield tempfile.mkdtemp()
    time.sleep(600)


def standard_input() -> bytes:
    return os.read(0, 1)
