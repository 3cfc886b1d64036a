"""Results in few tokens: no boxes, no empty fields, a link for each quote, and a page at a time."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, is_dataclass
from datetime import datetime
from typing import Any
from urllib.parse import urlencode

from pincite.model.answer import Answer, Check, Citation, Passage
from pincite.model.brief import Brief
from pincite.model.comparison import NATURES, Comparison, Edit, Grid
from pincite.model.document import Note
from pincite.model.job import Job, JobResult
from pincite.model.review import Review

Json = dict[str, Any]
PAGE_CHARACTERS = 20_000
_LONGEST_QUOTE, _MOST_NOTES, _NEAREST_PASSAGES = 800, 20, 3
_MATCHES = ("yes", "unsure", "no")
# For programs, or said again by the entries that follow.
_LEFT_OUT = frozenset(
    {"parse_id", "base_parse_id", "job_id", "source_shards", "constraints", "passages", "usage", "timings_ms"}
    | {"old_position", "key", "question", "parts", "matches", "changes", "answers", "results", "size"}
)


@dataclass(frozen=True)
class Replies:
    address: str  # of the web page, ending in a slash

    def link(self, document_id: str, start: int, end: int, parse_id: str | None = None) -> str:
        place = {"doc": document_id, "span": f"{start}-{end}", **({"parse": parse_id} if parse_id else {})}
        return f"{self.address}#/read?{urlencode(place)}"

    def of_job(self, job: Job, offset: int) -> Json:
        head: Json = {"job_id": job.id, "job": job.status, "link": f"{self.address}#/jobs/{job.id}"}
        if not job.ended:
            done = f"{job.progress.done} of {job.progress.total}" if job.progress.total else "under way"
            head["progress"] = f"{job.progress.stage}: {done}. Call `result` with this job_id for the rest."
        if job.result is None:
            return head
        summary, name, entries = self._parts(job.result)
        notes = getattr(job.result, "notes", ())
        more = [f"And {len(notes) - _MOST_NOTES} more."] * (len(notes) > _MOST_NOTES)
        summary["notes"] = [*self.compact(notes[:_MOST_NOTES]), *more]
        return head | _filled(summary) | page(name, entries, offset)

    def _parts(self, result: JobResult) -> tuple[Json, str, list[Json]]:
        """What is said of the whole, and the name and entries of its one long list."""
        if isinstance(result, Answer):
            return self._of_answer(result)
        if isinstance(result, Check):
            return {}, "findings", self.compact(result.findings)
        if isinstance(result, Brief):
            return {"documents": result.documents}, "items", self.compact(result.items)
        if isinstance(result, Comparison):
            gravest = (sorted(row.changes, key=lambda own: NATURES.index(own.nature)) for row in result.comparisons)
            return {"base": result.base}, "entries", list(self._flat(result.comparisons, list(gravest)))
        if isinstance(result, Review):
            results = [row.results for row in result.rows]
            return {"requirements": result.requirements}, "entries", list(self._flat(result.rows, results))
        if isinstance(result, Grid):
            cells = [
                [
                    {"question": answer.question, "departs": at in row.departures, **self.compact(answer)}
                    for at, answer in enumerate(row.answers)
                ]
                for row in result.rows
            ]
            return {}, "entries", list(self._flat(result.rows, cells))
        return {"document_id": result.document_id, "name": result.name}, "entries", []

    def _of_answer(self, answer: Answer) -> tuple[Json, str, list[Json]]:
        summary = {name: value for name, value in self.compact(answer).items() if name != "citations"}
        if answer.matches:
            summary["answer"] = answer.answer.partition("\n")[0]
            summary |= {kind: sum(match.match == kind for match in answer.matches) for kind in _MATCHES}
            return summary, "matches", self.compact(sorted(answer.matches, key=lambda own: _MATCHES.index(own.match)))
        if not answer.citations:
            return summary, "nearest_passages", self.compact(answer.passages[:_NEAREST_PASSAGES])
        return summary, "citations", [{"n": n, **self.compact(own)} for n, own in enumerate(answer.citations, 1)]

    def _flat(self, rows: Sequence[Any], entries: Sequence[Sequence[object]]) -> Iterator[Json]:
        """Each row of a batch, followed by its entries."""
        for row, own in zip(rows, entries, strict=True):
            yield {name: value for name, value in self.compact(row).items() if name != "departures"} | {
                "count": len(own)
            }
            yield from ({"document": row.document, **self.compact(entry)} for entry in own)

    def compact(self, value: Any) -> Any:
        if isinstance(value, Citation):
            place = {"clause": " › ".join(value.section_path), "page": value.page, "superseded": value.superseded}
            return self._quote(value, value.cited_text, place, value.parse_id)
        if isinstance(value, Passage):
            return self._quote(value, value.text, {"page": next(iter(value.pages), None)})
        if isinstance(value, Note):
            return value.message
        if isinstance(value, Edit):
            return {"old": value.old[:_LONGEST_QUOTE], "new": value.new[:_LONGEST_QUOTE]}
        if is_dataclass(value):
            named = (field.name for field in fields(value) if field.name not in _LEFT_OUT)
            return _filled({name: self.compact(getattr(value, name)) for name in named})
        if isinstance(value, tuple | list):
            return [self.compact(each) for each in value]
        return value.date().isoformat() if isinstance(value, datetime) else value

    def _quote(self, source: Citation | Passage, text: str, place: Json, parse_id: str | None = None) -> Json:
        words = {"quote": text[:_LONGEST_QUOTE], "cut": len(text) > _LONGEST_QUOTE}
        link = self.link(source.document_id, source.start, source.end, parse_id)
        return _filled({"document": source.document, **place, **words, "link": link})


def page(name: str, entries: Sequence[Json], offset: int) -> Json:
    """As many entries as fit, and at least one."""
    end, used = offset, 0
    while end < len(entries) and ((used := used + len(as_text(entries[end]))) <= PAGE_CHARACTERS or end == offset):
        end += 1
    rest = {"total": len(entries), "next_offset": end} if end < len(entries) else {}
    return {name: entries[offset:end], **rest}


def as_text(reply: Json) -> str:
    return json.dumps(reply, ensure_ascii=False, separators=(",", ":"))


def _filled(values: Json) -> Json:
    return {name: value for name, value in values.items() if value is not False and value not in (None, "", [], ())}
