"""Workbooks as tables, with values written as the sheet shows them."""

import io
import re
import warnings
import zipfile
from collections import Counter
from pathlib import Path
from typing import IO, Any

from pincite.docparser.layout import Flow, Line, Paragraph
from pincite.docparser.readers.package import ZIP_ERRORS, Package, damaged, in_usual_namespaces, is_strict
from pincite.docparser.readers.remarks import warnings_of
from pincite.docparser.readers.sheets.beside_cells import beside_cells
from pincite.docparser.readers.sheets.cell_formats import CHINESE_FORMATS, shown_value
from pincite.docparser.readers.sheets.cells import Rows, blocks_of
from pincite.docparser.superscripts import superscript
from pincite.model.document import Note
from pincite.model.errors import InputError
from pincite.model.settings import Settings

_MERGE = re.compile(rb"<(?:\w+:)?mergeCell\s+ref=[\"']([A-Z]{1,3}\d+:[A-Z]{1,3}\d+)")
_HIDDEN = re.compile(rb"<(?:\w+:)?(row|col)(\s[^>]*\bhidden=[\"'](?:1|true)[^>]*)>")
_PLACE = re.compile(rb"\s(?:r|min|max)=[\"'](\d{1,7})")
_UNCALCULATED = re.compile(rb"(?:</(?:\w+:)?f>|<(?:\w+:)?f\b[^>]*/>)(?:<(?:\w+:)?v\s*/>|<v></v>)?</(?:\w+:)?c>")
_EMPTY_RESULT = re.compile(rb'<c\b[^>]*\bt="str"[^>]*><f\b[^>]*(?:/>|>[^<]*</f>)(?:<v\s*/>|<v></v>)</c>')
_LAST_ROW, _LAST_COLUMN = 1_048_576, 16_384


def read_xlsx(path: Path, settings: Settings) -> Flow:
    """Each sheet is a heading, followed by its tables and notes."""
    with Package(path, settings) as package, path.open("rb") as file, warnings.catch_warnings():
        # openpyxl warns of every extension that it would drop on saving.
        warnings.simplefilter("ignore")
        for part in package.archive.namelist():
            if part.endswith((".xml", ".rels")):
                package.refuse_entities(part.replace("\\", "/"))
        try:
            strict = is_strict(package.read(package.main_part("xl/workbook.xml")))
            return _workbook(_repacked(package) if strict else file, package, settings)
        except (*ZIP_ERRORS, KeyError, ValueError, TypeError, IndexError, SyntaxError, OSError) as error:
            raise damaged(f"it is no readable workbook: {error}") from error


def _repacked(package: Package) -> io.BytesIO:
    """openpyxl finds no sheets under the namespaces of "Strict Open XML"."""
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for part in package.archive.namelist():
            if part.endswith((".xml", ".rels")):
                archive.writestr(part, in_usual_namespaces(package.read(part)))
    return file


def _workbook(file: IO[bytes], package: Package, settings: Settings) -> Flow:
    import openpyxl
    from openpyxl.utils import range_boundaries

    flow, counts = Flow([]), Counter[str]()
    book: Any = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False, rich_text=True)
    for sheet in book.worksheets:
        if sheet.sheet_state != "visible":
            flow.warnings.append(Note("hidden_sheet", f"The hidden sheet “{sheet.title}” was not read."))
            continue
        # openpyxl's streaming reader tells nothing of what is taken from here.
        source = package.read(sheet._worksheet_path)
        rows = _rows(sheet, package, source, counts, settings.max_cells)
        bounds: list[Any] = [range_boundaries(area.decode()) for area in _MERGE.findall(source)]
        merges = {(top, left): (bottom, right) for left, top, right, bottom in bounds}
        if (blank := len(_UNCALCULATED.findall(source)) - len(_EMPTY_RESULT.findall(source))) > 0:
            message = f"Formulas on “{sheet.title}” ({blank}) have no saved result. Open the file and save it again."
            flow.warnings.append(Note("formulas_not_calculated", message))
        if blocks := [*blocks_of(rows, merges), *beside_cells(package, sheet._worksheet_path, source, counts)]:
            flow.blocks += [Paragraph([Line(sheet.title)], "heading", 1), *blocks]
    flow.warnings += warnings_of(counts)
    return flow


def _rows(sheet: Any, package: Package, source: bytes, counts: Counter[str], most_cells: int) -> Rows:
    """A row that is left out stays as an empty one, which does not part its table."""
    hidden: dict[bytes, set[int]] = {b"row": set(), b"col": set()}
    for kind, attributes in _HIDDEN.findall(source) if b"hidden=" in source else ():
        places = sorted(map(int, _PLACE.findall(attributes))) or [0]
        hidden[kind].update(range(places[0], min(places[-1], places[0] + _LAST_COLUMN) + 1))
    rich = _inline_runs(package.xml(sheet._worksheet_path)) if b"rPr>" in source else {}
    rows: Rows = {}
    left_out = set()
    # Many programs state a sheet's extent wrongly.
    sheet.reset_dimensions()
    for number, row in enumerate(sheet.iter_rows(), 1):
        if number > _LAST_ROW:  # openpyxl would count up to any number that a row claims
            raise damaged("a sheet has more rows than Excel allows")
        if not row:
            continue
        cells = [cell for cell in row if cell.value is not None and str(cell.value).strip()]
        if number in hidden[b"row"]:
            rows[number] = {}
            left_out |= {("row", number)} if cells else set()
        elif cells:
            left_out |= {("column", cell.column) for cell in cells if cell.column in hidden[b"col"]}
            shown = {cell.column: _shown(cell, rich, counts) for cell in cells if cell.column not in hidden[b"col"]}
            rows[number] = {column: text for column, text in shown.items() if text.strip()}
        counts["cells"] += len(cells)
        if counts["cells"] > most_cells:
            message = f"The file has more than {most_cells:,} filled cells."
            raise InputError("too_large", message, "Keep only the sheets you need, or raise PINCITE_MAX_CELLS.")
    counts["hidden_cells"] += len(left_out)
    return rows


def _inline_runs(sheet: Any) -> dict[str | None, Any]:
    """The streaming reader keeps the fonts of shared strings only."""
    from openpyxl.cell.rich_text import CellRichText

    cells = ((cell.get("r"), cell.find("{*}is")) for cell in sheet.iter("{*}c") if cell.find("{*}is/{*}r") is not None)
    return {place: CellRichText.from_tree(text) for place, text in cells if text is not None}


def _shown(cell: Any, rich: dict[str | None, Any], counts: Counter[str]) -> str:
    value, number_format, font = (
        rich.get(cell.coordinate, cell.value) if rich else cell.value,
        cell.number_format,
        cell.font,
    )
    if isinstance(value, int | float) and (chinese := CHINESE_FORMATS.get(cell.style_array.numFmtId)):
        from openpyxl.utils.datetime import from_excel

        if number_format == "General" and 0 <= value < 2_900_000:
            value, number_format = from_excel(value, cell.parent.parent.epoch), chinese
    text = ""
    # The runs of a cell's text may each have a font of their own.
    for run in value if isinstance(value, list) else [value]:
        own = getattr(run, "font", font)
        words = shown_value(getattr(run, "text", run), None if isinstance(value, list) else number_format)
        if own.strike:
            counts["struck_text"] += len(words.strip())
        else:
            text += superscript(words, text) if own.vertAlign == "superscript" else words
    return text
