"""Judge a statement against documents: pair it with the sentences on its term, then judge each."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from pincite.backends import fitted
from pincite.backends.fitted import log_odds
from pincite.backends.reader.judge import Stance
from pincite.backends.reader.model import ReaderModel
from pincite.context.passages import said
from pincite.facts.judging.differences import differences
from pincite.facts.pairing.meaning import Finder, as_statement, label_length
from pincite.language.folding import plain
from pincite.model.document import Span
from pincite.router.route import Evidence, Target
from pincite.shards.document import OpenDocument

Signals = Mapping[str, float]
Outcome = Literal["agrees", "conflicts", "not_found", "unsure"]
OUTCOMES: tuple[Outcome, ...] = ("agrees", "conflicts", "not_found")
# Calling a conflict an agreement is the worst error, so agreement needs more.
_SURE_ENOUGH: dict[Outcome, float] = {"agrees": 0.8, "conflicts": 0.6, "not_found": 0.65}
_DOUBTS = (
    "value_differs",
    "number_differs",
    "value_unsure",
    "value_lacking",
    "opposite",
    "bearer_differs",
    "consent_differs",
)
_MOST_MATCHES, _FARTHEST_BEHIND = 4, 5.0  # sentences, and logits
_MOST_JUDGED, _WORTH_JUDGING = 4, 0.05  # matches, and a share of the best one's chance
_SURE_OF_MARK = 0.3
_DISPUTING = 0.4  # the chance that another sentence speaks of the same term, and differs
_MOST_SHOWN, _NEARLY_AS_WELL = 3, 0.4
_FOUND_BY = (
    "relevance",
    "cited",
    "coverage",
    "said",
    "other_item",
    "heading",
    "lead_in",
    "no_value_of_its_own",
    "explained",
    "meant",
)
_SEEN_IN_PAIRING = ("some_value_same", "value_differs", "value_lacking", "shared_words", "same_choice", "opposite")


@dataclass(frozen=True)
class Match:
    """A sentence that may speak of a statement's term."""

    evidence: Evidence
    deciding: Span  # its value or its few deciding words; the whole sentence where none stand out
    pairing: Signals
    stance: Signals
    function: str = "same_term"
    stated: Evidence | None = None  # the statement, where it stands in a document too
    statement: str = ""

    @property
    def same_term(self) -> float:
        return _chance(self.function, self.pairing)

    @property
    def agrees(self) -> float:
        """The chance that it agrees, if it does speak of the same term."""
        return _chance("agrees", self.stance)

    @property
    def is_doubtful(self) -> bool:
        """Has code seen a difference?"""
        # The reader may mark another of the sentence's values, though each of the statement's is there.
        mismarked = self.stance.get("marked_differs") and not self.stance.get("values_same")
        return bool(mismarked) or self.shows(_DOUBTS)

    def shows(self, differences: Sequence[str]) -> bool:
        """Any of these, or a swapped word that the judge has not heard."""
        reworded = self.stance.get("word_swapped_in_words") and "judge_agrees" not in self.stance
        return bool(reworded) or any(self.stance.get(name) for name in differences)

    @property
    def is_beside_the_point(self) -> bool:
        """Where a subject was asked about: neither sentence has a word of it, and the reader doubts the two."""
        sides = [side for side in ("stated", "subject") if f"{side}_coverage" in self.pairing]
        is_said = any(self.pairing[f"{side}_coverage"] > 0 for side in sides)
        return bool(sides) and not is_said and sum(self.pairing[f"{side}_relevance"] for side in sides) <= 0

    def supports(self, outcome: Outcome) -> float:
        return self.same_term * {"agrees": self.agrees, "conflicts": 1 - self.agrees}.get(outcome, 1.0)


@dataclass(frozen=True)
class Judged:
    outcome: Outcome
    leaning: Outcome  # the likeliest, which is never `unsure`
    confidence: float  # the chance that the leaning is right
    matches: tuple[Match, ...]  # the one that decides is first
    weighed: bool = False  # only those are left that show what it leans to

    @property
    def shown(self) -> list[Match]:
        """The one that decides, and those that show the same nearly as well: a tender says things twice."""
        least = _NEARLY_AS_WELL * max((match.supports(self.leaning) for match in self.matches), default=0.0)
        return [match for match in self.matches if self.weighed or match.supports(self.leaning) >= least][:_MOST_SHOWN]


def judge_statement(
    statement: str,
    documents: Sequence[OpenDocument],
    model: ReaderModel,
    *,
    within: Sequence[Target] | None = None,
    is_rule: bool = False,
    pulse: Callable[[], None] = lambda: None,
) -> Judged:
    """Do the documents say what the statement says? It should be one term, in about 50 words or 90 characters.

    With `is_rule` it is a requirement, which a better value meets too: 60 days agrees with "at least 45 days".
    """
    statement = " ".join(plain(statement).split())
    finder = Finder(model, statement, "statement", documents, pulse)
    found = finder.best(wholes(documents) if within is None else within)
    return judged(with_judge(matches_of(statement, finder, likeliest(found), is_rule=is_rule), model))


def wholes(documents: Sequence[OpenDocument]) -> list[Target]:
    return [Target(document, 0, len(document.parse.text), -1) for document in documents]


def likeliest(ranked: Sequence[Evidence]) -> list[Evidence]:
    return [found for found in ranked[:_MOST_MATCHES] if found.score >= ranked[0].score - _FARTHEST_BEHIND]


def matches_of(
    statement: str,
    finder: Finder,
    candidates: Sequence[Evidence],
    *,
    is_rule: bool = False,
    kept: Callable[[Evidence], str] = lambda found: found.sentence.folded,
) -> list[Match]:
    """`kept` gives a sentence's folded text, with what is on another subject blanked out."""
    scorer, matches = finder.scorer, []
    assert scorer.model
    for found in candidates:
        start, label = found.sentence.start, label_length(found)
        span, sure = scorer.marked(found) or ((start, start), 0.0)
        mark = (max(0, span[0] - start), span[1] - start) if sure >= _SURE_OF_MARK else None
        seen = differences(statement, found, kept(found), mark, is_rule)
        back = scorer.model.read(as_statement(found, kept(found)), [("", statement)])[0]
        pairing = {
            "bias": 1.0,
            "behind": max(own.score for own in candidates) - found.score,
            "back_relevance": back.relevance,
            "marked": sure,
            "closeness": finder.closeness(found),
            **{name: found.signals.get(name, 0.0) for name in _FOUND_BY},
            **{name: seen[name] for name in _SEEN_IN_PAIRING},
        }
        deciding = (start + mark[0], min(span[1], found.sentence.end)) if mark else (start + label, found.sentence.end)
        stance = stance_signals({**seen, "yes": scorer.yes(found), "back_yes": back.yes})
        matches.append(Match(found, deciding, pairing, stance, statement=statement))
    return matches


def with_judge(matches: Sequence[Match], model: ReaderModel) -> list[Match]:
    """The likeliest get the judge's stance, which is weighed against all that was seen before it."""
    ordered = sorted(matches, key=lambda match: match.is_beside_the_point - match.same_term)
    likely = [own for own in ordered[:_MOST_JUDGED] if own.same_term >= _WORTH_JUDGING * ordered[0].same_term]
    pairs = [(said(own.evidence.document, [own.evidence.sentence]), own.statement) for own in likely]
    heard = [_heard(own, stance) if stance else own for own, stance in zip(likely, model.judged(pairs), strict=True)]
    return [*heard, *ordered[len(heard) :]]


def _heard(match: Match, stance: Stance) -> Match:
    pairing = {**match.pairing, "judge_bears": stance.bears}
    in_words = stance.agrees * match.stance["no_values"]
    return replace(
        match, pairing=pairing, stance={**match.stance, "judge_agrees": stance.agrees, "judge_in_words": in_words}
    )


def judges_signals(function: str, signals: Signals) -> Signals:
    """What is weighed once the judge has been heard; nothing if it was not."""
    heard = {name: value for name, value in signals.items() if name.startswith("judge_")}
    return heard and {**heard, "bias": 1.0, "before": fitted.logit(f"verdicts/{function}", signals)}


def _logit(function: str, signals: Signals) -> float:
    heard = judges_signals(function, signals)
    return fitted.logit(f"verdicts/{function}{'_with_judge' * bool(heard)}", heard or signals)


def _chance(function: str, signals: Signals) -> float:
    return float(fitted.chances([_logit(function, signals), 0.0])[0])


def stance_signals(seen: Signals) -> Signals:
    """Where there is no value to go by, the rest weighs more."""
    return {"bias": 1.0, **seen, **{f"{name}_in_words": value for name, value in seen.items() if seen["no_values"]}}


def judged(matches: Sequence[Match]) -> Judged:
    if not matches:
        return Judged("not_found", "not_found", 1.0, ())
    signals = outcome_signals(matches)
    chances = fitted.chances([fitted.logit(f"verdicts/statement_{name}", signals) for name in OUTCOMES])
    leaning, confidence = OUTCOMES[int(chances.argmax())], float(chances.max())
    ordered = tuple(sorted(matches, key=lambda match: -match.supports(leaning)))
    result = Judged(leaning, leaning, confidence, ordered)
    doubted = leaning == "agrees" and (ordered[0].is_doubtful or is_disputed(ordered[1:]))
    return replace(result, outcome="unsure") if doubted or confidence < _SURE_ENOUGH[leaning] else result


def is_disputed(others: Sequence[Match]) -> bool:
    return any(match.supports("conflicts") >= _DISPUTING for match in others)


def outcome_signals(matches: Sequence[Match]) -> dict[str, float]:
    """The best case for each outcome, and how the matches lean when each has a vote by its likelihood."""
    best = {name: max(match.supports(name) for match in matches) for name in OUTCOMES}
    votes = fitted.chances([_logit(match.function, match.pairing) for match in matches])
    return {
        "bias": 1.0,
        "agreeing": log_odds(best["agrees"]),
        "conflicting": log_odds(best["conflicts"]),
        "paired": log_odds(best["not_found"]),
        "vote": log_odds(float(np.dot(votes, [match.agrees for match in matches]))),
    }
