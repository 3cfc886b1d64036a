"""Reports as XLSX."""

import io
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from openpyxl import Workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Alignment, Border, Color, Font, PatternFill, Side
from openpyxl.utils import get_column_letter

from pincite.model.answer import Answer
from pincite.model.comparison import NATURES, Change, Comparison, Grid, GridRow
from pincite.reports.tables import SHADES, Cell, Table, Text, is_overruled, plain
from pincite.reports.text import Words, notes_of, one_row, quantities_of, remarks_of, runs_of, shortened, writable

_LONGEST_CELL = 32_000  # Excel refuses a file with a cell over 32,767 UTF-16 units
_TALLEST_ROW = 409  # points; also Excel's limit
_TABLE_WIDTH = 170  # characters
_FILLS = {name: PatternFill("solid", fgColor=colour) for name, colour in (SHADES | {"head": "1F3A5F"}).items()}
_WRAPPED = Alignment(wrap_text=True, vertical="top")
_LINE = Side(style="thin", color="D0D4DA")
_BORDER = Border(left=_LINE, right=_LINE, top=_LINE, bottom=_LINE)
_HEAD_FONT = Font(name="Calibri", bold=True, color="FFFFFF")
_FONTS = {
    "plain": InlineFont(rFont="Calibri", sz=11),
    "strong": InlineFont(rFont="Calibri", sz=11, b=True),
    "struck": InlineFont(rFont="Calibri", sz=11, strike=True, color=Color("FF556070")),
    "place": InlineFont(rFont="Calibri", sz=9, color=Color("FF556070")),
}

Value = str | CellRichText


class _Run(TextBlock):
    """openpyxl leaves `xml:space` off a run of only white space, and Excel then calls the file damaged."""

    def to_tree(self) -> Any:
        run: Any = super().to_tree()
        run[-1].set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
        return run


class Sheet:
    def __init__(self, book: Workbook, title: str, columns: Sequence[tuple[str, int]], frozen: str = "B2") -> None:
        self._sheet: Any = book.create_sheet(title)
        self._rows, self._widths = 0, [width for _, width in columns]
        self.add([name for name, _ in columns], dict.fromkeys(range(len(columns)), "head"))
        for at, (_, width) in enumerate(columns, 1):
            self._sheet.column_dimensions[get_column_letter(at)].width = width
            self._sheet.cell(1, at).font = _HEAD_FONT
        self._sheet.freeze_panes, self._sheet.print_title_rows = frozen, "1:1"
        self._sheet.page_setup.orientation, self._sheet.page_setup.fitToHeight = "landscape", 0
        self._sheet.sheet_properties.pageSetUpPr.fitToPage = sum(self._widths) < 300

    def add(self, values: Sequence[Value], fills: Mapping[int, str] | None = None) -> None:
        self._rows += 1
        for at, value in enumerate(values):
            cell = self._sheet.cell(self._rows, at + 1)
            cell.value = (_stored(value) or None) if isinstance(value, str) else value
            cell.alignment, cell.border = _WRAPPED, _BORDER
            if cell.value is not None:
                cell.data_type = "s"  # openpyxl takes "=…" for a formula, and "#N/A" for an error
                if str(value).startswith(("=", "+", "-", "@")):
                    cell.quotePrefix = True  # so that editing the cell does not make it one either
            if fills and at in fills:
                cell.fill = _FILLS[fills[at]]
        # LibreOffice does not fit a row to its wrapped text on opening.
        lines = max(_lines(str(value), width) for value, width in zip(values, self._widths, strict=False))
        self._sheet.row_dimensions[self._rows].height = min(_TALLEST_ROW, 15 * lines + 4)

    def add_filter(self) -> None:
        self._sheet.auto_filter.ref = self._sheet.dimensions


def _lines(text: str, width: int) -> int:
    """A Chinese character takes three bytes and two columns."""
    return sum(1 + (len(line) + len(line.encode(errors="replace"))) // (2 * width) for line in text.split("\n"))


def _stored(text: str) -> str:
    units = writable(text).encode("utf-16-le")
    text = units[: 2 * _LONGEST_CELL].decode("utf-16-le", "ignore") + "…" * (len(units) > 2 * _LONGEST_CELL)
    return re.sub(r"_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", text)  # a spreadsheet reads _x0041_ as A


def _styled(cell: Cell) -> Value:
    pairs = (((words, style), (place, "place")) for words, place, style in cell)
    lines = [(text, style) for pair in pairs for text, style in pair if text]
    whole = "\n".join(text for text, _ in lines)
    if all(style == "plain" for _, style in lines) or 2 * len(whole) > _LONGEST_CELL:
        return whole
    runs = (_Run(_FONTS[style], _stored("\n" * bool(at) + text)) for at, (text, style) in enumerate(lines))
    return CellRichText(*runs)


def add_table(book: Workbook, table: Table) -> None:
    sheet = Sheet(book, table.title, [(name, share * _TABLE_WIDTH // 100) for name, share in table.columns], "A2")
    for row in table.rows:
        sheet.add(list(map(_styled, row.cells)), row.shades)
    sheet.add_filter()


def _marked(change: Change, *, new: bool) -> Value:
    runs = runs_of(change, new=new)
    if not any(nature for _, nature in runs) or 2 * sum(len(text) for text, _ in runs) > _LONGEST_CELL:
        return "".join(text for text, _ in runs)
    colour = Color("FF0B6B2F" if new else "FFB3261E")
    parts = list[TextBlock]()
    for text, nature in runs:
        bold = nature == "substantive" and bool(change.old and change.new)
        font = InlineFont(rFont="Calibri", sz=11, color=colour, b=bold, strike=not new, u="single" if new else None)
        parts.append(_Run(font if nature else _FONTS["plain"], _stored(text)))
    return CellRichText(parts)


def of_comparison(comparison: Comparison) -> bytes:
    book, say = new_book(), Words.of(comparison)
    _add_matrix(book, comparison, say)
    names = ["document", "kind", "nature", "before", "after", "quantities", "notes", "old_place", "new_place"]
    widths = [22, 13, 13, 62, 62, 26, 30, 28, 28]
    sheet = Sheet(book, say("changes"), list(zip(map(say, names), widths, strict=True)))
    for row in comparison.comparisons:
        for change in row.changes:
            sides = [_marked(change, new=False), _marked(change, new=True)]
            remarks = ["\n".join(quantities_of(change)), "\n".join(remarks_of(change))]
            places = [say.place(change.old), say.place(change.new)]
            sheet.add(
                [row.document, say(change.kind), say(change.nature), *sides, *remarks, *places], {2: change.nature}
            )
    sheet.add_filter()
    notes = [("", note.message) for note in comparison.notes]
    for row in comparison.comparisons:
        notes += [(row.document, text) for text in (say.trouble(row), *(note.message for note in row.notes)) if text]
    return finished(book, say, notes)


def _add_matrix(book: Workbook, comparison: Comparison, say: Words) -> None:
    """A row for each clause of the base that any contract changed, and a column for each contract."""
    rows = comparison.comparisons
    columns = [(say("clause"), 30), (f"{say('base_text')}: {comparison.base}", 46), *((r.document, 36) for r in rows)]
    sheet = Sheet(book, say("summary"), columns, "C2")
    outcomes = ["\n".join([say.outcome(row), *(note.message for note in row.notes)]) for row in rows]
    troubled = {at: "trouble" for at, row in enumerate(rows, 2) if row.status != "succeeded"}
    sheet.add([say("changes"), "", *outcomes], troubled)
    clauses: dict[tuple[int, bool], dict[int, list[Change]]] = defaultdict(lambda: defaultdict(list))
    for at, row in enumerate(rows, 2):
        for change in row.changes:
            clauses[change.old.start if change.old else change.old_position or 0, bool(change.old)][at].append(change)
    for _, by_column in sorted(clauses.items()):
        first = next(iter(by_column.values()))[0]
        base_text = shortened(one_row(first.old.cited_text), 240) if first.old else say("new_clause")
        gists = ["\n".join(map(say.gist, by_column.get(at, []))) for at in range(2, len(rows) + 2)]
        gravest = {at: min((each.nature for each in changes), key=NATURES.index) for at, changes in by_column.items()}
        sheet.add([say.place(first.old or first.new), base_text, *gists], {**troubled, **gravest})


def of_grid(grid: Grid) -> bytes:
    book, say = new_book(), Words.of(grid)
    sheet = Sheet(book, say("grid"), [(say("document"), 26), *((question, 46) for question in grid.questions)])
    columns = [(say("document"), 24), (say("question"), 36), ("#", 5), (say("quote"), 80), (say("place"), 40)]
    quotes = Sheet(book, say("citations"), columns)
    notes = [("", note.message) for note in grid.notes]
    for row in grid.rows:
        name = row.document + (f" ({say('base')})" if grid.base_id and row.document_id == grid.base_id else "")
        cells, fills = [plain(name, *(note.message for note in notes_of(row)))], {}
        if trouble := say.trouble(row):
            cells, fills = [*cells, plain(trouble)], {0: "trouble", 1: "trouble"}
            notes.append((row.document, trouble))
        for at, answer in enumerate(row.answers):
            departs = at in row.departures
            cells.append(_grid_cell(row, answer, departs, say))
            if departs or answer.status != "answered":
                fills[at + 1] = "substantive" if departs else "wording" if answer.citations else "trouble"
            for number, citation in enumerate(answer.citations, 1):
                quotes.add([row.document, answer.question, f"[{number}]", citation.cited_text, say.place(citation)])
        sheet.add(list(map(_styled, cells)), fills)
    quotes.add_filter()
    return finished(book, say, notes)


def _grid_cell(row: GridRow, answer: Answer, departs: bool, say: Words) -> list[Text]:
    """A person's decision comes first, then the value on a line of its own, then the words."""
    words, value = say.answer(answer), answer.value.text if answer.value else ""
    said = [Text(words)]
    if value and words.startswith(lead := f"{value} — "):
        said = [Text(value, style="strong"), Text(words.removeprefix(lead))]
    if is_overruled(answer.sign_off):
        said = [Text(words, style="struck")]
    signed = [Text(line, style="plain" if at else "strong") for at, line in enumerate(say.signed(answer.sign_off))]
    places = [Text("", f"[{number}] {say.place(own)}") for number, own in enumerate(answer.citations, 1)]
    remarks = plain(*(note.message for note in notes_of(row, answer)))
    return [*signed, *plain(f"≠ {say('departs')}" * departs), *said, *places, *remarks]


def new_book() -> Workbook:
    book = Workbook()
    book.remove(book.worksheets[0])
    book.properties.creator = "pincite"
    return book


def finished(book: Workbook, say: Words, notes: Iterable[tuple[str, str]]) -> bytes:
    if notes := list(notes):
        sheet = Sheet(book, say("notes"), [(say("document"), 30), (say("notes"), 110)])
        for note in notes:
            sheet.add(note)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()
