"""One row of a comparison or a review grid. The job service and the library both build batches from these."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from pincite.answer.generator import reading_notes
from pincite.compare.changes import find_changes
from pincite.compare.departures import mark_departures
from pincite.compare.reports import render_report
from pincite.model.answer import Answer
from pincite.model.comparison import ComparedDocument, Comparison, Grid, GridRow
from pincite.model.document import DocumentRef, Note
from pincite.model.errors import NotFoundError
from pincite.model.parse import Parse
from pincite.model.progress import OnProgress, Progress, ignore_progress
from pincite.pipeline.core import Pipeline
from pincite.pipeline.questions import Questions

__all__ = ["compare_one", "grid_row", "mark_departures", "report"]


def compare_one(
    questions: Questions, base: DocumentRef, other: DocumentRef, on_progress: OnProgress = ignore_progress
) -> ComparedDocument:
    old, new = questions.shards.open([base, other], on_progress)
    pulse = _pulse(on_progress)
    changes, stale = find_changes(old, new, pulse)
    notes: list[Note] = []
    if questions.settings.llm_url:
        from pincite.answer.generative import VllmAnswerer
        from pincite.compare.summaries import summarised

        if isinstance(answerer := questions.generator.answerer, VllmAnswerer):
            changes, notes = summarised(changes, answerer.client, other.tenant, pulse)
    return ComparedDocument(
        document=other.name,
        document_id=other.document_id,
        base_parse_id=base.parse_id,
        changes=tuple(changes),
        notes=(*dict.fromkeys(reading_notes([old, new])), *stale, *notes),
    )


def grid_row(
    questions: Questions, checklist: Sequence[str], document: DocumentRef, on_progress: OnProgress = ignore_progress
) -> GridRow:
    questions.shards.open([document], on_progress)
    answers: list[Answer] = []

    def still_answering(_: Progress) -> None:
        on_progress(Progress("grid", len(answers), len(checklist)))

    for question in checklist:
        on_progress(Progress("grid", len(answers), len(checklist)))
        answer = questions.ask(question, [document], on_progress=still_answering)
        # Retrieved passages would make a grid of 50 by 30 weigh over 12 MB. They help only where nothing is cited.
        answers.append(replace(answer, passages=() if answer.citations else answer.passages[:3]))
    return GridRow(document=document.name, document_id=document.document_id, answers=tuple(answers))


def report(pipeline: Pipeline, tenant: str, result: Comparison | Grid, name: str) -> bytes:
    """The file that `name` asks for by its suffix."""

    def base_of(row: ComparedDocument) -> Parse | None:
        try:
            base = pipeline.ref(tenant, result.base_id or "", row.base_parse_id)
        except NotFoundError:  # deleted since; the changes still quote all that differs
            return None
        return pipeline.questions.shards.open([base])[0].parse

    return render_report(result, name, base_of)


def _pulse(on_progress: OnProgress) -> Callable[[], None]:
    """A sign of life, and so a chance to cancel, a few times a second."""
    due = 0.0

    def pulse() -> None:
        nonlocal due
        if (now := time.monotonic()) >= due:
            due = now + 0.2
            on_progress(Progress("compare"))

    return pulse
