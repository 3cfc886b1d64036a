"""What one document changes in a base."""

import time
from collections.abc import Callable

from pincite.answer.generator import reading_notes
from pincite.compare.changes import find_changes
from pincite.model.comparison import ComparedDocument
from pincite.model.document import DocumentRef, Note
from pincite.model.progress import OnProgress, Progress, ignore_progress
from pincite.pipeline.questions import Questions


def compare_one(
    questions: Questions, base: DocumentRef, other: DocumentRef, on_progress: OnProgress = ignore_progress
) -> ComparedDocument:
    old, new = questions.shards.open([base, other], on_progress)
    pulse = _pulse(on_progress)
    changes, stale = find_changes(old, new, pulse)
    notes: list[Note] = []
    if language_model := questions.generator.language_model:
        from pincite.compare.summaries import summarised

        changes, notes = summarised(changes, language_model.client, other.tenant, pulse)
    return ComparedDocument(
        document=other.name,
        document_id=other.document_id,
        base_parse_id=base.parse_id,
        changes=tuple(changes),
        notes=(*dict.fromkeys(reading_notes([old, new])), *stale, *notes),
    )


def _pulse(on_progress: OnProgress) -> Callable[[], None]:
    """A sign of life, and so a chance to cancel, a few times a second."""
    due = 0.0

    def pulse() -> None:
        nonlocal due
        if (now := time.monotonic()) >= due:
            due = now + 0.2
            on_progress(Progress("compare"))

    return pulse
