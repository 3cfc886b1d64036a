"""Weigh the pairs that were found on a subject: do the two places agree, conflict, or not both speak of it?

The last function is fitted on what is true of the places, whichever pair was found. So a pair that only looks right
counts against itself as often as the places that were meant do differ.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from pincite.backends import fitted
from pincite.backends.fitted import log_odds
from pincite.facts.judging.statements import OUTCOMES, Judged, Match, Outcome, Signals, is_disputed

# Calling a conflict an agreement is the worst error, so agreement needs more.
SURE_ENOUGH: dict[Outcome, float] = {"agrees": 0.9, "conflicts": 0.7, "not_found": 0.65}
_SEEN_TO_DIFFER = ("value_differs", "number_differs", "value_unsure", "opposite", "bearer_differs", "consent_differs")
_OF_THE_STANCE = ("no_values", "number_differs", "number_lacking", "value_lacking", "verbatim", "word_swapped")
_OF_THE_ASKING = ("no_place", "halves", "short_file")
_NEARLY_AS_WELL = 0.1


def judged_on_subject(matches: Sequence[Match]) -> Judged:
    if not (matches := on_the_point(matches)):
        return Judged("not_found", "not_found", 1.0, ())
    meant, agree = _chances(matches)
    signals = _signals(matches, meant, agree)
    chances = fitted.chances([fitted.logit(f"verdicts/subject_{name}", signals) for name in OUTCOMES])
    leaning, confidence = OUTCOMES[int(chances.argmax())], float(chances.max())
    supports = meant * {"agrees": agree, "conflicts": 1 - agree}.get(leaning, 1.0)
    ordered = [matches[at] for at in np.argsort(-supports) if supports[at] >= _NEARLY_AS_WELL * supports.max()]
    result = Judged(leaning, leaning, confidence, _each_once(ordered), weighed=True)
    is_doubted = leaning == "agrees" and (ordered[0].shows(_SEEN_TO_DIFFER) or is_disputed(_differing(matches)))
    return replace(result, outcome="unsure") if is_doubted or confidence < SURE_ENOUGH[leaning] else result


def _differing(matches: Sequence[Match]) -> list[Match]:
    """Copies that agree do not outvote one whose value on the subject differs."""
    return [match for match in matches if match.stance["asked_best_differ"] and not match.stance["asked_same"]]


def on_the_point(matches: Sequence[Match]) -> list[Match]:
    return [match for match in matches if not match.is_beside_the_point]


def _each_once(matches: Sequence[Match]) -> tuple[Match, ...]:
    """Where no place is named, a pair is found from both of its ends."""
    pairs: dict[frozenset[object], Match] = {}
    for match in matches:
        pairs.setdefault(frozenset(own.sentence for own in (match.stated, match.evidence) if own), match)
    return tuple(pairs.values())


def choice_signals(match: Match) -> Signals:
    return {**match.pairing, "judged": float("judge_bears" in match.pairing)}


def agreeing_signals(match: Match) -> Signals:
    """What was made of the two whole sentences, and then of the values on the subject."""
    before, stance = log_odds(match.agrees), match.stance
    own = {name: stance[name] for name in stance if name in _OF_THE_STANCE or name.startswith(("asked_", "judge_"))}
    return {"bias": 1.0, "before": before, "before_in_words": before * stance["no_values"], **own}


def _chances(matches: Sequence[Match]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """For each pair: that it is the one meant, and that it agrees. The first leave a rest for none of them."""
    logits = [fitted.logit("verdicts/pair_meant", choice_signals(match)) for match in matches]
    agree = [fitted.chance("verdicts/pair_agrees", agreeing_signals(match)) for match in matches]
    return fitted.chances([*logits, 0.0])[:-1], np.array(agree)


def verdict_signals(matches: Sequence[Match]) -> dict[str, float]:
    return _signals(matches, *_chances(matches))


def _signals(matches: Sequence[Match], meant: NDArray[np.float64], agree: NDArray[np.float64]) -> dict[str, float]:
    """A document may say a thing thrice, so any pair on the subject counts, and not only the likeliest."""
    on_subject = np.array([match.same_term for match in matches])
    vote = log_odds(float(meant @ agree / meant.sum()))
    return {
        "bias": 1.0,
        "agreeing": log_odds(float(meant @ agree)),
        "conflicting": log_odds(float(meant @ (1 - agree))),
        "on_subject": log_odds(float(on_subject.max())),
        "subject_read": max(min(own.pairing[f"{side}_relevance"] for side in ("stated", "subject")) for own in matches),
        "subject_said": max(own.pairing[f"{side}_explained"] for own in matches for side in ("stated", "subject")),
        "any_conflicting": log_odds(float((on_subject * (1 - agree)).max())),
        **{f"vote_{name}": vote * matches[0].pairing.get(name, 0.0) for name in _OF_THE_ASKING},
    }
