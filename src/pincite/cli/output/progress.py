"""Progress on standard error: a bar in a terminal, an occasional line in a log, and nothing for quick work."""

import sys
import time
from typing import Any, Self

from pincite.cli.output.terminal import tell
from pincite.model.progress import Progress

_LABELS = {
    "download": "Downloading the model",
    "parse": "Reading pages",
    "ocr": "Reading scanned pages",
    "add": "Adding documents",
    "index": "Indexing",
    "answer": "Answering",
    "match": "Reading each document",
    "check": "Checking",
    "brief": "Writing the brief",
    "compare": "Comparing",
    "grid": "Filling the grid",
    "review": "Reviewing",
}
_QUIET_SECONDS = 0.7
_LOG_SECONDS = 10.0


class ProgressDisplay:
    def __init__(self) -> None:
        self._bar: Any = None
        self._last: Progress | None = None
        self._since = time.monotonic()

    def __call__(self, progress: Progress) -> None:
        if self._last is None or progress.stage != self._last.stage or progress.done < self._last.done:
            self.clear()
        self._last = progress
        label, waited = _LABELS.get(progress.stage, progress.stage), time.monotonic() - self._since
        if sys.stderr.isatty():
            if waited >= _QUIET_SECONDS:
                self._draw(label, progress)
        elif waited >= _LOG_SECONDS:
            tell(f"{label}: {progress.done:,} of {progress.total:,}" if progress.total else f"{label}…")
            self._since = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()

    def clear(self) -> None:
        """Call before printing a result."""
        if self._bar is not None:
            self._bar.close()
        self._bar, self._last, self._since = None, None, time.monotonic()

    def _draw(self, label: str, progress: Progress) -> None:
        if self._bar is None:
            from tqdm import tqdm

            in_bytes = progress.stage == "download"
            unit = "B" if in_bytes else ""
            self._bar = tqdm(desc=label, initial=progress.done, leave=False, unit=unit, unit_scale=in_bytes, miniters=0)
        self._bar.total = progress.total or None
        if progress.pages_failed:
            self._bar.set_postfix_str(f"{progress.pages_failed} unreadable", refresh=False)
        self._bar.update(progress.done - self._bar.n)
