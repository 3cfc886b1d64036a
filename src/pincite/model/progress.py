"""How long work reports on itself."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Progress:
    stage: str  # download, parse, ocr, index, answer, check, compare, grid, brief, review
    done: int = 0
    total: int = 0
    pages_ocred: int = 0
    pages_failed: int = 0


# Called at least once a second during long work. An exception raised in it stops that work: this is how jobs cancel.
OnProgress = Callable[[Progress], None]


def ignore_progress(progress: Progress) -> None:
    return None
