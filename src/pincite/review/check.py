"""Findings that need no question."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from pincite.answer.generator import reading_notes
from pincite.backends.reader.model import ReaderModel
from pincite.model.answer import Check, Finding
from pincite.model.document import Note
from pincite.model.progress import OnProgress, Progress
from pincite.review.body import Body
from pincite.review.finders import (
    attachments,
    blanks,
    conflicts,
    dates,
    points,
    references,
    repeats,
    summaries,
    sums,
    terms,
    titles,
)
from pincite.review.grouping import bodies_of
from pincite.shards.document import OpenDocument

if TYPE_CHECKING:
    from pincite.answer.readers.language_model.weighing import Referee

Finder = Callable[[Body], Iterable[Finding | Note]]

# Gravest first, which is the order of the findings.
FINDERS: tuple[Finder, ...] = (
    conflicts.named_items,
    repeats.copied_clauses,
    summaries.restated_terms,
    sums.words_against_digits,
    sums.instalments,
    sums.totals,
    points.in_tables,
    points.in_prose,
    dates.reversed_periods,
    dates.milestones,
    titles.against_numbers,
    references.to_nothing,
    references.broken_fields,
    attachments.missing,
    terms.defined_twice,
    terms.undefined,
    terms.unused,
    blanks.unfilled,
)
_PAIRING_BY_RULE = (conflicts.named_items, repeats.copied_clauses)


def check(
    documents: Sequence[OpenDocument],
    on_progress: OnProgress,
    finders: Sequence[Finder] = FINDERS,
    model: Callable[[], ReaderModel | None] = lambda: None,
    referee_for: Callable[[Callable[[], None]], "Referee | None"] = lambda pulse: None,
) -> Check:
    done, total = 0, len(documents) * len(finders)

    def pulse() -> None:
        on_progress(Progress("check", done, total))

    groups, referee = bodies_of(documents, pulse), referee_for(pulse)
    results: list[Finding | Note] = []
    disputed: set[tuple[str, int]] = set()
    for group in groups:
        body = Body(group, pulse, model, referee)
        if len(groups) > 1 and group is groups[0]:
            results.append(body.note("checked_apart", count=len(groups)))
        for finder in finders:
            found = [result for result in finder(body) if _is_new(result, disputed)]
            if referee and finder in _PAIRING_BY_RULE:
                from pincite.review.second_opinion import reread

                found = reread(referee, found, group)
            results += found
            done += len(group)
            pulse()
    results += referee.notes if referee else ()
    return Check(
        findings=tuple(result for result in results if isinstance(result, Finding)),
        notes=(*(result for result in results if isinstance(result, Note)), *reading_notes(documents)),
    )


def _is_new(result: Finding | Note, disputed: set[tuple[str, int]]) -> bool:
    """Two finders may meet one conflict. `disputed` holds where the values of earlier ones start."""
    if not isinstance(result, Finding) or result.kind != "conflict":
        return True
    values = {(each.document_id, (each.value_spans or [(each.start, each.end)])[0][0]) for each in result.citations}
    is_new = len(values & disputed) < 2
    disputed |= values
    return is_new
