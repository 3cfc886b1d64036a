"""Workbooks as tables, with values written as the sheet shows them."""

import io
import re
import warnings
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from pathlib import Path
from typing import Any

from pincite.docparser.layout import Flow, Line, Paragraph
from pincite.docparser.readers.sheets.cells import Rows, blocks_of
from pincite.docparser.readers.word.package import ZIP_ERRORS, Package, damaged
from pincite.model.document import Note
from pincite.model.errors import InputError
from pincite.model.settings import Settings

_MERGE = re.compile(rb"<(?:\w+:)?mergeCell\s+ref=[\"']([A-Z]{1,3}\d+:[A-Z]{1,3}\d+)")
_UNCALCULATED = re.compile(rb"(?:</(?:\w+:)?f>|<(?:\w+:)?f\b[^>]*/>)(?:<(?:\w+:)?v\s*/>|<v></v>)?</(?:\w+:)?c>")
_EMPTY_RESULT = re.compile(rb'<c\b[^>]*\bt="str"[^>]*><f\b[^>]*(?:/>|>[^<]*</f>)(?:<v\s*/>|<v></v>)</c>')
_FORMAT_TOKEN = re.compile(
    r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|([#0?][#0?,.]*|\.[#0?]+|General)|(.)'
)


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
        rows: Rows = {}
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
            flow.blocks += [Paragraph([Line(sheet.title)], "heading", 1), *blocks_of(rows, merges)]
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
