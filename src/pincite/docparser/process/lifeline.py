"""Ties a child process to its parent, on every system."""

import contextlib
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable


def when_parent_ends(act: Callable[[], object]) -> None:
    """The parent holds the other end of standard input, which closes however it dies."""
    # On Windows, loading numpy's libraries inspects standard input, and waits for as long as a read of it does.
    pipe = os.dup(0)
    with open(os.devnull, "rb") as nothing:  # noqa: PTH123
        os.dup2(nothing.fileno(), 0)

    def watch() -> None:
        os.read(pipe, 1)
        act()

    threading.Thread(target=watch, name="lifeline", daemon=True).start()


def kill_with_children(child: "subprocess.Popen[bytes]") -> None:
    """`child` leads a process group of its own, which Windows does not have."""
    if sys.platform != "win32":
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(child.pid, signal.SIGKILL)
    elif child.poll() is None:
        with contextlib.suppress(OSError):
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(child.pid)], capture_output=True)
        child.kill()
