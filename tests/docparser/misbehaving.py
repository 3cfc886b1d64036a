"""Work for child processes that hangs, crashes or eats memory on purpose."""

import os
import signal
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
