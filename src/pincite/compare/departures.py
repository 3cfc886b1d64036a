"""Which answers of a review grid depart from those of the base contract."""

import re
from dataclasses import replace

from rapidfuzz.distance import Indel

from pincite.compare.atoms import meanings_of
from pincite.compare.vocabulary import PATTERNS
from pincite.language.folding import fold
from pincite.model.answer import Answer
from pincite.model.comparison import Grid
from pincite.model.document import Note

_MARK = re.compile(r"\s*\[\d+\]")
_SAME_DRAFT = 0.65  # the share of words in common
_NOT_COMPARED = Note("base_not_compared", "The base document has no answers, so nothing was compared with it.")


def mark_departures(grid: Grid) -> Grid:
    base = next((row for row in grid.rows if grid.base_id and row.document_id == grid.base_id), None)
    if base is None or base.status == "pending":
        return grid
    if base.status != "succeeded":
        return replace(grid, notes=(*grid.notes, _NOT_COMPARED))
    rows = (
        replace(row, departures=tuple(at for at, own in enumerate(row.answers) if _departs(base.answers[at], own)))
        for row in grid.rows
    )
    return replace(grid, rows=tuple(rows))


def _departs(base: Answer, other: Answer) -> bool:
    if "not_found" in (base.status, other.status):
        return base.status != other.status
    if base.verdict != other.verdict:
        return True
    old, new = _meanings(base), _meanings(other)
    if old == new:
        return False
    # In a version of the base's clause any word may matter. Clauses drafted apart can agree only in their values.
    if any(Indel.normalized_similarity(first, second) >= _SAME_DRAFT for first in old for second in new):
        return True
    return not (terms := _terms(base)) or terms != _terms(other)


def _meanings(answer: Answer) -> set[tuple[str, ...]]:
    quotes = [citation.cited_text for citation in answer.citations] or [_MARK.sub("", answer.answer)]
    return {meanings_of(quote) for quote in quotes}


def _terms(answer: Answer) -> set[tuple[str, ...] | str]:
    """The cited values, if any. Equal ones are not enough: a "not" or another party departs too."""
    terms: set[tuple[str, ...] | str] = set()
    for cited in answer.citations:
        terms.update(
            meanings_of(f": {cited.cited_text[a - cited.start : b - cited.start]}") for a, b in cited.value_spans
        )
    for cited in answer.citations if terms else ():
        terms.update(*(PATTERNS[name].findall(fold(cited.cited_text)) for name in ("negations", "bounds", "parties")))
    return terms
