"""The conflicts and slips in stored documents."""

from collections.abc import Sequence
from dataclasses import replace

from pincite.model.answer import Check
from pincite.model.document import DocumentRef, Note
from pincite.model.progress import OnProgress, ignore_progress
from pincite.pipeline.core import Pipeline


def check(
    pipeline: Pipeline,
    refs: Sequence[DocumentRef],
    *,
    notes: tuple[Note, ...] = (),
    on_progress: OnProgress = ignore_progress,
) -> Check:
    """`notes` are those about the files that were named and left out."""
    result = pipeline.questions.check(refs, on_progress)
    return replace(result, notes=result.notes + notes)
