"""The judge's look at the few sentences that the reader scores best."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pincite.backends import fitted
from pincite.context.scoring import Scorer
from pincite.router.route import Evidence

_FARTHEST_BEHIND, _SURE_OF_LEAD = 4.0, 1.5  # logits: the reader's, and the judge's
# By the reader's logit that the best passage answers, the most wordings that are worth the judge's time.
_MOST_CONTENDERS = {1.0: 3, -1.0: 2, -np.inf: 1}
_MOST_FOR_YES_OR_NO = 4


def contender_rows(scorer: Scorer, ranked: Sequence[Evidence]) -> list[tuple[Evidence, dict[str, float]]]:
    """The best sentence of each wording. There are none without the judge."""
    if not (ranked and (lead := scorer.stances(ranked[:1])[0])):
        return []
    close = [found for found in ranked if found.score >= ranked[0].score - _FARTHEST_BEHIND]
    firsts = {found.sentence.folded: found for found in reversed(close)}.values()
    contenders = sorted(firsts, key=lambda found: -found.score)[: _worth_judging(scorer, ranked[0], lead.bears)]
    heard = zip(contenders, scorer.stances(contenders), strict=True)
    return [(found, _signals(scorer, found, stance.bears)) for found, stance in heard if stance]


def _signals(scorer: Scorer, found: Evidence, bears: float) -> dict[str, float]:
    """The judge was taught no lists, and few types of clause."""
    return {
        "before": found.score,
        "bears": bears,
        "bears_on_list": bears * scorer.query.forms.get("list", 0.0),
        "bears_on_a_type": bears * found.signals.get("type_asked", 0.0),
    }


def _worth_judging(scorer: Scorer, lead: Evidence, bears: float) -> int:
    """A claim that is answered by yes or no is what the judge reads best."""
    if scorer.query.form == "yes_no":
        return _MOST_FOR_YES_OR_NO
    most = next(count for least, count in _MOST_CONTENDERS.items() if lead.signals["relevance"] >= least)
    return 1 if bears >= _SURE_OF_LEAD else most


def rejudged(scorer: Scorer, ranked: Sequence[Evidence]) -> list[Evidence]:
    """Best first. The contenders share anew the chance that they had together."""
    if not (rows := contender_rows(scorer, ranked)):
        return list(ranked)
    before = np.array([found.score for found, _ in rows])
    after = np.array([fitted.logit("contenders", signals) for _, signals in rows])
    gains = after - np.logaddexp.reduce(after) + np.logaddexp.reduce(before) - before
    judged = {own.sentence.folded: (gain, s["bears"]) for (own, s), gain in zip(rows, gains.tolist(), strict=True)}

    def anew(found: Evidence) -> Evidence:
        if not (own := judged.get(found.sentence.folded)):
            return found
        return replace(found, score=found.score + own[0], signals={**found.signals, "bears": own[1]})

    return sorted(map(anew, ranked), key=lambda found: -found.score)
