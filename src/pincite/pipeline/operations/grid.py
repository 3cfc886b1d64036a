"""One row of a review grid: a checklist asked of one document."""

from collections.abc import Sequence
from dataclasses import replace

from pincite.backends.chat.side_by_side import side_by_side
from pincite.compare.checklist_lines import unnumbered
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

    # With a language model only the first goes alone: it puts the text that they share into the server's cache.
    alone = 1 if questions.settings.llm_url and questions.settings.llm_parallel > 1 else len(checklist)
    for question in checklist[:alone]:
        on_progress(Progress("grid", len(answers), len(checklist)))
        answers.append(_answer(questions, question, document, still_answering))
    if checklist[alone:]:
        answers += side_by_side(
            lambda question, pulse: _answer(questions, question, document, lambda _: pulse()),
            checklist[alone:],
            questions.settings.llm_parallel,
            lambda done: on_progress(Progress("grid", alone + done, len(checklist))),
        )
    return GridRow(document=document.name, document_id=document.document_id, answers=tuple(answers))


def _answer(questions: Questions, question: str, document: DocumentRef, on_progress: OnProgress) -> Answer:
    answer = questions.ask(unnumbered(question), [document], on_progress=on_progress)
    # Retrieved passages would make a grid of 50 by 30 weigh over 12 MB. They help only where nothing is cited.
    return replace(answer, question=question, passages=() if answer.citations else answer.passages[:3])
