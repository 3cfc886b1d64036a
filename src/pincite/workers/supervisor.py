"""Runs one worker process for each queue, so that no queue's work can hold up another's, and restarts any that dies."""

import signal
import subprocess
import sys
import threading
import time
from collections.abc import Sequence

from pincite.docparser.process.lifeline import when_parent_ends
from pincite.workers.logs import log
from pincite.workers.runner import QUESTION_GRACE_SECONDS

_RESTART_SECONDS = 1.0


def supervise(queues: Sequence[str]) -> int:
    stopping = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stopping.set())
    children = {queue: _start(queue) for queue in queues}
    while not stopping.wait(_RESTART_SECONDS):
        for queue, child in children.items():
            if child.poll() is not None:
                log("worker_restarted", queue=queue, exit_status=child.returncode)
                child.communicate()
                children[queue] = _start(queue)
    for child in children.values():
        child.terminate()
    deadline = time.monotonic() + QUESTION_GRACE_SECONDS + 10
    for child in children.values():
        try:
            child.wait(max(0, deadline - time.monotonic()))
        except subprocess.TimeoutExpired:
            child.kill()
    return 0


def end_with_supervisor() -> None:
    when_parent_ends(lambda: signal.raise_signal(signal.SIGTERM))


def _start(queue: str) -> "subprocess.Popen[bytes]":
    command = [sys.executable, "-P", "-m", "pincite", "worker", "--queue", queue, "--supervised"]
    # In its own process group, so that Ctrl-C reaches it once, through the supervisor.
    return subprocess.Popen(command, stdin=subprocess.PIPE, process_group=0)
