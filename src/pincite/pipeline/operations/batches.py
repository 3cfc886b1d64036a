"""A whole batch in this process, one document after another. A bad file fails only its own row."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from pincite.compare.departures import mark_departures
from pincite.model.comparison import ComparedDocument, Comparison, Grid, GridRow
from pincite.model.document import DocumentRef
from pincite.model.errors import ErrorInfo, PinciteError
from pincite.model.progress import OnProgress, Progress
from pincite.model.review import Review, ReviewRow
from pincite.pipeline.core import Pipeline
from pincite.pipeline.operations.compare import compare_one
from pincite.pipeline.operations.grid import grid_row
from pincite.pipeline.questions import Questions

Row = TypeVar("Row", ComparedDocument, GridRow, ReviewRow)
Unread = tuple[str, Callable[[], DocumentRef]]  # a document's name, and the way to read it


def compare_all(
    questions: Questions, base: DocumentRef, others: Sequence[Unread], on_progress: OnProgress
) -> Comparison:
    rows = _rows(ComparedDocument, "compare", others, partial(compare_one, questions, base), on_progress)
    return Comparison(base=base.name, base_id=base.document_id, comparisons=tuple(rows))


def grid_of(
    questions: Questions,
    checklist: Sequence[str],
    documents: Sequence[Unread],
    base: DocumentRef | None,
    on_progress: OnProgress,
) -> Grid:
    """The base, if there is one, has the first row."""
    first: list[Unread] = [(base.name, partial(replace, base))] if base else []
    rows = _rows(GridRow, "grid", [*first, *documents], partial(grid_row, questions, checklist), on_progress)
    base_id = base.document_id if base else None
    return mark_departures(Grid(questions=tuple(checklist), rows=tuple(rows), base_id=base_id))


def review_of(
    pipeline: Pipeline, requirements: Sequence[DocumentRef], documents: Sequence[Unread], on_progress: OnProgress
) -> Review:
    from pincite.pipeline.operations.review import review_row, standard_of

    work = partial(review_row, pipeline, standard_of(pipeline, requirements, on_progress))
    # One bid may have hundreds of requirements, so alone it reports those, and not "0 of 1 documents".
    rows = _rows(ReviewRow, "review", documents, work, on_progress, counts_rows=len(documents) > 1)
    names, ids = tuple(ref.name for ref in requirements), tuple(ref.document_id for ref in requirements)
    return Review(requirements=names, requirement_ids=ids, rows=tuple(rows))


def _rows(
    kind: type[Row],
    stage: str,
    documents: Sequence[Unread],
    work: Callable[[DocumentRef, OnProgress], Row],
    on_progress: OnProgress,
    counts_rows: bool = True,
) -> Iterator[Row]:
    seen: set[str] = set()
    stopped: list[Exception] = []

    def relay(done: int, inner: Progress) -> None:
        try:
            on_progress(Progress(stage, done, len(documents)) if inner.stage == stage and counts_rows else inner)
        except Exception as error:  # the caller's way to cancel, and no fault of the row
            stopped.append(error)
            raise

    for done, (name, read) in enumerate(documents):
        on_progress(Progress(stage, done, len(documents)))
        ref = None
        try:
            ref = read()
            if ref.document_id not in seen:
                seen.add(ref.document_id)
                yield work(ref, partial(relay, done))
        except Exception as error:
            if stopped or (ref is None and not isinstance(error, PinciteError)):
                raise
            document_id = ref.document_id if ref else None
            yield kind(document=name, document_id=document_id, status="failed", error=_described(error))
    on_progress(Progress(stage, len(documents), len(documents)))


def _described(error: Exception) -> ErrorInfo:
    if isinstance(error, PinciteError):
        return error.info
    logging.getLogger(__name__).error("A row of a batch failed.", exc_info=error)
    return ErrorInfo("internal_error", f"pincite failed with {type(error).__name__}.", "Please report this.")
