"""Reads pages in parallel child processes, and gives them back in order."""

import queue
import threading
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

from pincite.docparser.layout import PageLayout
from pincite.docparser.ocr.checkpoint import decode_layout, encode_layout
from pincite.docparser.ocr.engines import engine_name, why_unavailable
from pincite.docparser.process import isolation
from pincite.docparser.process.forks import usable_cores
from pincite.docparser.unread import PackedPicture
from pincite.model.document import Note, Page, Rect
from pincite.model.errors import PinciteError, SetupError
from pincite.model.progress import OnProgress, Progress
from pincite.model.settings import Settings

_WORKER = "pincite.docparser.ocr.worker:read_requests"
_TICK_SECONDS = 0.4
_LOADING_SECONDS = 1800.0  # an engine may have to download its models
_MOST_WORKERS = 8
# These end one page. Any other error, such as a server that is down, would end every page, so it ends the parse.
_PAGE_FAILURES = {
    "parse_timeout": "it took too long (see PINCITE_OCR_PAGE_TIMEOUT)",
    "out_of_memory": "it needs more memory than there is",
    "parser_crashed": "the OCR engine crashed on it",
    "corrupt_file": "its picture is damaged",
    "ocr_refused": "the OCR server refused it",
}


@dataclass(frozen=True, slots=True)
class PageRequest:
    page: Page
    regions: tuple[Rect, ...] = ()  # on the page as displayed; none for the whole page
    packed: PackedPicture | None = None


class Checkpoints(Protocol):
    def get(self, page: int, /) -> bytes | None: ...

    def put(self, page: int, data: bytes, /) -> None: ...


def engine_available(settings: Settings) -> bool:
    return why_unavailable(settings) is None


def read_pages(
    source_paths: Sequence[Path],
    requests: Sequence[PageRequest],
    settings: Settings,
    on_progress: OnProgress,
    checkpoints: Checkpoints | None,
) -> Generator[PageLayout, None, None]:
    """One layout for each request. A page that cannot be read comes back `failed`, with a warning."""
    if requests and (error := why_unavailable(settings)):
        raise error

    def saved(request: PageRequest) -> PageLayout | None:
        data = checkpoints.get(request.page.number) if checkpoints is not None else None
        return decode_layout(data) if data else None

    progress = Progress("ocr", 0, len(requests))
    unread = []
    for request in requests:
        on_progress(progress)
        if saved(request) is None:
            unread.append(request)
    cores = usable_cores()
    usual = _MOST_WORKERS // 2 if engine_name(settings) == "vllm" else min(cores, _MOST_WORKERS)
    count = min(settings.ocr_workers if settings.ocr_workers > 0 else usual, len(unread))
    threads = min(4, max(1, (settings.ocr_workers or cores) // max(count, 1)))
    stop = threading.Event()
    workers = [_Worker(source_paths, unread[first::count], settings, threads, stop) for first in range(count)]
    owners = {request.page.number: workers[index % count] for index, request in enumerate(unread)}
    try:
        for worker in workers:
            worker.start()
        for request in requests:
            if (owner := owners.get(request.page.number)) is None:
                layout = saved(request) or _failed(request, "its saved result was lost")
            else:
                layout = owner.next_layout(lambda: on_progress(progress))  # noqa: B023
                if checkpoints is not None and layout.page.source != "failed":
                    checkpoints.put(request.page.number, encode_layout(layout))
            failed = progress.pages_failed + (layout.page.source == "failed")
            done = progress.done + 1
            progress = replace(progress, done=done, pages_ocred=done - failed, pages_failed=failed)
            on_progress(progress)
            yield layout
    finally:
        stop.set()
        for worker in workers:
            if worker.is_alive():
                worker.join()


class _StoppedError(Exception):
    pass


class _Worker(threading.Thread):
    """Keeps one child busy with its share of the pages, and starts another when a page brings it down."""

    def __init__(
        self, paths: Sequence[Path], share: list[PageRequest], settings: Settings, threads: int, stop: threading.Event
    ) -> None:
        super().__init__(daemon=True)
        self._paths, self._share, self._settings, self._threads, self._stopping = paths, share, settings, threads, stop
        self._results: queue.Queue[PageLayout | Exception] = queue.Queue(maxsize=4)

    def next_layout(self, on_wait: Callable[[], None]) -> PageLayout:
        while True:
            try:
                result = self._results.get(timeout=_TICK_SECONDS)
            except queue.Empty:
                on_wait()
                continue
            if isinstance(result, Exception):
                raise result
            return result

    def run(self) -> None:
        with suppress(_StoppedError):
            try:
                while self._share:
                    self._run_child()
            except Exception as error:
                self._deliver(error)

    def _run_child(self) -> None:
        arguments = (list(self._paths), list(self._share), self._settings, self._threads)
        limits = isolation.Limits(_LOADING_SECONDS)
        deadline = _Deadline(self._settings.ocr_page_timeout, self._stopping)
        with closing(
            isolation.stream(_WORKER, *arguments, name="the scan", limits=limits, on_wait=deadline.check)
        ) as child:
            try:
                next(child)
            except PinciteError as error:
                if error.code not in _PAGE_FAILURES:
                    raise
                remedy = "Reinstall its extra in a new virtual environment; see docs/ocr.md."
                raise SetupError("ocr_broken", f"The OCR engine did not start. {error.message}", remedy) from error
            try:
                while self._share:
                    deadline.restart()
                    self._deliver(next(child))
                    del self._share[0]
            except PinciteError as error:
                if error.code not in _PAGE_FAILURES:
                    raise
                self._deliver(_failed(self._share.pop(0), _PAGE_FAILURES[error.code]))

    def _deliver(self, result: PageLayout | Exception) -> None:
        while not self._stopping.is_set():
            with suppress(queue.Full):
                return self._results.put(result, timeout=_TICK_SECONDS)
        raise _StoppedError


class _Deadline:
    """Runs from the start of a page, so that the time an engine takes to load counts against none."""

    def __init__(self, seconds: float, stop: threading.Event) -> None:
        self._seconds, self._stop, self._end = seconds, stop, float("inf")

    def restart(self) -> None:
        self._end = time.monotonic() + self._seconds

    def check(self) -> None:
        if self._stop.is_set():
            raise _StoppedError
        if time.monotonic() > self._end:
            raise PinciteError("parse_timeout", "The page took too long.")


def _failed(request: PageRequest, cause: str) -> PageLayout:
    number = request.page.number
    subject = f"A picture on page {number}" if request.regions else f"Page {number}"
    warning = Note("ocr_failed", f"{subject} could not be read: {cause}.", number)
    return PageLayout(replace(request.page, source="failed"), [], warnings=[warning])
