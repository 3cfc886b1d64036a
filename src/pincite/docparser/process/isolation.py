"""Runs a function in a child process, so that a library that hangs, crashes or eats memory takes only that child.

This uses `subprocess`, because a Celery prefork worker may not start `multiprocessing` children.
"""

import contextlib
import ctypes
import gc
import importlib
import os
import pickle
import queue
import subprocess
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from typing import IO, Any

from pincite.docparser.process.forks import die_with_parent
from pincite.docparser.process.lifeline import kill_with_children, when_parent_ends
from pincite.model.errors import InputError, PinciteError, UnavailableError

_TICK_SECONDS = 0.4
_QUIET_ENVIRONMENT = {"ORT_DISABLE_TELEMETRY": "1", "PYMUPDF_SUGGEST_LAYOUT_ANALYZER": "0", "OPENBLAS_NUM_THREADS": "1"}
_waiting: "dict[int, tuple[_Child, tuple[str, ...] | None]]" = {}  # for a thread: a child, and the modules of the next


@dataclass(frozen=True, slots=True)
class Limits:
    seconds: float  # the longest wait for the next result, so work that reports on each page may take any time in all
    memory_mb: int | None = None


class _Child:
    def __init__(self, *modules: str) -> None:
        with contextlib.ExitStack() as stack:
            # A killed child cannot clean up, and its temporary files may be copies of a document.
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="pincite-", ignore_cleanup_errors=True))
            self.log = stack.enter_context(tempfile.TemporaryFile())
            command, pipe = [sys.executable, "-P", "-m", __name__, *modules], subprocess.PIPE
            own = {
                "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
                "TMPDIR": folder,
                "TMP": folder,
                "TEMP": folder,
            }
            # A group, not a session: Linux gives a session its own share of the CPU, whatever its niceness.
            self.process = subprocess.Popen(
                command,
                stdin=pipe,
                stdout=pipe,
                stderr=self.log,
                env=os.environ | _QUIET_ENVIRONMENT | own,
                process_group=0,
            )
            self._files = stack.pop_all()

    def close(self) -> None:
        with self._files, contextlib.suppress(OSError), self.process:
            kill_with_children(self.process)


@contextlib.contextmanager
def started_ahead(*modules: str, each_time: bool = False) -> Iterator[None]:
    """Start the child of this thread's next call now, so that it imports `modules` while this process does other work.

    With `each_time`, another is started whenever one is taken.
    """
    _waiting[threading.get_ident()] = _Child(*modules), modules if each_time else None
    try:
        yield
    finally:
        if waiting := _waiting.pop(threading.get_ident(), None):
            waiting[0].close()


def _next_child() -> _Child:
    if threading.get_ident() not in _waiting:
        return _Child()
    child, modules = _waiting.pop(threading.get_ident())
    if modules is not None:
        with contextlib.suppress(OSError):
            _waiting[threading.get_ident()] = _Child(*modules), modules
    return child


def stream(
    target: str, *arguments: Any, name: str, limits: Limits, on_wait: Callable[[], None] = lambda: None
) -> Generator[Any, None, None]:
    """Yield what the generator `module:function` yields, or what a plain function returns. All values are pickled.

    `name` is the file that messages name. `on_wait` is called while nothing arrives. The child is killed when that
    raises, when this generator is closed, and when the thread that started it ends.
    """
    with contextlib.closing(_next_child()) as started:
        child, log = started.process, started.log
        inbox: queue.Queue[tuple[str, Any]] = queue.Queue(maxsize=4)
        courier = threading.Thread(target=_carry, args=(child, (target, arguments, limits), inbox), daemon=True)
        courier.start()
        try:
            while (message := _next_message(inbox, name, limits, on_wait))[0] == "value":
                yield message[1]
            if message[0] != "done":
                raise _failure(*message, name, log)
        finally:
            kill_with_children(child)
            while courier.is_alive():
                with contextlib.suppress(queue.Empty):
                    inbox.get_nowait()
                courier.join(0.002)


def call(target: str, *arguments: Any, name: str, limits: Limits, on_wait: Callable[[], None] = lambda: None) -> Any:
    """The last value of `stream`."""
    return list(stream(target, *arguments, name=name, limits=limits, on_wait=on_wait))[-1]


def _carry(child: "subprocess.Popen[bytes]", request: object, inbox: "queue.Queue[tuple[str, Any]]") -> None:
    assert child.stdin and child.stdout
    try:
        pickle.dump(request, child.stdin, pickle.HIGHEST_PROTOCOL)
        child.stdin.flush()
        while True:
            inbox.put(message := pickle.load(child.stdout))
            if message[0] != "value":
                return
    except MemoryError:
        inbox.put(("memory", None))
    except Exception:
        inbox.put(("crashed", None))


def _next_message(
    inbox: "queue.Queue[tuple[str, Any]]", name: str, limits: Limits, on_wait: Callable[[], None]
) -> tuple[str, Any]:
    deadline = time.monotonic() + limits.seconds
    while (left := deadline - time.monotonic()) > 0:
        try:
            return inbox.get(timeout=min(left, _TICK_SECONDS))
        except queue.Empty:
            on_wait()
    raise InputError(
        "parse_timeout",
        f"Reading {name} made no progress for {limits.seconds:g} seconds.",
        "Save it again from the program that made it, or raise PINCITE_PARSE_TIMEOUT.",
    )


def _failure(kind: str, detail: Any, name: str, log: IO[bytes]) -> PinciteError:
    if isinstance(detail, PinciteError):
        return detail
    if kind == "memory":
        remedy = "Split the file, or raise PINCITE_PARSE_MEMORY_MB."
        return InputError("out_of_memory", f"Reading {name} needs more memory than is allowed.", remedy)
    error = UnavailableError(
        "parser_crashed",
        f"The parser crashed on {name}{f' ({detail})' if detail else ''}.",
        "Try again; if it crashes again, save the file anew from the program that made it.",
    )
    log.seek(max(0, log.seek(0, os.SEEK_END) - 4000))
    error.add_note(log.read().decode(errors="replace"))
    return error


def _end_with_parent() -> None:
    die_with_parent()  # works even while native code holds the GIL, which a watching thread needs
    when_parent_ends(lambda: os._exit(1))


def _cap_memory(megabytes: int | None) -> None:
    if megabytes and sys.platform == "linux":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY or soft > megabytes << 20:
            resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20, hard))


def _release_freed_memory() -> None:
    """glibc keeps freed memory, which would add to the parent's while that receives a large result."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def _serve() -> None:
    # Libraries print; only messages may reach the parent's pipe.
    channel = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)

    def send(kind: str, value: object = None) -> None:
        pickle.dump((kind, value), channel, pickle.HIGHEST_PROTOCOL)
        channel.flush()

    gc.set_threshold(200_000)  # imports make many objects and almost no garbage
    try:
        for module in sys.argv[1:]:
            importlib.import_module(module)
        target, arguments, limits = pickle.load(sys.stdin.buffer)
        _end_with_parent()
        _cap_memory(limits.memory_mb)
        module, function = target.split(":")
        result = getattr(importlib.import_module(module), function)(*arguments)
        for value in result if isinstance(result, Iterator) else [result]:
            _release_freed_memory()
            send("value", value)
        send("done")
    except PinciteError as error:
        send("error", error)
    except MemoryError:
        send("memory")
    except Exception as error:
        traceback.print_exc()
        send("crashed", type(error).__name__)
    os._exit(0)


if __name__ == "__main__":
    _serve()
