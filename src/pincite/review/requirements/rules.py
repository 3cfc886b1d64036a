"""Find what a contract says on a playbook's rule. It was not written to answer it, so the reader has to look."""

from collections.abc import Callable

from pincite.backends.fitted import log_odds
from pincite.backends.reader.model import ReaderModel
from pincite.facts.judging.differences import differences
from pincite.facts.judging.parties import parties_of
from pincite.facts.judging.statements import Match, judge_statement
from pincite.language.folding import fold
from pincite.language.topics import topics_of
from pincite.review.requirements.asked import Asked
from pincite.review.requirements.bans import case_of_ban, is_ban
from pincite.review.requirements.bounds import held_against
from pincite.review.requirements.measures import measures_in
from pincite.review.requirements.offers import Case, Offer, Signals, number_pairing, number_signals
from pincite.review.requirements.requirement import WORDS, Requirement, blanked
from pincite.review.requirements.wording import wording_of
from pincite.router.retrieval.sentences import context_of
from pincite.router.route import Evidence
from pincite.shards.document import OpenDocument

_FOUND_BY = ("relevance", "behind", "judge_bears")
_IN_WORDS = ("sign", "under_heading", "meant")
_SEEN = ("judge_agrees", "both_with_consent", "both_negated", "negation_differs_surely", "bearer_differs")


def case_of_rule(asked: Asked, document: OpenDocument, model: ReaderModel, pulse: Callable[[], None]) -> Case:
    if is_ban(rule := asked.requirement):
        return case_of_ban(asked, document, model, pulse)
    claim = rule.words if asked.measures else rule.reworded("wanted")
    judged = judge_statement(claim, [document], model, is_rule=True, pulse=pulse)
    return Case("rule", [_offer(asked, match) for match in judged.matches])


def _offer(asked: Asked, match: Match) -> Offer:
    rule, found = asked.requirement, match.evidence
    start, end = found.sentence.start, found.sentence.end
    words, mark = found.document.parse.text[start:end], (match.deciding[0] - start, match.deciding[1] - start)
    held, wording = held_against(asked.measures, measures_in(words), mark), wording_of(asked, found.sentence.folded)
    around = f"{fold(context_of(found.document, found.sentence))},{found.sentence.folded}"
    pairing = {
        "bias": 1.0,
        "same_term": log_odds(match.same_term),
        "kept": wording.kept,
        "kept_around": wording_of(asked, around).kept,
        "lacks_sign": float(bool(topics_of(rule.folded)) and not found.signals.get("sign")),
        "only_excepts": float(bool(WORDS["only_excepts"].search(found.sentence.folded))),
        **{name: match.pairing.get(name, 0.0) for name in _FOUND_BY},
        **{name: found.signals.get(name, 0.0) for name in _IN_WORDS},
        **number_pairing(held),
    }
    agrees = log_odds(match.agrees)
    if any(own.offered for own in held):
        seen = {"agrees_in_numbers": agrees}
    else:
        seen = {"agrees": agrees, **_of_wanted(rule, found, words), **{n: match.stance.get(n, 0.0) for n in _SEEN}}
        seen |= {"kept": wording.kept, "asks_for_clause": float(bool(WORDS["asks_for_clause"].search(rule.folded)))}
    return Offer(((start, end),), pairing, {"bias": 1.0, **number_signals(held), **seen}, held)


def _of_wanted(rule: Requirement, found: Evidence, words: str) -> Signals:
    """Any one of the names that a rule offers will do. In "court, not arbitration", only the court is wanted."""
    seen = differences(blanked("rejected_tail", rule.folded), found, found.sentence.folded, None, True)
    names = [fold(own) for own in WORDS["proper_name"].findall(rule.words)]
    names = [own for own in names if not parties_of(found.document).mentions(own)]
    is_named = any(own in fold(words) for own in names)
    return {
        "opposite": seen["opposite"],
        "one_sided": float(bool(WORDS["mutual"].search(rule.folded)) and not WORDS["mutual"].search(fold(words))),
        "named": float(is_named),
        "not_named": float(bool(names) and not is_named),
    }
