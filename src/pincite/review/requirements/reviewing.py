"""Hold one document against all requirements."""

from collections.abc import Sequence

from pincite.backends.reader.model import ReaderModel
from pincite.facts.judging.statements import judge_statement
from pincite.model.progress import OnProgress, Progress
from pincite.model.review import REVIEW_OUTCOMES, ReviewOutcome, ReviewResult
from pincite.review.requirements.requirement import Requirement
from pincite.shards.document import OpenDocument

_OUTCOMES: dict[str, tuple[ReviewOutcome, str]] = {
    "agrees": ("met", "agrees"),
    "conflicts": ("deviates", "differs"),
    "not_found": ("missing", "silent"),
    "unsure": ("needs_review", "unsure"),
}


def results_of(
    requirements: Sequence[Requirement], document: OpenDocument, model: ReaderModel | None, on_progress: OnProgress
) -> tuple[ReviewResult, ...]:
    results = []
    for done, requirement in enumerate(requirements):
        on_progress(Progress("review", done, len(requirements)))
        judged = judge_statement(requirement.words, [document], model, is_rule=True) if model else None
        outcome, reason = _OUTCOMES[judged.outcome if judged else "unsure"]
        found = [match.evidence.sentence for match in judged.matches[:1]] if judged and outcome != "missing" else []
        results.append(
            ReviewResult(
                requirement=requirement.citation,
                mandatory=requirement.mandatory,
                outcome=outcome,
                reason=requirement.say(reason),
                citations=tuple(document.cite(own.start, own.end) for own in found),
                number=done + 1,
            )
        )
    return tuple(sorted(results, key=_gravity))


def _gravity(result: ReviewResult) -> tuple[bool, bool, int]:
    """All that is mandatory and not shown to be met comes first, since any of it may lose the bid."""
    return result.outcome == "met", not result.mandatory, REVIEW_OUTCOMES.index(result.outcome)
