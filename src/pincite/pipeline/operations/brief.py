"""The brief of a stored tender or contract, with its amendments."""

from collections.abc import Sequence
from dataclasses import replace

from pincite.model.answer import Answer
from pincite.model.brief import Brief
from pincite.model.document import DocumentRef, Note
from pincite.model.errors import InputError
from pincite.model.progress import OnProgress, Progress, ignore_progress
from pincite.pipeline.core import Pipeline


def brief(
    pipeline: Pipeline,
    refs: Sequence[DocumentRef],
    *,
    notes: tuple[Note, ...] = (),
    on_progress: OnProgress = ignore_progress,
) -> Brief:
    """`notes` are those about the files that were named and left out."""
    from pincite.review.brief.assembly import brief_of

    if not refs:
        raise InputError("no_documents", "No document was given.", "Name at least one.")
    questions, last = pipeline.questions, Progress("brief")

    def report(progress: Progress) -> None:
        nonlocal last
        last = progress if progress.stage == "brief" else last
        on_progress(last if progress.stage == "answer" else progress)

    def ask(question: str) -> Answer:
        return questions.ask(question, refs, on_progress=report)

    result = brief_of(questions.shards.open(refs, on_progress), ask, report)
    return replace(result, notes=result.notes + notes)
