"""Find what a contract says on a playbook's rule. It was not written to answer it, so the reader has to look."""

from collections.abc import Callable
from math import log

from pincite.backends.reader.model import ReaderModel
from pincite.facts.judging.differences import differences
from pincite.facts.judging.parties import parties_of
from pincite.facts.judging.statements import Match, judge_statement
from pincite.facts.pairing.meaning import label_length
from pincite.language.folding import fold
from pincite.review.requirements.asked import Asked
from pincite.review.requirements.bounds import held_against
from pincite.review.requirements.measures import measures_in
from pincite.review.requirements.offers import Case, Offer, Signals, number_pairing, number_signals
from pincite.review.requirements.requirement import WORDS, Requirement, blanked
from pincite.review.requirements.wording import wording_of
from pincite.router.retrieval.sentences import context_of
from pincite.router.route import Evidence
from pincite.shards.document import OpenDocument

_FOUND_BY = ("relevance", "cited", "coverage", "behind", "other_item", "judge_bears")
_IN_WORDS = ("sign", "topic_heading", "under_heading", "explained", "explained_anywhere", "meant")
_SEEN = (
    "both_with_consent",
    "both_negated",
    "negation_differs_surely",
    "bearer_differs",
    "party_same",
)


def forbids_clause(rule: Requirement) -> bool:
    """Does a contract that says nothing keep it? "No non-compete", but not "no assignment without consent"."""
    return bool(WORDS["forbids"].search(rule.folded)) and not WORDS["qualified"].search(rule.folded)


def case_of_rule(asked: Asked, document: OpenDocument, model: ReaderModel, pulse: Callable[[], None]) -> Case:
    judged = judge_statement(asked.requirement.words, [document], model, is_rule=True, pulse=pulse)
    return Case("rule", [_offer(asked, match) for match in judged.matches])


def _offer(asked: Asked, match: Match) -> Offer:
    rule, found = asked.requirement, match.evidence
    start, end = found.sentence.start, found.sentence.end
    words, mark = found.document.parse.text[start:end], (match.deciding[0] - start, match.deciding[1] - start)
    held, wording = held_against(asked.measures, measures_in(words), mark), wording_of(asked, found.sentence.folded)
    around = f"{fold(context_of(found.document, found.sentence))},{found.sentence.folded}"
    pairing = {
        "bias": 1.0,
        "same_term": _log_odds(match.same_term),
        "kept": wording.kept,
        "kept_around": wording_of(asked, around).kept,
        "only_excepts": float(bool(WORDS["only_excepts"].search(found.sentence.folded))),
        **{name: match.pairing.get(name, 0.0) for name in _FOUND_BY},
        **{name: found.signals.get(name, 0.0) for name in _IN_WORDS},
        **number_pairing(held),
    }
    read = {"agrees": _log_odds(match.agrees), "judge_agrees": match.stance.get("judge_agrees", 0.0)}
    if any(own.offered for own in held):
        seen = {f"{name}_in_numbers": value for name, value in read.items()}
    elif forbids_clause(rule):
        seen = {**read, **_of_forbidden(rule, found), "forbids": 1.0, "forbidden_kept": wording.kept}
    else:
        seen = {**read, **_of_wanted(rule, found, words), **{name: match.stance.get(name, 0.0) for name in _SEEN}}
        seen |= {"kept": wording.kept, "asks_for_clause": float(bool(WORDS["asks_for_clause"].search(rule.folded)))}
    return Offer(((start, end),), pairing, {"bias": 1.0, **number_signals(held), **seen}, held)


def _of_forbidden(rule: Requirement, found: Evidence) -> Signals:
    """Does the sentence say the very thing that is forbidden: 自动续期, and not 自动终止 or 协商续签?"""
    thing = blanked("forbidding", rule.folded)
    seen = differences(thing, found, found.sentence.folded, None, True)
    is_choice = differences(thing, found, " " * label_length(found) + thing, None, True)["same_choice"]
    return {
        "forbidden_chosen": seen["same_choice"],
        "forbidden_not_chosen": is_choice * (1 - seen["same_choice"]),
        "forbidden_denied": seen["negation_differs"],
    }


def _of_wanted(rule: Requirement, found: Evidence, words: str) -> Signals:
    """Any one of the names that a rule offers will do. In "court, not arbitration", only the court is wanted."""
    seen = differences(blanked("rejected_tail", rule.folded), found, found.sentence.folded, None, True)
    names = [fold(own) for own in WORDS["proper_name"].findall(rule.words)]
    names = [own for own in names if not parties_of(found.document).mentions(own)]
    is_named = any(own in fold(words) for own in names)
    return {
        "opposite": seen["opposite"],
        "same_choice": seen["same_choice"],
        "named": float(is_named),
        "not_named": float(bool(names) and not is_named),
    }


def _log_odds(chance: float) -> float:
    return log((chance + 0.01) / (1.01 - chance))
