"""One row of a review: a document held against a tender or a playbook."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from pincite.answer.generator import reading_notes
from pincite.docparser.readers.text.decoding import decode
from pincite.facts.amendments.current import Amendments
from pincite.model.document import DocumentRef, Note
from pincite.model.errors import InputError
from pincite.model.progress import OnProgress, Progress, ignore_progress
from pincite.model.review import ReviewRow
from pincite.pipeline.core import Pipeline
from pincite.review.requirements.playbooks import rules_of
from pincite.review.requirements.requirement import Requirement
from pincite.review.requirements.reviewing import results_of
from pincite.review.requirements.second_opinion import reconsidered
from pincite.review.requirements.tenders import requirements_of
from pincite.shards.document import OpenDocument


@dataclass(frozen=True)
class Standard:
    """What every document of a review is held against."""

    documents: Sequence[OpenDocument]
    requirements: Sequence[Requirement]


def standard_of(pipeline: Pipeline, refs: Sequence[DocumentRef], on_progress: OnProgress = ignore_progress) -> Standard:
    documents = pipeline.questions.shards.open(refs, on_progress)
    found = requirements_of(documents, lambda: on_progress(Progress("review")))
    if found is None:
        found = [rule for playbook in documents for rule in rules_of(playbook, _lines_of(pipeline, playbook))]
    if not found:
        remedy = "Write them one a line in a playbook, and name that."
        raise InputError("no_requirements", f"No requirements were found in the tender {refs[0].name}.", remedy)
    return Standard(documents, found)


def review_row(
    pipeline: Pipeline, standard: Standard, ref: DocumentRef, on_progress: OnProgress = ignore_progress
) -> ReviewRow:
    [document], reader = pipeline.questions.shards.open([ref], on_progress), pipeline.questions.model
    reader.fetch(on_progress)
    count = len(standard.requirements)
    referee = pipeline.questions.referee(lambda: on_progress(Progress("review", count - 1, count)))
    reconsider = partial(reconsidered, referee, standard.requirements, document) if referee else list
    results = results_of(standard.requirements, document, reader(), on_progress, reconsider)
    notes = [*reading_notes([*standard.documents, document]), *reader.notes, *(referee.notes if referee else ())]
    if not standard.requirements[0].is_rule and Amendments([*standard.documents, document]).amends(document):
        notes.append(Note("addendum_reviewed", standard.requirements[0].say("addendum_reviewed", name=ref.name)))
    return ReviewRow(document=ref.name, document_id=ref.document_id, results=results, notes=tuple(notes))


def _lines_of(pipeline: Pipeline, playbook: OpenDocument) -> list[str]:
    if playbook.parse.format not in ("text", "markdown"):
        return []
    source = pipeline.ingest.source(pipeline.row(playbook.ref.tenant, playbook.ref.document_id))
    return decode(source.paths[0].read_bytes())[0].splitlines()
