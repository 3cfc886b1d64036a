"""Look for what a rule forbids. A contract that says nothing of it keeps the rule."""

import re
from collections import defaultdict
from collections.abc import Callable
from statistics import fmean

from pincite.backends.fitted import log_odds
from pincite.backends.reader.model import ReaderModel
from pincite.facts.judging.statements import Match, judge_statement
from pincite.model.document import Span
from pincite.review.requirements.asked import Asked
from pincite.review.requirements.offers import Case, Offer, Signals
from pincite.review.requirements.requirement import WORDS, Requirement
from pincite.review.requirements.wording import wording_of
from pincite.shards.document import OpenDocument


def is_ban(rule: Requirement) -> bool:
    """ "No non-compete" is one, and "no assignment without consent" is not."""
    return rule.is_rule and bool(WORDS["forbids"].search(rule.folded)) and not WORDS["qualified"].search(rule.folded)


def claims_against(rule: Requirement) -> list[str]:
    """That the forbidden thing is so. Given the ban itself, the models take any sentence with a "not" to agree."""
    glosses = (gloss for term, gloss in WORDS.tables["terms_of_art"].items() if re.search(term, rule.folded))
    return [rule.reworded("forbidden"), *glosses]


def case_of_ban(asked: Asked, document: OpenDocument, model: ReaderModel, pulse: Callable[[], None]) -> Case:
    """Its offers are sentences that may hold the forbidden thing, each seen as the claims see it on average."""
    claims, views = claims_against(asked.requirement), defaultdict[Span, list[Signals]](list)
    for claim in claims:
        for match in judge_statement(claim, [document], model, is_rule=True, pulse=pulse).matches:
            views[match.evidence.sentence.start, match.evidence.sentence.end].append(_seen(asked, match))
    offers = []
    for span, own in views.items():
        signals = {name: fmean(view[name] for view in own) for name in own[0]}
        offers.append(Offer((span,), {**signals, "missed_by_a_claim": float(len(own) < len(claims))}, {}))
    return Case("ban", offers)


def _seen(asked: Asked, match: Match) -> Signals:
    return {
        "bias": 1.0,
        "same_term": log_odds(match.same_term),
        "agrees": log_odds(match.agrees),
        "judge_agrees": match.stance.get("judge_agrees", 0.0),
        "kept": wording_of(asked, match.evidence.sentence.folded).kept,
        **{name: match.pairing.get(name, 0.0) for name in ("judge_bears", "behind")},
    }
