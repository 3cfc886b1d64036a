"""How often answers are right, mislead or decline, and whether their confidence can be believed."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mean

from pincite.evaluation.grading import grade
from pincite.evaluation.question_set import Question
from pincite.model.answer import Answer

_BANDS = 5
Asked = tuple[Question, Answer | None]  # None if it failed


@dataclass(frozen=True)
class Share:
    value: float | None  # None where no question of the set bears on it
    samples: int


@dataclass(frozen=True)
class Quality:
    right: Share
    misleading: Share
    declined: Share
    declined_answerable: Share
    declined_unanswerable: Share
    calibration_error: Share


def quality_of(asked: Sequence[Asked]) -> Quality:
    # Evidence without a quote says that there is an answer, but not which.
    outcomes = [_outcome(question, answer) for question, answer in asked if question.quoted or not question.evidence]
    declines = [(bool(question.evidence), bool(a and a.status == "not_found")) for question, a in asked]
    return Quality(
        right=_share([outcome == "right" for outcome in outcomes]),
        misleading=_share([outcome == "misleading" for outcome in outcomes]),
        declined=_share([declined for _, declined in declines]),
        declined_answerable=_share([declined for answerable, declined in declines if answerable]),
        declined_unanswerable=_share([declined for answerable, declined in declines if not answerable]),
        calibration_error=_calibration_error(asked),
    )


def _outcome(question: Question, answer: Answer | None) -> str:
    if answer is None or answer.status == "needs_review":
        return "neither"
    if answer.status == "not_found":
        return "neither" if question.evidence else "right"
    return {"right": "right", "partly": "neither", "wrong": "misleading"}[grade(question, answer)]


def _calibration_error(asked: Sequence[Asked]) -> Share:
    """In each band of confidence, how far its mean lies from the share that is right, weighted by the band's size."""
    excess: dict[int, list[float]] = defaultdict(list)
    for question, answer in asked:
        is_judged = question.quoted or not question.evidence
        if is_judged and answer and answer.confidence is not None and answer.status != "not_found":
            band = min(int(answer.confidence * _BANDS), _BANDS - 1)
            excess[band].append(answer.confidence - (grade(question, answer) == "right"))
    return _share([abs(mean(band)) for band in excess.values() for _ in band])


def _share(scores: Sequence[float]) -> Share:
    return Share(round(float(mean(scores)), 4) if scores else None, len(scores))
