"""CSV and its kin: telling them from prose, and reading them as tables."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from pincite.docparser.layout import Flow
from pincite.docparser.readers.sheets.cells import blocks_of
from pincite.docparser.readers.sheets.decimal_commas import write_with_points
from pincite.model.document import Note

_DELIMITERS = ",;\t"


def looks_like_csv(text: str) -> bool:
    """Strict, because prose is full of commas: nearly all rows must have the same number of cells."""
    delimiter = delimiter_of(text)
    if text[:4].lower() == "sep=":
        return True
    records = islice(_records(text[:200_000], delimiter), 200)
    rows = [row for row in records if any(cell.strip() for cell in row) and not row[0].startswith("# ")]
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
    delimiter = delimiter_of(text)
    text = re.sub(r"\Asep=.[\r\n]+", "", text, flags=re.IGNORECASE)
    records = list(_records(text, delimiter))
    # Some programs put an empty line after every row.
    spaced_out = len(records) > 2 and not any(records[1::2])
    rows = {
        number: filled
        for number, record in enumerate(records[::2] if spaced_out else records)
        if (filled := {column: cell for column, cell in enumerate(record) if cell.strip()})
    }
    message = "Numbers with a decimal comma are written with a decimal point: 46.000,50 as 46,000.50."
    warnings = [Note("decimal_comma", message)] if write_with_points(rows) else []
    return Flow(blocks_of(rows, {}), warnings)


def _records(text: str, delimiter: str) -> Iterator[list[str]]:
    csv.field_size_limit(2**31 - 1)
    return csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)


def delimiter_of(text: str, delimiters: str = _DELIMITERS) -> str:
    import clevercsv

    if stated := re.match(r"\ufeff?sep=([^\r\n\"])[\r\n]", text, re.IGNORECASE):
        return stated[1]
    dialect = clevercsv.Detector().detect(text[:4000].replace("\0", " "), delimiters=list(delimiters))
    return str((dialect and dialect.delimiter) or delimiters[0])


def _usual_width(rows: list[list[str]]) -> tuple[int, int]:
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return widths.most_common(1)[0] if widths else (0, 0)
