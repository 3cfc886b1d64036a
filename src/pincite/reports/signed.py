"""A review as people have left it. A report leads with their decision, and keeps the machine's beside it."""

from dataclasses import replace
from typing import Any

from pincite.model.review import Review, ReviewResult
from pincite.reports.departures import ReviewWords


def signed_review(review: Review, say: ReviewWords) -> Review:
    rows = (replace(row, results=tuple(_result(each, say) for each in row.results)) for row in review.rows)
    return replace(review, rows=tuple(rows))


def _result(result: ReviewResult, say: ReviewWords) -> ReviewResult:
    if not (sign_off := result.sign_off):
        return result
    # Only here is "dismissed" an outcome: it is worded like the others, and neither counted nor shaded.
    dismissed = sign_off.decision == "dismissed" and not sign_off.outdated
    outcome: Any = "dismissed" if dismissed else sign_off.value.text if sign_off.value else result.outcome
    machine = say("machine", said=" · ".join(filter(None, [say(result.outcome), result.reason])))
    return replace(result, outcome=outcome, reason="\n".join([*say.signed(sign_off, say), machine]))
