"""The entries of a result that can be signed off, each known by what it is about, so that a rerun finds it again."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from pincite.model.answer import Answer, Check, Citation, Finding, SignOff, Value
from pincite.model.brief import Brief, BriefItem
from pincite.model.comparison import Grid
from pincite.model.job import EntryKind, JobResult
from pincite.model.review import Review, ReviewResult
from pincite.store.values import dump

Signed = Check | Brief | Grid | Review
_Signable = TypeVar("_Signable", Answer, BriefItem, Finding, ReviewResult)


@dataclass(frozen=True, slots=True)
class Entry:
    kind: EntryKind
    address: str  # "4" in a list, or "2-4" for the fourth of the second row
    document_ids: tuple[str, ...]  # the first is the one that it is about
    says: Answer
    about: tuple[object, ...]  # words, never offsets: those move when a document is read again
    offset: int = 0  # orders the entries that are about the same words


def entries_of(result: JobResult | None, document_ids: Sequence[str]) -> dict[str, Entry]:
    """By subject: a hash that is the same in every job that finds the entry."""
    found, twins = {}, Counter[str]()
    for entry in sorted(_entries(result, document_ids), key=lambda entry: entry.offset):
        twins[about := dump((entry.kind, entry.about))] += 1
        found[hashlib.sha256(f"{about}{twins[about]}".encode()).hexdigest()] = entry
    return found


def with_sign_offs(result: Signed, document_ids: Sequence[str], stored: Mapping[str, SignOff]) -> Signed:
    """`stored` is by subject, and may hold those of other results."""
    by_address = {
        entry.address: replace(sign_off, outdated=_gist(sign_off.signed) != _gist(entry.says))
        for subject, entry in entries_of(result, document_ids).items()
        if (sign_off := stored.get(subject))
    }

    def signed(entries: Sequence[_Signable], row: int | None = None) -> tuple[_Signable, ...]:
        return tuple(replace(each, sign_off=by_address.get(_address(row, at))) for at, each in enumerate(entries))

    match result:
        case Check():
            return replace(result, findings=signed(result.findings))
        case Brief():
            return replace(result, items=signed(result.items))
        case Grid():
            return replace(
                result, rows=tuple(replace(r, answers=signed(r.answers, at)) for at, r in enumerate(result.rows))
            )
        case Review():
            return replace(
                result, rows=tuple(replace(r, results=signed(r.results, at)) for at, r in enumerate(result.rows))
            )


def _entries(result: JobResult | None, document_ids: Sequence[str]) -> Iterator[Entry]:
    match result:
        case Check():
            yield from (_finding(_address(None, at), finding) for at, finding in enumerate(result.findings))
        case Brief():
            yield from (_item(_address(None, at), item, document_ids) for at, item in enumerate(result.items))
        case Grid():
            for number, row in enumerate(result.rows):
                yield from (
                    _cell(_address(number, at), row.document_id or "", each) for at, each in enumerate(row.answers)
                )
        case Review():
            for number, own in enumerate(result.rows):
                yield from (
                    _result(_address(number, at), own.document_id or "", each) for at, each in enumerate(own.results)
                )


def _address(row: int | None, index: int) -> str:
    return f"{index + 1}" if row is None else f"{row + 1}-{index + 1}"


def _cell(address: str, document_id: str, answer: Answer) -> Entry:
    about = (document_id, " ".join(answer.question.casefold().split()))
    return Entry("cell", address, (document_id,), answer, about)


def _finding(address: str, finding: Finding) -> Entry:
    cited = finding.citations
    says = Answer(question=finding.message, status="answered", answer=finding.message, citations=cited)
    return Entry(
        "finding", address, _cited_ids(cited), says, (finding.kind, sorted(map(_words, cited))), cited[0].start
    )


def _item(address: str, item: BriefItem, document_ids: Sequence[str]) -> Entry:
    cited = item.citations
    says = Answer(question=item.label, status=item.status, answer=item.label, value=item.value, citations=cited)
    if item.key or not cited:  # a key term stays the same entry wherever its value is found
        return Entry("item", address, tuple(document_ids), says, (sorted(document_ids), item.key or item.label))
    return Entry("item", address, _cited_ids(cited), says, (item.kind, item.label, _words(cited[0])), cited[0].start)


def _result(address: str, document_id: str, result: ReviewResult) -> Entry:
    asked, outcome = result.requirement, Value(kind="text", text=result.outcome, normal=result.outcome)
    says = Answer(
        question=result.label or asked.cited_text,
        status="answered",
        answer=result.reason,
        value=outcome,
        citations=result.citations,
    )
    about = (document_id, result.label, _words(asked))
    return Entry("result", address, (document_id, asked.document_id), says, about, asked.start)


def _cited_ids(citations: Sequence[Citation]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(citation.document_id for citation in citations))


def _words(citation: Citation) -> tuple[str, tuple[str, ...], str]:
    return citation.document_id, citation.section_path, citation.cited_text


def _gist(answer: Answer) -> object:
    """What a person vouches for. An answer's wording counts only where no value stands for it."""
    value = (answer.value.normal, answer.value.unit) if answer.value else answer.answer
    return answer.status == "not_found", answer.verdict, value, {_words(citation) for citation in answer.citations}
