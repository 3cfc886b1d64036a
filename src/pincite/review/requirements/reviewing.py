"""Hold one document against all requirements, and decide each outcome."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from pincite.backends.reader.model import ReaderModel
from pincite.model.document import Span
from pincite.model.progress import OnProgress, Progress
from pincite.model.review import REVIEW_OUTCOMES, ReviewOutcome, ReviewResult
from pincite.review.requirements.asked import Asked
from pincite.review.requirements.bans import is_ban
from pincite.review.requirements.bids import Bid
from pincite.review.requirements.bounds import required_in
from pincite.review.requirements.offers import Case, Offer
from pincite.review.requirements.requirement import Requirement
from pincite.review.requirements.rules import case_of_rule
from pincite.shards.document import OpenDocument

# Calling a deviation met is the worst error, so that needs more.
_SURE_ENOUGH = {
    "bid": {"met": 0.94, "deviates": 0.55, "missing": 0.55},
    "rule": {"met": 0.91, "deviates": 0.6, "missing": 0.5},
    "ban": {"met": 0.9, "deviates": 0.55},
}
_LONGEST_QUOTE = 60


@dataclass(frozen=True)
class Decided:
    outcome: ReviewOutcome
    reason: str
    spans: tuple[Span, ...] = ()


def results_of(
    requirements: Sequence[Requirement],
    document: OpenDocument,
    model: ReaderModel | None,
    on_progress: OnProgress,
    reconsider: Callable[[list[Decided]], list[Decided]] = list,
) -> tuple[ReviewResult, ...]:
    every = list(map(Asked, requirements))
    bid, decisions = Bid(document, every), []
    for done, asked in enumerate(every):
        (pulse := partial(on_progress, Progress("review", done, len(every))))()
        if asked.requirement.is_rule and model and not bid.index.quotes(asked):
            case = case_of_rule(asked, document, model, pulse)
        else:
            case = bid.case_of(asked, model)
        decisions.append(decide(asked.requirement, case))
    results = (
        ReviewResult(
            requirement=requirement.citation,
            mandatory=requirement.mandatory,
            outcome=decided.outcome,
            reason=decided.reason,
            citations=tuple(document.cite(*span) for span in decided.spans),
            label=requirement.words,
            number=number,
        )
        for number, (requirement, decided) in enumerate(zip(requirements, reconsider(decisions), strict=True), 1)
    )
    return tuple(sorted(results, key=_gravity))


def _gravity(result: ReviewResult) -> tuple[bool, bool, int]:
    """All that is mandatory and not shown to be met comes first, since any of it may lose the bid."""
    return result.outcome == "met", not result.mandatory, REVIEW_OUTCOMES.index(result.outcome)


def decide(requirement: Requirement, case: Case) -> Decided:
    if case.kind == "ban":
        return _of_ban(requirement, case)
    chances, say, sure_enough = case.chances(), requirement.say, _SURE_ENOUGH[case.kind]
    if admitted := case.paired_with("admits"):
        return Decided("deviates", _shortfall(requirement, admitted), admitted.spans)
    leaning = max(chances, key=chances.__getitem__)
    is_sure, belying = chances[leaning] >= sure_enough[leaning], case.paired_with("broken")
    offer = belying if belying and leaning == "met" else case.best(leaning)
    if not offer or (leaning == "missing" and (is_sure or case.echo)):
        return _without_offer(requirement, case)
    is_sure = is_sure and case.is_paired(offer)
    if is_sure and leaning == "deviates":
        return Decided("deviates", _shortfall(requirement, offer), offer.spans)
    if is_sure and leaning == "met" and not offer.is_unproven:
        kept = "; ".join(dict.fromkeys(str(own) for own in offer.held if own.standing == "kept"))
        return Decided("met", kept or say("agrees"), offer.spans)
    return Decided("needs_review", _doubt(requirement, offer, leaning), offer.spans)


def _of_ban(rule: Requirement, case: Case) -> Decided:
    breach, sure_enough = max(case.offers, key=case.paired, default=None), _SURE_ENOUGH["ban"]
    if not breach or 1 - case.paired(breach) >= sure_enough["met"]:
        return Decided("met", rule.say("no_such_clause"))
    if case.paired(breach) >= sure_enough["deviates"]:
        return Decided("deviates", rule.say("has_such_clause"), breach.spans)
    return Decided("needs_review", rule.say("may_have_such_clause"), breach.spans)


def _without_offer(requirement: Requirement, case: Case) -> Decided:
    if case.echo:
        kind, span = case.echo
        lacks_value = kind == "claim" and any(own.bound for own in required_in(requirement.words))
        return Decided("missing" if lacks_value else "needs_review", requirement.say(f"only_{kind}"), (span,))
    if is_ban(requirement):  # words alone cannot show that it is kept
        return Decided("needs_review", requirement.say("no_such_clause"))
    return unanswered(requirement)


def unanswered(requirement: Requirement) -> Decided:
    if requirement.binds_unanswered:
        return Decided("needs_review", requirement.say("binds_unanswered"))
    return Decided("missing", requirement.say("silent"))


def _shortfall(requirement: Requirement, offer: Offer) -> str:
    numbers = [str(own) for own in offer.held if own.standing == "broken"]
    numbers = numbers or [str(own) for own in offer.held if own.standing in ("lower", "higher")] * (not offer.remark)
    if numbers:
        return "; ".join(dict.fromkeys(numbers))
    if offer.remark:
        return requirement.say(offer.remark[0], words=offer.remark[1][:_LONGEST_QUOTE])
    return requirement.say("admits" if offer.stance.get("admits") else "differs")


def _doubt(requirement: Requirement, offer: Offer, leaning: str) -> str:
    if leaning == "missing":
        return requirement.say("may_be_silent")
    for own in offer.held:
        if own.standing in ("absent", "unsure") and own.required.bound:
            return requirement.say(f"number_{own.standing}", words=own.required.shown)
    if leaning == "met" and not offer.remark and all(own.standing in ("kept", "absent") for own in offer.held):
        return requirement.say("may_agree")
    return requirement.say("may_differ", words=_shortfall(requirement, offer))
