"""One row of a review: a document held against a tender or a playbook."""

from collections.abc import Sequence
from dataclasses import dataclass

from pincite.answer.generator import reading_notes
from pincite.docparser.readers.text.decoding import decode
from pincite.model.document import DocumentRef, Note
from pincite.model.progress import OnProgress, ignore_progress
from pincite.model.review import ReviewRow
from pincite.pipeline.core import Pipeline
from pincite.review.requirements.playbooks import rules_of
from pincite.review.requirements.requirement import Requirement
from pincite.review.requirements.reviewing import results_of
from pincite.shards.document import OpenDocument


@dataclass(frozen=True)
class Standard:
    """What every document of a review is held against."""

    requirements: Sequence[Requirement]
    notes: tuple[Note, ...]


def standard_of(pipeline: Pipeline, refs: Sequence[DocumentRef], on_progress: OnProgress = ignore_progress) -> Standard:
    documents = pipeline.questions.shards.open(refs, on_progress)
    rules = [rule for playbook in documents for rule in rules_of(playbook, _lines_of(pipeline, playbook))]
    return Standard(rules, tuple(reading_notes(documents)))


def review_row(
    pipeline: Pipeline, standard: Standard, ref: DocumentRef, on_progress: OnProgress = ignore_progress
) -> ReviewRow:
    [document], reader = pipeline.questions.shards.open([ref], on_progress), pipeline.questions.model
    reader.fetch(on_progress)
    results = results_of(standard.requirements, document, reader(), on_progress)
    notes = (*standard.notes, *reading_notes([document]), *reader.notes)
    return ReviewRow(document=ref.name, document_id=ref.document_id, results=results, notes=notes)


def _lines_of(pipeline: Pipeline, playbook: OpenDocument) -> list[str]:
    if playbook.parse.format not in ("text", "markdown"):
        return []
    source = pipeline.ingest.source(pipeline.row(playbook.ref.tenant, playbook.ref.document_id))
    return decode(source.paths[0].read_bytes())[0].splitlines()
