"""One row of a review grid: a checklist asked of one document."""

from collections.abc import Sequence
from dataclasses import replace

from pincite.model.answer import Answer
from pincite.model.comparison import GridRow
from pincite.model.document import DocumentRef
from pincite.model.progress import OnProgress, Progress, ignore_progress
from pincite.pipeline.questions import Questions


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
