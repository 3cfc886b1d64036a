"""A language model's opinion on each requirement. Code still compares the numbers in the words that it cites."""

from collections.abc import Sequence

from pincite.answer.composing import quoted_span
from pincite.answer.readers.language_model.weighing import Claim, Opinion, Referee
from pincite.review.requirements.bans import is_ban
from pincite.review.requirements.bounds import held_against, required_in
from pincite.review.requirements.measures import measures_in
from pincite.review.requirements.requirement import Requirement
from pincite.review.requirements.reviewing import Decided, unanswered
from pincite.router.route import Evidence
from pincite.shards.document import OpenDocument

_MOST_CITED = 3


def reconsidered(
    referee: Referee, requirements: Sequence[Requirement], document: OpenDocument, by_code: Sequence[Decided]
) -> list[Decided]:
    claims = [
        Claim(requirement.words, "requirement", [document], likely=_sentences(own, document))
        for requirement, own in zip(requirements, by_code, strict=True)
    ]
    judged = zip(requirements, by_code, referee.opinions(claims), strict=True)
    return [_decided(requirement, own, opinion) if opinion else own for requirement, own, opinion in judged]


def _sentences(decided: Decided, document: OpenDocument) -> list[Evidence]:
    return [Evidence(document, sentence) for span in decided.spans for sentence in document.sentences(*span)]


def _decided(requirement: Requirement, by_code: Decided, opinion: Opinion) -> Decided:
    say, spans = requirement.say, tuple(map(quoted_span, opinion.evidence[:_MOST_CITED]))
    if opinion.outcome == "not_found":
        is_kept = is_ban(requirement)
        if is_kept and by_code.outcome == "deviates":
            return Decided("needs_review", say("may_differ", words=by_code.reason), by_code.spans)
        return Decided("met", say("no_such_clause")) if is_kept else unanswered(requirement)
    if not spans:
        return by_code if by_code.outcome != "met" else Decided("needs_review", say("may_agree"), by_code.spans)
    offered = measures_in(opinion.evidence[0].document.parse.text[slice(*opinion.deciding)])
    held = held_against(required_in(requirement.words), offered)
    kept, broken = ("; ".join(str(own) for own in held if own.standing == name) for name in ("kept", "broken"))
    if opinion.outcome == "conflicts":
        return Decided("deviates", broken or say("differs"), spans)
    if broken:
        return Decided("needs_review", say("may_differ", words=broken), spans)
    if opinion.outcome == "agrees":
        return Decided("met", kept or say("agrees"), spans)
    return Decided("needs_review", say("may_differ", words=say("differs")), spans)
