"""Shares the pages of one file among forks of the parser's process, which has its libraries loaded already."""

import ctypes
import os
import pickle
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from typing import IO, NoReturn, TypeVar

T = TypeVar("T")
_PR_SET_PDEATHSIG = 1
_PIPE_BYTES = 1 << 20  # room for a fork to run some pages ahead


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def die_with_parent() -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def shared_out(start: Callable[[], Callable[[int], T]], count: int, processes: int) -> Iterator[T]:
    """`work(0)` to `work(count - 1)` in order, where each process gets its own `work` from `start`.

    Whatever a fork fails to deliver is done here, so a failure looks the same however many processes there are.
    """
    with ExitStack() as stack:
        pipes: dict[int, IO[bytes]] = {}
        for turn in range(1, processes):
            with suppress(OSError):
                pipes[turn] = _fork(start, range(turn, count, processes), stack)
        work = start()
        for index in range(count):
            if pipe := pipes.get(index % processes):
                try:
                    result = pickle.load(pipe)
                except (EOFError, pickle.UnpicklingError):
                    del pipes[index % processes]
                else:
                    yield result
                    continue
            yield work(index)


def _fork(start: Callable[[], Callable[[int], T]], share: range, stack: ExitStack) -> IO[bytes]:
    if sys.platform != "linux":
        raise OSError("forking a process that has loaded its libraries is safe only on Linux")
    import fcntl

    reading, writing = os.pipe()
    pipe = stack.enter_context(os.fdopen(reading, "rb"))
    with os.fdopen(writing, "wb") as out:
        with suppress(OSError):
            fcntl.fcntl(writing, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
        if not (pid := os.fork()):
            _deliver(start, share, out)
    stack.callback(os.waitpid, pid, 0)
    stack.callback(os.kill, pid, signal.SIGKILL)
    return pipe


def _deliver(start: Callable[[], Callable[[int], T]], share: range, out: IO[bytes]) -> NoReturn:
    try:
        die_with_parent()
        for result in map(start(), share):
            pickle.dump(result, out, pickle.HIGHEST_PROTOCOL)
            out.flush()
    finally:
        os._exit(0)
