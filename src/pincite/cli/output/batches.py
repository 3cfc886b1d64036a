"""Comparisons and grids as a person reads them."""

from collections.abc import Iterator

from pincite.cli.output.answers import render_notes
from pincite.cli.output.terminal import one_line, plain, styled
from pincite.model.comparison import Change, Comparison, Grid
from pincite.reports.text import Words, notes_of, quantities_of, remarks_of, runs_of, shortened

_SAY = Words(chinese=False)


def render_batch(result: Comparison | Grid, totals_only: bool) -> str:
    blocks = _grid(result, totals_only) if isinstance(result, Grid) else _comparison(result, totals_only)
    return ("\n" if totals_only else "\n\n").join([*blocks, *render_notes(result.notes)])


def _comparison(comparison: Comparison, totals_only: bool) -> Iterator[str]:
    for row in comparison.comparisons:
        outcome = one_line(_SAY.outcome(row))
        yield f"{styled(one_line(row.document), 'bold')}: {styled(outcome, 'red') if row.error else outcome}"
        yield from render_notes(row.notes)
        if not totals_only:
            yield from (_change(change) for change in row.changes)


def _change(change: Change) -> str:
    places = " → ".join(dict.fromkeys(filter(None, map(_SAY.place, (change.old, change.new)))))
    what = styled(f"{change.nature}, {change.kind}", "yellow" if change.nature == "substantive" else "dim")
    lines = [f"  {what}  {styled(one_line(places), 'dim')}".rstrip()]
    if change.nature == "substantive":
        lines += [_side(change, new) for new, side in ((False, change.old), (True, change.new)) if side]
        details = [*quantities_of(change), *remarks_of(change)]
    else:  # the edits alone, so that the substantive changes stand out
        gist = [line for line in _SAY.gist(change).splitlines() if line != change.kind]
        details = ["; ".join(gist) or shortened(change.new.cited_text if change.new else "", 100), *remarks_of(change)]
    return "\n".join([*lines, *(f"      {one_line(detail)}" for detail in details if detail)])


def _side(change: Change, new: bool) -> str:
    marks, colour = (("{+", "+}"), "green") if new else (("[-", "-]"), "red")
    marks = marks if change.old and change.new else ("", "")
    runs = runs_of(change, new=new, longest=600)
    text = "".join(styled(part.join(marks), colour) if nature else plain(part) for part, nature in runs)
    return f"    {'+' if new else '-'} " + text.replace("\n", "\n      ")


def _grid(grid: Grid, totals_only: bool) -> Iterator[str]:
    compared = any(row.document_id == grid.base_id and row.status == "succeeded" for row in grid.rows)
    for row in grid.rows:
        answered = sum(answer.status == "answered" for answer in row.answers)
        outcome = f"{answered} of {len(grid.questions)} answered"
        if compared:
            outcome += ", the base" if row.document_id == grid.base_id else f", {len(row.departures)} unlike the base"
        trouble = one_line(_SAY.trouble(row))
        yield f"{styled(one_line(row.document), 'bold')}: {styled(trouble, 'red') if trouble else outcome}"
        yield from render_notes(notes_of(row))
        for at, answer in enumerate(() if totals_only else row.answers):
            mark = styled(f"  ≠ {_SAY('departs')}", "red") if at in row.departures else ""
            places = [f"[{number}] {_SAY.place(citation)}" for number, citation in enumerate(answer.citations, 1)]
            remarks = [note.message for note in notes_of(row, answer)]
            details = [styled(one_line(line), "dim") for line in (*places, *remarks)]
            yield "\n    ".join([f"  {one_line(answer.question)}{mark}", one_line(_SAY.answer(answer)), *details])
