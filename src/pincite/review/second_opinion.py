"""What a language model adds to `check`: it pairs and judges restated terms, and rereads the conflicts of code."""

from collections.abc import Sequence

from pincite.answer.decision import UNDOUBTED
from pincite.answer.readers.language_model.checking import own_note
from pincite.answer.readers.language_model.looking import target_of
from pincite.answer.readers.language_model.weighing import Claim, Referee
from pincite.facts.judging.statements import Judged, Match
from pincite.facts.pairing.meaning import as_statement
from pincite.language.folding import is_chinese
from pincite.model.answer import Citation, Finding
from pincite.model.document import Note
from pincite.router.route import Evidence, Target
from pincite.shards.document import OpenDocument


def held_against_each(
    referee: Referee, stated: Sequence[Evidence], documents: Sequence[OpenDocument], place: Sequence[Target]
) -> list[Judged | None]:
    claims = [Claim(as_statement(own), "statement", documents, place, stated=own) for own in stated]
    results: list[Judged | None] = []
    for own, opinion in zip(stated, referee.opinions(claims), strict=True):
        if opinion is None:
            results.append(None)
            continue
        matches = tuple(Match(found, opinion.deciding, {}, {}, stated=own) for found in opinion.evidence[:1])
        leaning = "not_found" if opinion.outcome == "unsure" else opinion.outcome
        results.append(Judged(opinion.outcome, leaning, UNDOUBTED, matches))
    return results


def reread(
    referee: Referee, found: Sequence[Finding | Note], documents: Sequence[OpenDocument]
) -> list[Finding | Note]:
    """A conflict whose sentences speak of different matters becomes a note. That values differ is for code to say."""
    conflicts = [own for own in found if isinstance(own, Finding) and own.kind == "conflict" and own.citations[1:]]
    opinions = zip(conflicts, referee.opinions([_claim(own, documents) for own in conflicts]), strict=True)
    apart = {own for own, opinion in opinions if opinion and opinion.outcome == "not_found"}
    return [_set_aside(own) if isinstance(own, Finding) and own in apart else own for own in found]


def _claim(conflict: Finding, documents: Sequence[OpenDocument]) -> Claim:
    first, *others = (_sentence_of(own, documents) for own in conflict.citations)
    return Claim(as_statement(first), "statement", documents, list(map(target_of, others)), others, first)


def _sentence_of(citation: Citation, documents: Sequence[OpenDocument]) -> Evidence:
    document = next(own for own in documents if own.ref.document_id == citation.document_id)
    span = citation.value_spans[0] if citation.value_spans else (citation.start, citation.end)
    return Evidence(document, next(document.sentences(*span)))


def _set_aside(conflict: Finding) -> Note:
    lead = conflict.citations[0]
    note = own_note(
        "conflict_set_aside", is_chinese(conflict.message), document=lead.document, finding=conflict.message
    )
    return Note(note.code, note.message, lead.page)
