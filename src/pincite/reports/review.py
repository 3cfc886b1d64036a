"""A review as a workbook, a Word file or a web page. It leads with people's decisions, and keeps the machine's."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from pincite.model.review import Review, ReviewResult, ReviewRow
from pincite.reports.departures import ReviewWords
from pincite.reports.tables import Row, Table, Text, is_overruled, plain
from pincite.reports.text import one_row

if TYPE_CHECKING:
    from openpyxl import Workbook

_COLUMNS = {"number": 5, "mandatory": 10, "requirement": 28, "response": 30, "outcome": 9, "reason": 18}
# The colours of a comparison's natures serve for outcomes too.
_SHADES = {"deviates": "substantive", "missing": "substantive", "needs_review": "wording"}


def render_review(review: Review, wanted: str) -> bytes:
    say = ReviewWords.for_review(review)
    rows = (replace(row, results=tuple(_as_signed(each, say) for each in row.results)) for row in review.rows)
    review = replace(review, rows=tuple(rows))
    remarks = [say.against(review), *(note.message for note in review.notes)]
    tables = [_table(review, row, say) for row in review.rows]
    if wanted == "xlsx":
        return _workbook(review, say, remarks, tables)
    if wanted == "docx":
        from pincite.reports import word_tables

        return word_tables.of_tables(say("title"), remarks, tables)
    from pincite.reports import page

    return page.of_tables(say, remarks, tables)


def _as_signed(result: ReviewResult, say: ReviewWords) -> ReviewResult:
    if not (sign_off := result.sign_off):
        return result
    if not is_overruled(sign_off):
        return replace(result, reason="\n".join([result.reason, *say.signed(sign_off, say)]))
    # Only here is "dismissed" an outcome: it is worded like the others, and neither counted nor shaded.
    outcome: Any = sign_off.value.text if sign_off.value else "dismissed"
    machine = say("machine", said=" · ".join(filter(None, [say(result.outcome), result.reason])))
    return replace(result, outcome=outcome, reason="\n".join([*say.signed(sign_off, say), machine]))


def _table(review: Review, row: ReviewRow, say: ReviewWords) -> Table:
    def line(result: ReviewResult) -> Row:
        cells = [
            plain(str(result.number)),
            plain(say("yes") * result.mandatory),
            [Text(result.label, say.full_place(result.requirement, with_document=len(review.requirements) > 1))],
            [Text(one_row(own.cited_text), say.place(own)) for own in result.citations],
            [Text(say(result.outcome), style="strong")],
            plain(result.reason),
        ]
        shade = _SHADES.get(result.outcome)
        return Row(cells, {list(_COLUMNS).index("outcome"): shade} if shade else {})

    columns = [(say(name), share) for name, share in _COLUMNS.items()]
    remarks = [say.tally(row), *(note.message for note in row.notes)]
    return Table(row.document, columns, list(map(line, row.results)), remarks)


def _workbook(review: Review, say: ReviewWords, remarks: list[str], tables: list[Table]) -> bytes:
    """One sheet holds the lines of all documents, so that they can be filtered together."""
    from pincite.reports.workbook import add_table, finished, new_book

    book = new_book()
    columns, rows = [(say(name), share) for name, share in _COLUMNS.items()], []
    if len(tables) > 1:
        _add_matrix(book, review, say)
        columns.insert(0, (say("document"), 14))
    for table in tables:
        lead = [plain(table.title)] * (len(tables) > 1)
        rows += [Row([*lead, *row.cells], {at + len(lead): s for at, s in row.shades.items()}) for row in table.rows]
    add_table(book, Table(say("title"), columns, rows))
    notes = [(table.title, remark) for table in tables for remark in table.remarks]
    return finished(book, say, [*(("", remark) for remark in remarks), *notes])


def _add_matrix(book: "Workbook", review: Review, say: ReviewWords) -> None:
    """A row for each requirement, and a column for each document."""
    from pincite.reports.workbook import Sheet

    columns = [(say("number"), 6), (say("requirement"), 56), *((row.document, 30) for row in review.rows)]
    sheet = Sheet(book, say("summary"), columns, "C2")
    troubled = {at: "trouble" for at, row in enumerate(review.rows, 2) if row.status != "succeeded"}
    sheet.add(["", say.against(review), *map(say.tally, review.rows)], troubled)
    by_number: dict[int, dict[int, ReviewResult]] = {}
    for at, row in enumerate(review.rows, 2):
        for result in row.results:
            by_number.setdefault(result.number, {})[at] = result
    for number, results in sorted(by_number.items()):
        first = next(iter(results.values()))
        said = {at: f"{say(own.outcome)}\n{own.reason}" for at, own in results.items()}
        shades = {at: _SHADES[own.outcome] for at, own in results.items() if own.outcome in _SHADES}
        words = f"[{say('mandatory')}] " * first.mandatory + first.label
        sheet.add([str(number), words, *(said.get(at, "") for at in range(2, len(review.rows) + 2))], troubled | shades)
