"""Workbooks and CSV files as tables, with values written as the sheet shows them."""

import csv
import io
import re
import warnings
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from itertools import groupby, islice
from pathlib import Path
from typing import Any

from pincite.docparser.layout import Block, Flow, Line, Paragraph, Table, TableCell
from pincite.docparser.word.package import ZIP_ERRORS, Package, damaged
from pincite.model.document import Note
from pincite.model.errors import InputError
from pincite.model.settings import Settings

_Rows = dict[int, dict[int, str]]  # the cells that hold something, by row and column
_Merges = dict[tuple[int, int], tuple[int, int]]  # from the first row and column to the last

_MERGE = re.compile(rb"<(?:\w+:)?mergeCell\s+ref=[\"']([A-Z]{1,3}\d+:[A-Z]{1,3}\d+)")
_UNCALCULATED = re.compile(rb"(?:</(?:\w+:)?f>|<(?:\w+:)?f\b[^>]*/>)(?:<(?:\w+:)?v\s*/>|<v></v>)?</(?:\w+:)?c>")
_EMPTY_RESULT = re.compile(rb'<c\b[^>]*\bt="str"[^>]*><f\b[^>]*(?:/>|>[^<]*</f>)(?:<v\s*/>|<v></v>)</c>')
_FORMAT_TOKEN = re.compile(
    r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|([#0?][#0?,.]*|\.[#0?]+|General)|(.)'
)
_DELIMITERS = ",;\t"


def read_xlsx(path: Path, settings: Settings) -> Flow:
    """Each sheet is a heading, followed by its tables and notes."""
    with Package(path, settings) as package, path.open("rb") as file, warnings.catch_warnings():
        # openpyxl warns of every extension that it would drop on saving.
        warnings.simplefilter("ignore")
        for part in package.archive.namelist():
            if part.endswith((".xml", ".rels")):
                package.refuse_entities(part.replace("\\", "/"))
        try:
            return _workbook(file, package, settings)
        except (*ZIP_ERRORS, KeyError, ValueError, TypeError, IndexError, SyntaxError, OSError) as error:
            raise damaged(f"it is no readable workbook: {error}") from error


def _workbook(file: io.BufferedReader, package: Package, settings: Settings) -> Flow:
    import openpyxl
    from openpyxl.utils import range_boundaries

    flow, cells = Flow([]), 0
    book: Any = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    for sheet in book.worksheets:
        if sheet.sheet_state != "visible":
            flow.warnings.append(Note("hidden_sheet", f"The hidden sheet “{sheet.title}” was not read."))
            continue
        # Many programs state a sheet's extent wrongly.
        sheet.reset_dimensions()
        rows: _Rows = {}
        for number, row in enumerate(sheet.iter_rows(), 1):
            shown = {cell.column: shown_value(cell.value, cell.number_format) for cell in row if cell.value is not None}
            if filled := {column: text for column, text in shown.items() if text.strip()}:
                rows[number] = filled
                cells += len(filled)
            if cells > settings.max_cells:
                message = f"The file has more than {settings.max_cells:,} filled cells."
                raise InputError("too_large", message, "Keep only the sheets you need, or raise PINCITE_MAX_CELLS.")
        # openpyxl's streaming reader tells neither of these.
        source = package.read(sheet._worksheet_path)
        bounds: list[Any] = [range_boundaries(area.decode()) for area in _MERGE.findall(source)]
        merges = {(top, left): (bottom, right) for left, top, right, bottom in bounds}
        if (blank := len(_UNCALCULATED.findall(source)) - len(_EMPTY_RESULT.findall(source))) > 0:
            message = f"Formulas on “{sheet.title}” ({blank}) have no saved result. Open the file and save it again."
            flow.warnings.append(Note("formulas_not_calculated", message))
        if rows:
            flow.blocks += [Paragraph([Line(sheet.title)], "heading", 1), *_blocks(rows, merges)]
    return flow


def shown_value(value: object, number_format: str | None) -> str:
    """0.05 formatted as a percentage is "5%". Dates are ISO 8601, since Excel shows them by the reader's country."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat(" ", "seconds")
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if isinstance(value, int | float) and (number := Decimal(f"{value:.15g}")).is_finite():
        return _formatted(number, number_format or "General")
    return str(value).replace("_x000D_", "")


def _formatted(number: Decimal, number_format: str) -> str:
    sections = re.split(r';(?=(?:[^"]*"[^"]*")*[^"]*$)', number_format)
    own_sign = number < 0 and len(sections) > 1 and re.search(r"[-(△▲负]", re.sub(r"\[.*?\]|_.", "", sections[1]))
    tokens = _FORMAT_TOKEN.findall(sections[1] if own_sign else sections[0])
    patterns = [pattern for *_, pattern, _ in tokens if pattern]
    # Fractions, exponents, conditions and Chinese numerals are left as the plain number.
    if len(patterns) != 1 or re.search(r"\[[<>=]|DBNum", number_format):
        return f"{number:f}"
    amount = abs(number) * 100 ** sum(token[4] == "%" for token in tokens)
    if patterns[0] == "General":
        digits = f"{amount:f}"
    else:
        pattern = patterns[0].rstrip(",")
        whole, _, decimals = pattern.partition(".")
        amount /= 1000 ** (len(patterns[0]) - len(pattern))
        amount = amount.quantize(Decimal(10) ** -len(decimals), ROUND_HALF_UP, Context(prec=400))
        before, _, after = format(amount, ",f" if "," in whole else "f").partition(".")
        after = after.rstrip("0").ljust(decimals.count("0"), "0")
        digits = before.zfill(whole.count("0")) + (f".{after}" if after else "")
    text = "".join(digits if token[3] else "".join(token) for token in tokens).strip()
    return f"-{text}" if number < 0 and not own_sign else text


def looks_like_csv(text: str) -> bool:
    """Strict, because prose is full of commas: nearly all rows must have the same number of cells."""
    delimiter, rows = _best_dialect(text)
    if text[:4].lower() == "sep=":
        return True
    rows = [row for row in rows if any(cell.strip() for cell in row)]
    width, count = _usual_width(rows)
    # A title may stand above the header, and a note below the last row.
    if count < 2 or count < 0.9 * (len(rows) - min(3, count - 1)):
        return False
    table = [row for row in rows if len(row) == width]
    later = [cell for row in table for cell in row[1:] if cell]
    if delimiter == "\t":
        # Numbered clauses and indented paragraphs have one tab each.
        filled = [row for row in table if sum(map(bool, row)) >= 2]
        return 2 * len(filled) > len(table) and (width > 2 or not _sentences([row[1] for row in table]))
    if delimiter == "," and all(re.search(r"\d,\d{3}\b", ",".join(row)) and " " in row[-1] for row in table):
        return False  # sentences with amounts in them; a table would have a header
    spaced = sum(cell[0] == " " for cell in later) > len(later) / 2
    return bool(later) and not (spaced and (width == 2 or _sentences([row[-1] for row in table])))


def _sentences(cells: list[str]) -> bool:
    return 2 * sum(len(cell) > 60 or cell.rstrip().endswith((".", "。", ";", "；")) for cell in cells) >= len(cells)


def read_csv(text: str) -> Flow:
    text = text.removeprefix("\ufeff")
    delimiter, _ = _best_dialect(text)
    text = re.sub(r"\Asep=.[\r\n]+", "", text, flags=re.IGNORECASE)
    records = list(_records(text, delimiter))
    # Some programs put an empty line after every row.
    spaced_out = len(records) > 2 and not any(records[1::2])
    rows = {
        number: filled
        for number, record in enumerate(records[::2] if spaced_out else records)
        if (filled := {column: cell for column, cell in enumerate(record) if cell.strip()})
    }
    return Flow(_blocks(rows, {}))


def _records(text: str, delimiter: str) -> Iterator[list[str]]:
    csv.field_size_limit(2**31 - 1)
    return csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)


def _best_dialect(text: str) -> tuple[str, list[list[str]]]:
    if stated := re.match(r"\ufeff?sep=([^\r\n\"])[\r\n]", text, re.IGNORECASE):
        return stated[1], []
    samples = {delimiter: list(islice(_records(text[:200_000], delimiter), 200)) for delimiter in _DELIMITERS}
    # Decimal commas can be as regular as the semicolons between them, but the header has none.
    return max(samples.items(), key=lambda sample: _usual_width(sample[1])[::-1])


def _usual_width(rows: list[list[str]]) -> tuple[int, int]:
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return widths.most_common(1)[0] if widths else (0, 0)


@dataclass(slots=True)
class _Run:
    rows: list[int] = field(default_factory=list)
    columns: set[int] = field(default_factory=set)


def _blocks(rows: _Rows, merges: _Merges) -> list[Block]:
    blocks: list[Block] = []
    for numbers in _runs(rows):
        # Lone cells above the header and below the last row are titles and notes, unless a merge ties them in.
        tied = [
            index
            for index, number in enumerate(numbers)
            if len(rows[number]) > 1 or any(merges.get((number, at), (number,))[0] > number for at in rows[number])
        ]
        first, last = (tied[0], tied[-1] + 1) if tied else (len(numbers), len(numbers))
        while last < len(numbers) and min(rows[numbers[last]]) > min(rows[numbers[first]]):
            last += 1
        blocks += _paragraphs(text for number in numbers[:first] for text in rows[number].values())
        blocks += [_table(numbers[first:last], rows, merges)] if tied else []
        blocks += _paragraphs(text for number in numbers[last:] for text in rows[number].values())
    return blocks


def _runs(rows: _Rows) -> list[list[int]]:
    """Empty rows part tables, unless what follows them is more figures in the same columns."""
    runs: list[_Run] = []
    for _, group in groupby(enumerate(rows), key=lambda item: item[1] - item[0]):
        numbers = [number for _, number in group]
        first = rows[numbers[0]]
        has_figure = any(re.fullmatch(r"\W*\d[\d\W]*", text) for text in first.values())
        if not (runs and len(first) > 1 and has_figure and first.keys() <= runs[-1].columns):
            runs.append(_Run())
        runs[-1].rows += numbers
        runs[-1].columns.update(column for number in numbers for column in rows[number])
    return [run.rows for run in runs]


def _table(numbers: list[int], rows: _Rows, merges: _Merges) -> Table:
    columns = sorted({column for number in numbers for column in rows[number]})
    covered: set[tuple[int, int]] = set()
    table = Table([])
    for index, number in enumerate(numbers):
        table.rows.append([])
        for place, column in enumerate(columns):
            if (number, column) in covered:
                continue
            cell = TableCell(_paragraphs([rows[number].get(column, "")]), place)
            if merge := merges.get((number, column)):
                down, across = numbers[index : bisect(numbers, merge[0])], columns[place : bisect(columns, merge[1])]
                cell.row_span, cell.column_span = max(len(down), 1), max(len(across), 1)
                covered.update((row, at) for row in down for at in across)
            table.rows[-1].append(cell)
    return table


def _paragraphs(texts: Iterable[str]) -> list[Paragraph]:
    lines = (line.replace("\t", " ").strip() for text in texts for line in text.splitlines())
    return [Paragraph([Line(line)]) for line in lines if line]
