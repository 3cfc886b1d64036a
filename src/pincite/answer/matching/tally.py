"""Matches as one answer: the count, then the documents that match, then those in doubt."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pincite.answer.matching.conditions import Filter
from pincite.answer.matching.words import say
from pincite.backends.chat.replies import total
from pincite.model.answer import Answer, Citation, Match, Status, Usage, Value
from pincite.model.document import Note


@dataclass(frozen=True, slots=True)
class Matched:
    """What came of some of the documents. A batch stores one for each of its rows."""

    matches: tuple[Match, ...]
    notes: tuple[Note, ...] = ()
    usage: Usage = field(default_factory=Usage)


def tallied(wanted: Filter, document_ids: Sequence[str], parts: Sequence[Matched]) -> Answer:
    """The matches come in the order of `document_ids`."""
    found = {match.document_id: match for part in parts for match in part.matches}
    matches = [found[document_id] for document_id in dict.fromkeys(document_ids) if document_id in found]
    chinese, citations = wanted.chinese, list[Citation]()
    sure = [match for match in matches if match.match == "yes"]
    doubtful = [match for match in matches if match.match == "unsure" and not match.error]
    unread = sum(bool(match.error) for match in matches)

    def line(match: Match) -> str:
        marks = (f"[{len(citations) + number}]" for number in range(1, len(match.citations) + 1))
        said = " ".join(filter(None, [match.reason, *marks]))
        citations.extend(match.citations)
        return f"{match.document}{':' * bool(match.reason)} {said}".rstrip()

    count = Value(kind="count", text=say("count", chinese, yes=len(sure), total=len(matches)), normal=len(sure))
    lines = [say("matched", chinese, count=count.text), *map(line, sure)]
    lines += [say("unsure", chinese, count=len(doubtful)), *map(line, doubtful)] if doubtful else []
    lines += [say("unread", chinese, count=unread)] if unread else []
    status: Status = "needs_review" if doubtful or unread else "answered" if sure else "not_found"
    chances = [match.chance or 0.0 for match in sure or doubtful]
    return Answer(
        question=wanted.questions[-1],
        status=status,
        answer="\n".join(lines),
        citations=tuple(citations),
        source_shards=tuple(dict.fromkeys(citation.shard_id for citation in citations)),
        constraints=wanted.constraints,
        notes=tuple(dict.fromkeys(note for part in parts for note in part.notes)),
        usage=total([part.usage for part in parts]),
        confidence=round(sum(chances) / len(chances), 3) if citations else None,
        value=count,
        matches=tuple(matches),
    )
