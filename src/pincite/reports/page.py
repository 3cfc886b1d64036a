"""Reports as one HTML file, with no script and nothing to fetch."""

from collections import Counter
from collections.abc import Iterable
from html import escape
from pathlib import Path

from pincite.model.comparison import NATURES, Change, ComparedDocument, Comparison, Grid, GridRow
from pincite.model.document import Note
from pincite.reports.text import Words, notes_of, quantities_of, runs_of, writable

POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_STYLE = Path(__file__).parent / "data" / "report.css"


def of_comparison(comparison: Comparison) -> str:
    say, rows = Words.of(comparison), comparison.comparisons
    totals = "".join(_total(at, row, say) for at, row in enumerate(rows))
    switches = (f'<input type="checkbox" id="{n}" checked><label for="{n}">{say(n)}</label>' for n in NATURES)
    body = [
        _notes(comparison.notes),
        f'<table class="totals">{_head([say("document"), *map(say, NATURES)])}<tbody>{totals}</tbody></table>',
        f"{say('show')}: {''.join(switches)}",
        *(_section(at, row, comparison.base, say) for at, row in enumerate(rows)),
    ]
    return _page(say("compared_with", base=comparison.base), body, say)


def _total(at: int, row: ComparedDocument, say: Words) -> str:
    counts = Counter(change.nature for change in row.changes)
    cells = "".join(f'<td class="count">{counts[nature]:,}</td>' for nature in NATURES)
    if trouble := say.trouble(row):
        cells = f'<td colspan="3" class="trouble">{escape(trouble)}</td>'
    return f'<tr><td><a href="#d{at}">{escape(row.document)}</a></td>{cells}</tr>'


def _section(at: int, row: ComparedDocument, base: str, say: Words) -> str:
    lines = "\n".join(_change(change, say) for change in row.changes)
    columns = _head([say("kind"), base, row.document])
    table = f'<table class="changes"><col><col><col>{columns}<tbody>{lines}</tbody></table>'
    head = f"<h2>{escape(row.document)}</h2><p>{escape(say.outcome(row))}</p>{_notes(row.notes)}"
    return f'<section id="d{at}">{head}{table if lines else ""}</section>'


def _change(change: Change, say: Words) -> str:
    facts = "".join(f"<div>{escape(line)}</div>" for line in filter(None, [*quantities_of(change), change.summary]))
    about = f'<th scope="row"><b>{say(change.nature)}</b> · {say(change.kind)}{facts}{_notes(change.notes)}</th>'
    return f'<tr class="{change.nature}">{about}{_side(change, say, False)}{_side(change, say, True)}</tr>'


def _side(change: Change, say: Words, new: bool) -> str:
    if not (citation := change.new if new else change.old):
        return '<td class="absent"></td>'
    tag = "ins" if new else "del"
    text = "".join(
        f'<{tag} class="{nature}">{escape(part)}</{tag}>' if nature else escape(part)
        for part, nature in runs_of(change, new=new)
    )
    return f'<td><div class="place">{escape(say.place(citation))}</div><div class="text">{text}</div></td>'


def of_grid(grid: Grid) -> str:
    say, lines = Words.of(grid), []
    for row in grid.rows:
        name = row.document + (f" ({say('base')})" if grid.base_id and row.document_id == grid.base_id else "")
        cells = "".join(_answer(row, at, say) for at in range(len(row.answers)))
        if trouble := say.trouble(row):
            cells = f'<td colspan="{len(grid.questions)}" class="trouble">{escape(trouble)}</td>'
        lines.append(f'<tr><th scope="row">{escape(name)}{_notes(notes_of(row))}</th>{cells}</tr>')
    table = f'<table class="grid">{_head([say("document"), *grid.questions])}<tbody>{"".join(lines)}</tbody></table>'
    return _page(say("grid"), [_notes(grid.notes), table], say)


def _answer(row: GridRow, at: int, say: Words) -> str:
    answer, departs = row.answers[at], at in row.departures
    quotes = "".join(
        f'<details><summary class="place">[{number}] {escape(say.place(citation))}</summary>'
        f'<blockquote class="text">{escape(citation.cited_text)}</blockquote></details>'
        for number, citation in enumerate(answer.citations, 1)
    )
    mark = f"<b>≠ {say('departs')}</b>" if departs else ""
    text = f'<div class="text">{escape(say.answer(answer))}</div>'
    notes = _notes(notes_of(row, answer))
    return f'<td class="{"departs" if departs else answer.status}">{mark}{text}{quotes}{notes}</td>'


def _head(names: Iterable[str]) -> str:
    cells = "".join(f'<th scope="col">{escape(name)}</th>' for name in names)
    return f"<thead><tr>{cells}</tr></thead>"


def _notes(notes: Iterable[Note]) -> str:
    return "".join(f'<div class="note">{escape(note.message)}</div>' for note in notes)


def _page(title: str, body: Iterable[str], say: Words) -> str:
    head = (
        f'<!doctype html>\n<html lang="{"zh" if say.chinese else "en"}"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>\n{_STYLE.read_text(encoding='utf-8')}</style></head>"
    )
    return writable("\n".join([head, f"<body><h1>{escape(title)}</h1>", *body, "</body></html>\n"]))
