"""One row of a review grid: a checklist asked of one document."""

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace

from pincite.model.answer import Answer
from pincite.model.comparison import GridRow
from pincite.model.document import DocumentRef
from pincite.model.progress import OnProgress, Progress, ignore_progress
from pincite.pipeline.questions import Questions

_PULSE_SECONDS = 0.2


class _AbandonedError(BaseException):
    """Ends the calls beside one that has failed, or that were cancelled."""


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
        answers += _side_by_side(questions, checklist, document, on_progress)
    return GridRow(document=document.name, document_id=document.document_id, answers=tuple(answers))


def _answer(questions: Questions, question: str, document: DocumentRef, on_progress: OnProgress) -> Answer:
    answer = questions.ask(question, [document], on_progress=on_progress)
    # Retrieved passages would make a grid of 50 by 30 weigh over 12 MB. They help only where nothing is cited.
    return replace(answer, passages=() if answer.citations else answer.passages[:3])


def _side_by_side(
    questions: Questions, checklist: Sequence[str], document: DocumentRef, on_progress: OnProgress
) -> list[Answer]:
    """The answers to all but the first. `on_progress` is called from this thread only."""
    abandoned = threading.Event()

    def go_on(_: Progress) -> None:
        if abandoned.is_set():
            raise _AbandonedError

    pool = ThreadPoolExecutor(questions.settings.llm_parallel)
    try:
        asked = [pool.submit(_answer, questions, question, document, go_on) for question in checklist[1:]]
        pending = set(asked)
        while pending:
            on_progress(Progress("grid", len(checklist) - len(pending), len(checklist)))
            done, pending = wait(pending, _PULSE_SECONDS)
            for future in done:
                future.result()
        return [future.result() for future in asked]
    finally:
        abandoned.set()
        pool.shutdown(cancel_futures=True)
