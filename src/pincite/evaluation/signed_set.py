"""Confirmed and corrected answers, with their documents, as a question set in a ZIP file."""

import re
import zipfile
from pathlib import PurePosixPath
from typing import IO

import msgspec

from pincite.evaluation.question_set import Gold, Question
from pincite.model.answer import SignOff
from pincite.model.errors import InputError
from pincite.pipeline.core import Pipeline
from pincite.store.rows import sign_offs

_LONGEST_NAME, _LONGEST_SUFFIX = 60, 10  # characters, of up to four bytes each


def write_signed_set(pipeline: Pipeline, tenant: str, document_id: str | None, file: IO[bytes]) -> list[str]:
    """Returns the ids of the documents in it."""
    with pipeline.database.read() as connection:
        rows = sign_offs.newest_first(connection, tenant, document_id)
    cells = [row for row in reversed(rows) if row.kind == "cell" and row.sign_off.decision != "dismissed"]
    if not cells:
        remedy = "Confirm or correct some cells of a review grid first."
        raise InputError("nothing_confirmed", "No answer has been confirmed or corrected.", remedy)
    with zipfile.ZipFile(file, "w", strict_timestamps=False) as archive:
        used = dict.fromkeys(row.document_ids[0] for row in cells)
        docs = {each: _add_document(archive, pipeline, tenant, each) for each in used}
        questions = [_question(row.id, row.sign_off, docs[row.document_ids[0]]) for row in cells]
        archive.writestr("questions.jsonl", msgspec.json.Encoder().encode_lines(questions))
    return list(docs)


def _add_document(archive: zipfile.ZipFile, pipeline: Pipeline, tenant: str, document_id: str) -> list[str]:
    source = pipeline.ingest.source(pipeline.row(tenant, document_id))
    safe = PurePosixPath(re.sub(r"[^\w.()-]+", "_", source.name).strip(".") or "document")
    name = safe.stem[: _LONGEST_NAME - len(suffix := safe.suffix[:_LONGEST_SUFFIX])] + suffix
    pages = [f"{number}-" for number in range(1, len(source.paths) + 1)] if len(source.paths) > 1 else [""]
    members = [f"docs/{document_id}/{page}{name}" for page in pages]
    for path, member in zip(source.paths, members, strict=True):
        archive.write(path, member)
    return members


def _question(row_id: str, sign_off: SignOff, docs: list[str]) -> Question:
    signed = sign_off.signed
    question = Question(signed.question, docs, row_id)
    if sign_off.decision == "corrected":
        value, citations = sign_off.value, sign_off.citations
    elif signed.status == "not_found":
        return question
    else:
        value, citations, question.verdict = signed.value, signed.citations, signed.verdict
    question.evidence = [Gold(docs[0], citation.cited_text) for citation in citations]
    if value is None:
        return question
    if value.kind == "list":
        question.kind = "list"
    elif signed.calculation and value.kind not in ("text", "yes_no"):
        question.kind, question.answer = "calculation", value.normal
    else:
        question.answer = value.normal if value.kind == "yes_no" else value.text
    return question
