"""Hold one document against all requirements, and decide each outcome."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from pincite.backends.reader.model import ReaderModel
from pincite.model.document import Span
from pincite.model.progress import OnProgress, Progress
from pincite.model.review import REVIEW_OUTCOMES, ReviewOutcome, ReviewResult
from pincite.review.requirements.asked import Asked
from pincite.review.requirements.bids import Bid
from pincite.review.requirements.bounds import required_in
from pincite.review.requirements.offers import Case, Offer
from pincite.review.requirements.requirement import Requirement
from pincite.review.requirements.rules import case_of_rule, forbids_clause
from pincite.shards.document import OpenDocument

# Calling a deviation met is the worst error, so that needs more.
_SURE_ENOUGH = {
    "bid": {"met": 0.88, "deviates": 0.55, "missing": 0.6},
    "rule": {"met": 0.8, "deviates": 0.5, "missing": 0.45},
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
    bid, decisions, results = Bid(document), [], []
    for done, requirement in enumerate(requirements):
        (pulse := partial(on_progress, Progress("review", done, len(requirements))))()
        asked = Asked(requirement)
        if requirement.is_rule and model and not bid.quotes(asked):
            decided = decide(requirement, case_of_rule(asked, document, model, pulse))
        else:
            decided = decide(requirement, bid.case_of(asked, model))
        decisions.append(decided)
    for done, (requirement, decided) in enumerate(zip(requirements, reconsider(decisions), strict=True)):
        results.append(
            ReviewResult(
                requirement=requirement.citation,
                mandatory=requirement.mandatory,
                outcome=decided.outcome,
                reason=decided.reason,
                citations=tuple(document.cite(*span) for span in decided.spans),
                label=requirement.words,
                number=done + 1,
            )
        )
    return tuple(sorted(results, key=_gravity))


def _gravity(result: ReviewResult) -> tuple[bool, bool, int]:
    """All that is mandatory and not shown to be met comes first, since any of it may lose the bid."""
    return result.outcome == "met", not result.mandatory, REVIEW_OUTCOMES.index(result.outcome)


def decide(requirement: Requirement, case: Case) -> Decided:
    chances, say, sure_enough = case.chances(), requirement.say, _SURE_ENOUGH[case.kind]
    if admitted := next((own for own in case.offers if own.stance.get("admits") and case.paired(own) > 0.5), None):
        return Decided("deviates", _shortfall(requirement, admitted), admitted.spans)
    if case.kind == "rule" and forbids_clause(requirement):
        if chances["missing"] > chances["met"] and chances["missing"] + chances["met"] >= sure_enough["met"]:
            return Decided("met", say("no_such_clause"))
        chances = {**chances, "met": chances["met"] + chances["missing"], "missing": 0.0}
    leaning = max(chances, key=chances.__getitem__)
    offer, is_sure = case.best(leaning), chances[leaning] >= sure_enough[leaning]
    if offer and is_sure and leaning == "deviates":
        return Decided("deviates", _shortfall(requirement, offer), offer.spans)
    belying = (own for own in case.offers if own.stance["broken"] and case.paired(own) > 0.5)
    offer = next(belying, offer) if leaning == "met" else offer
    if offer and is_sure and leaning == "met" and not offer.is_unproven:
        kept = "; ".join(dict.fromkeys(str(own) for own in offer.held if own.standing == "kept"))
        return Decided("met", kept or say("agrees"), offer.spans)
    if case.echo and (leaning == "missing" or not offer):
        kind, span = case.echo
        lacks_value = kind == "claim" and any(own.bound for own in required_in(requirement.words))
        return Decided("missing" if lacks_value else "needs_review", say(f"only_{kind}"), (span,))
    if not offer or (is_sure and leaning == "missing"):
        is_unread = requirement.is_rule and forbids_clause(requirement)  # words alone cannot show that it is kept
        return Decided("needs_review", say("no_such_clause")) if is_unread else Decided("missing", say("silent"))
    return Decided("needs_review", _doubt(requirement, offer, leaning), offer.spans)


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
