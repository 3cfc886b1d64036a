"""Storing and withdrawing a sign-off."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from pincite.answer.values import typed, yes_or_no
from pincite.language.folding import fold
from pincite.language.quantities import find_quantities
from pincite.model.answer import Citation, Decision, SignOff, Value
from pincite.model.errors import InputError, NotFoundError
from pincite.model.job import Job
from pincite.model.review import REVIEW_OUTCOMES
from pincite.pipeline.core import Pipeline
from pincite.pipeline.signing.entries import Entry, entries_of
from pincite.store.rows import audit, documents, jobs, keys, sign_offs
from pincite.store.rows.keys import Caller
from pincite.store.values import storable

_LONGEST_SELECTION = 10_000


@dataclass(frozen=True, slots=True)
class Selection:
    """Words that a person selected. Without a `parse_id`, the offsets are those of the newest parse."""

    document_id: str
    start: int
    end: int
    parse_id: str | None = None


def sign_off(
    pipeline: Pipeline,
    caller: Caller,
    job: Job,
    address: str,
    *,
    decision: Decision,
    value: str,
    selections: Sequence[Selection],
    note: str,
    by: str,
) -> SignOff:
    """It replaces any earlier one of the same entry, in whichever job that was made."""
    subject, entry = _entry_at(job, address)
    value = " ".join(storable(value).split())
    _check_correction(entry, decision, value, selections)
    citations = tuple(_cite(pipeline, caller.tenant, entry, selection) for selection in selections)
    with pipeline.database.write(caller.tenant) as connection:
        # Neither a document nor the job may have gone since the job was read.
        documents.get_all(connection, caller.tenant, entry.document_ids)
        jobs.get(connection, caller.tenant, job.id)
        documents.mark_used(connection, entry.document_ids)
        made = SignOff(
            decision=decision,
            value=_typed(value) if value else None,
            citations=citations,
            note=storable(note).strip(),
            by=storable(by).strip() or keys.label(connection, caller),
            actor=caller.actor,
            at=datetime.now(UTC),
            signed=replace(entry.says, passages=(), parts=(), timings_ms={}, sign_off=None),
        )
        sign_offs.save(connection, caller.tenant, subject, entry.kind, entry.document_ids, made, job.id, address)
        audit.record(connection, caller, f"sign_off.{decision}", job.id, address)
    return made


def withdraw(pipeline: Pipeline, caller: Caller, job: Job, address: str) -> None:
    subject, _ = _entry_at(job, address)
    with pipeline.database.write(caller.tenant) as connection:
        if sign_offs.remove(connection, caller.tenant, subject):
            audit.record(connection, caller, "sign_off.withdrawn", job.id, address)


def _entry_at(job: Job, address: str) -> tuple[str, Entry]:
    for subject, entry in entries_of(job.result, job.request.document_ids).items():
        if entry.address == address:
            return subject, entry
    remedy = "Name a finding or a brief's item as 4, and a grid's cell or a review's result as 2-4, counting from 1."
    raise NotFoundError("entry_not_found", f"The {job.type} job has no entry {storable(address[:80])}.", remedy)


def _check_correction(entry: Entry, decision: Decision, value: str, selections: Sequence[Selection]) -> None:
    if decision != "corrected":
        if value or selections:
            raise InputError("bad_sign_off", "Only a correction has a value and spans.", "Leave them out.")
    elif not value:
        raise InputError("bad_sign_off", "A correction needs a value.", "Give the right one, or dismiss the entry.")
    elif entry.kind == "result" and value not in REVIEW_OUTCOMES:
        remedy = f"Give one of {', '.join(REVIEW_OUTCOMES)}."
        raise InputError("bad_sign_off", "The value of a review's result is its outcome.", remedy)
    elif entry.kind == "cell" and not selections:
        remedy = "Select them. If the document does not say, dismiss the answer."
        raise InputError("bad_sign_off", "A corrected answer needs the words that prove it.", remedy)


def _cite(pipeline: Pipeline, tenant: str, entry: Entry, selection: Selection) -> Citation:
    ref = pipeline.ref(tenant, selection.document_id, selection.parse_id)
    if ref.document_id not in entry.document_ids:
        raise InputError("bad_span", f"The entry is not about {ref.name}.", "Select words in a document that it cites.")
    [document] = pipeline.questions.shards.open([ref])
    text, start, end = document.parse.text, selection.start, selection.end
    words = text[start:end]
    if not (0 <= start < end <= len(text) and 0 < len(words.strip()) <= _LONGEST_SELECTION):
        remedy = f"Select 1 to {_LONGEST_SELECTION:,} characters of its text, which runs from 0 to {len(text)}."
        raise InputError("bad_span", f"The span {start}-{end} of {ref.name} cannot be quoted.", remedy)
    return document.cite(end - len(words.lstrip()), start + len(words.rstrip()))


def _typed(text: str) -> Value:
    """Read as an answer's value is, so that the two can be sorted and graded together."""
    for value in (yes_or_no(yes, chinese) for yes in (True, False) for chinese in (True, False)):
        if value.text.casefold() == text.casefold():
            return value
    quantities = find_quantities(fold(text))
    if len(quantities) == 1 and 2 * (quantities[0].end - quantities[0].start) >= len(text):
        return typed(quantities[0], text)
    return Value(kind="text", text=text, normal=text)
