"""Starting a job on the server, and waiting for it."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from pincite.client.connection import Connection
from pincite.model.errors import ErrorInfo, InputError, PinciteError, UnavailableError
from pincite.model.progress import OnProgress, Progress

T = TypeVar("T")
_PASSING_FAILURES = ("worker_lost", "llm_unavailable", "storage_unavailable", "database_unavailable", "disk_full")


class Job(msgspec.Struct):
    id: str
    status: str
    document_id: str | None
    progress: Progress
    error: ErrorInfo | None
    result: msgspec.Raw  # its type depends on the job's


def upload(connection: Connection, paths: Sequence[Path], name: str) -> Job:
    with ExitStack() as stack:
        try:
            # The name goes in a field of its own, which keeps quotes and folders that a header would lose.
            files = [("file", (f"page{path.suffix}", stack.enter_context(path.open("rb")))) for path in paths]
        except OSError as error:
            code = "file_not_found" if isinstance(error, FileNotFoundError) else "unreadable_file"
            raise InputError(code, f"{error.filename} cannot be read: {error.strerror}.", "Check the path.") from error
        # The client opens e-mails itself, as the library does.
        return connection.read(Job, "POST", "documents", params={"unpack": False}, files=files, data={"name": name})


def result_of(
    connection: Connection,
    job: Job,
    kind: type[T],
    on_progress: OnProgress,
    on_text: Callable[[str], None] | None = None,
) -> T:
    """Ctrl-C, or an exception in a callback, cancels the job."""
    try:
        on_progress(job.progress)
        for event, data in connection.events(f"jobs/{job.id}/events"):
            if event == "progress":
                on_progress(connection.decode(data, Progress))
            elif event == "text" and on_text:
                on_text(connection.decode(data, dict[str, str])["text"])
            elif event == "restart" and on_text:
                on_text("\n")
            elif event == "done":
                job = connection.decode(data, Job)
                break
    except UnavailableError:
        raise
    except BaseException:
        with suppress(PinciteError):
            connection.content("POST", f"jobs/{job.id}/cancel")
        raise
    if job.status == "succeeded":
        return connection.decode(bytes(job.result), kind)
    error = job.error or ErrorInfo("cancelled", f"The job {job.id} was cancelled.")
    raise (UnavailableError if error.code in _PASSING_FAILURES else InputError)(error.code, error.message, error.remedy)
