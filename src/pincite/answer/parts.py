"""Answers with several parts: a question that asks two things, or documents that answer differently."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod

from pincite.answer.composing import compose, quoted_span
from pincite.answer.decision import Decision
from pincite.answer.draft import Draft
from pincite.answer.readers.reading import Reading
from pincite.answer.wording import say
from pincite.backends.chat.replies import total
from pincite.model.answer import Status
from pincite.router.route import Route
from pincite.shards.document import OpenDocument


@dataclass(frozen=True)
class Considered:
    route: Route
    reading: Reading
    decision: Decision

    @property
    def gist(self) -> object:
        """What two documents must share to answer alike."""
        reading = self.reading
        value = reading.computed.value if reading.computed else reading.stated.value if reading.stated else None
        if value:
            return value.normal, value.unit
        words = ("".join(filter(str.isalnum, found.sentence.folded)) for found in reading.trail.evidence[:1])
        return next(words, "") if reading.yes is None else reading.yes


def rivals(whole: Considered) -> list[OpenDocument]:
    """The document that answers best, then the others that may well answer too. Nothing if there are none."""
    evidence = whole.reading.trail.evidence
    if whole.decision.status == "not_found" or whole.reading.computed or whole.route.settled or not evidence:
        return []
    lead = evidence[0]
    others = (found for hit in whole.reading.hits for found in hit.evidence if found.document is not lead.document)
    likely = (e for e in others if e.signals.get("relevance", e.coverage - 0.9 * lead.coverage) > 0)
    documents = list(dict.fromkeys(found.document for found in likely))
    return [lead.document, *documents] if documents and not whole.reading.trail.hops else []


def differing(each: Sequence[Considered]) -> list[Considered]:
    """Those that are sure of their answers, unless all give the same."""
    sure = [own for own in each if own.decision.status == "answered"]
    return sure if len({own.gist for own in sure}) > 1 else sure[:1]


def joined(parts: Sequence[Considered], by_document: bool) -> Draft:
    draft = Draft(_status([part.decision.status for part in parts], by_document))
    for part in (part for part in parts if part.decision.status != "not_found" and part.reading.list_is_whole is None):
        for lead in part.reading.trail.evidence[:1]:  # each part's best quote comes before any part's second
            draft.cite(lead.document, quoted_span(lead))
    lines, confidences = [], []
    for part in parts:
        query = part.route.query
        own = compose(query, part.reading, part.decision, draft)
        text = say("not_stated", query.chinese) if by_document and own.confidence is None else own.text
        lines.append(f"{query.documents[0].ref.name}: {text}" if by_document else f"{query.question} {text}")
        confidences += [own.confidence] if own.confidence is not None else []
        draft.notes += [note for note in own.notes if note not in draft.notes]
    draft.text, draft.confidence = "\n".join(lines), round(prod(confidences), 3) if confidences else None
    draft.usage = total([part.reading.usage for part in parts])
    return draft


def _status(statuses: Sequence[Status], by_document: bool) -> Status:
    """A document may well be silent, but half a question unanswered needs a look."""
    if len(kinds := set(statuses)) == 1:
        return statuses[0]
    return "answered" if by_document and "needs_review" not in kinds else "needs_review"
