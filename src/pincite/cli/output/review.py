"""A review as a person reads it."""

from pincite.cli.output.answers import render_notes
from pincite.cli.output.terminal import one_line, styled
from pincite.model.review import Review, ReviewResult
from pincite.reports.departures import ReviewWords
from pincite.reports.text import shortened

_SAY = ReviewWords(chinese=False)
_COLOURS = {"deviates": "red", "missing": "red", "needs_review": "yellow", "met": "green"}


def render_review(review: Review, totals_only: bool) -> str:
    blocks = []
    for row in review.rows:
        tally = one_line(_SAY.tally(row))
        blocks.append(f"{styled(one_line(row.document), 'bold')}: {styled(tally, 'red') if row.error else tally}")
        blocks += [*render_notes(row.notes), *map(_result, () if totals_only else row.results)]
    return ("\n" if totals_only else "\n\n").join([*blocks, *render_notes(review.notes)])


def _result(result: ReviewResult) -> str:
    outcome = _SAY(result.outcome) + (f", {_SAY('mandatory').lower()}" if result.mandatory else "")
    lines = [f"  {styled(outcome, _COLOURS[result.outcome])}: {one_line(result.reason)}"]
    quotes = [("→ " + own.cited_text.replace("\t", " | "), own) for own in result.citations]
    for words, citation in [(f"{result.number}. {result.label}", result.requirement), *quotes]:
        lines.append(f"    {one_line(shortened(words, 300))}  {styled(one_line(_SAY.place(citation)), 'dim')}".rstrip())
    return "\n".join(lines)
