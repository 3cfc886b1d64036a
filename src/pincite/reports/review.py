"""A review as a workbook, a Word file or a web page."""

from typing import Any

from pincite.model.review import Review, ReviewResult
from pincite.reports.departures import COLUMNS, SHADES, ReviewWords
from pincite.reports.signed import signed_review

_SHEET_WIDTHS = (6, 11, 56, 56, 14, 34)  # characters
_PAGE_WIDTHS = (1.2, 2.1, 8.7, 8.7, 2.0, 4.0)  # centimetres, of A4 lying down
Cell = list[tuple[str, str]]  # words, each with their place if they are a quote


def render_review(review: Review, wanted: str) -> bytes:
    say = ReviewWords.for_review(review)
    return {"xlsx": _workbook, "docx": _word, "html": _page}[wanted](signed_review(review, say), say)


def _cells(review: Review, result: ReviewResult, say: ReviewWords) -> list[Cell]:
    """One for each of `COLUMNS`."""
    source = result.requirement.document * (len(review.requirements) > 1)
    return [
        [(str(result.number), "")],
        [(say("yes") * result.mandatory, "")],
        [(result.label, " · ".join(filter(None, [source, say.place(result.requirement)])))],
        [(own.cited_text.replace("\t", " | "), say.place(own)) for own in result.citations],
        [(say(result.outcome), "")],
        [(result.reason, "")],
    ]


def _page(review: Review, say: ReviewWords) -> bytes:
    from pincite.reports.templating import render_page

    helpers = {"columns": COLUMNS, "shades": SHADES, "cells": lambda result: _cells(review, result, say)}
    return render_page("review.html", say("title"), say, review=review, **helpers).encode()


def _workbook(review: Review, say: ReviewWords) -> bytes:
    from pincite.reports.workbook import Sheet, finished, new_book

    book, several = new_book(), len(review.rows) > 1
    if several:
        columns = [(say("number"), 6), (say("requirement"), 56), *((row.document, 30) for row in review.rows)]
        _add_matrix(Sheet(book, say("summary"), columns, "C2"), review, say)
    columns = [(say("document"), 24)] * several + list(zip(map(say, COLUMNS), _SHEET_WIDTHS, strict=True))
    sheet, notes = Sheet(book, say("title"), columns, "A2"), [("", say.against(review))]
    for row in review.rows:
        notes += [(row.document, text) for text in (say.tally(row), *(note.message for note in row.notes))]
        for result in row.results:
            cells = [
                "\n".join(f"{words}\n[{place}]" if place else words for words, place in cell)
                for cell in _cells(review, result, say)
            ]
            shade = SHADES.get(result.outcome)
            sheet.add([row.document] * several + cells, {several + COLUMNS.index("outcome"): shade} if shade else None)
    sheet.add_filter()
    return finished(book, say, [*notes, *(("", note.message) for note in review.notes)])


def _add_matrix(sheet: Any, review: Review, say: ReviewWords) -> None:
    """A row for each requirement, and a column for each document."""
    troubled = {at: "trouble" for at, row in enumerate(review.rows, 2) if row.status != "succeeded"}
    sheet.add(["", say.against(review), *map(say.tally, review.rows)], troubled)
    by_number: dict[int, dict[int, ReviewResult]] = {}
    for at, row in enumerate(review.rows, 2):
        for result in row.results:
            by_number.setdefault(result.number, {})[at] = result
    for number, results in sorted(by_number.items()):
        first = next(iter(results.values()))
        said = {at: f"{say(own.outcome)}\n{own.reason}" for at, own in results.items()}
        shades = {at: SHADES[own.outcome] for at, own in results.items() if own.outcome in SHADES}
        words = f"[{say('mandatory')}] " * first.mandatory + first.label
        sheet.add([str(number), words, *(said.get(at, "") for at in range(2, len(review.rows) + 2))], troubled | shades)


def _word(review: Review, say: ReviewWords) -> bytes:
    from pincite.reports.word_tables import TableReport

    report = TableReport(say("title"), [say.against(review), *(note.message for note in review.notes)])
    shades = {outcome: {COLUMNS.index("outcome"): shade} for outcome, shade in SHADES.items()}
    for row in review.rows:
        report.add_part(row.document, [say.tally(row), *(note.message for note in row.notes)])
        if row.results:
            rows = ((_cells(review, result, say), shades.get(result.outcome, {})) for result in row.results)
            report.add_table(list(zip(map(say, COLUMNS), _PAGE_WIDTHS, strict=True)), rows)
    return report.saved()
