"""Which answers of a review grid depart from those of the base contract."""

import re
from dataclasses import replace

from pincite.compare.atoms import meanings_of
from pincite.model.answer import Answer
from pincite.model.comparison import Grid

_MARK = re.compile(r"\s*\[\d+\]")


def mark_departures(grid: Grid) -> Grid:
    base = next((row for row in grid.rows if row.document_id == grid.base_id and row.status == "succeeded"), None)
    if base is None:
        return grid
    expected = [_gist(answer) for answer in base.answers]
    rows = (
        replace(row, departures=tuple(at for at, answer in enumerate(row.answers) if _gist(answer) != expected[at]))
        for row in grid.rows
    )
    return replace(grid, rows=tuple(rows))


def _gist(answer: Answer) -> object:
    """What the cited words mean. Equal values are not enough: a "not" or another party departs too."""
    if answer.status == "not_found":
        return None
    quotes = [citation.cited_text for citation in answer.citations] or [_MARK.sub("", answer.answer)]
    return answer.verdict, {meanings_of(quote) for quote in quotes}
