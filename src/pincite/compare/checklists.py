"""The questions of a checklist: a shipped one by its name, or a text, CSV, XLSX or DOCX file."""

import csv
import io
import os
import re
import warnings
from collections.abc import Iterable
from itertools import dropwhile, islice
from pathlib import Path

from pincite.compare.checklist_lines import UNSEEN, is_column_head, questions_among
from pincite.compare.vocabulary import DATA, PATTERNS
from pincite.docparser.formats import format_of
from pincite.docparser.process.isolation import Limits, call
from pincite.docparser.readers.sheets.delimited import delimiter_of
from pincite.docparser.readers.text.decoding import decode
from pincite.language.folding import fold
from pincite.model.errors import InputError, NotFoundError
from pincite.model.settings import Settings

MOST_QUESTIONS = 500
_LARGEST_MB, _MOST_ROWS, _MOST_COLUMNS = 4, 20_000, 100
_SHAPE = "Write one question a line, or head a column “Question”, in a text, CSV, XLSX or DOCX file."
_NUMBER = re.compile(r"[1-9]\d?(?:\.\d{1,2})*")

Rows = list[list[str]]


def shipped_names() -> list[str]:
    return sorted(path.stem for path in (DATA / "checklists").glob("*.txt"))


def shipped_checklist(name: str) -> tuple[str, ...]:
    if name not in shipped_names():
        remedy = f"Name a file, or one of: {', '.join(shipped_names())}."
        raise NotFoundError("checklist_not_found", f"There is no file or checklist named {name[:200]!r}.", remedy)
    return _from_text((DATA / "checklists" / f"{name}.txt").read_text(encoding="utf-8"), tabular=False)


def questions_of(checklist: str | os.PathLike[str] | Iterable[str], settings: Settings) -> tuple[str, ...]:
    """A file wins over a shipped checklist of the same name."""
    if not isinstance(checklist, str | os.PathLike):
        if not (questions := tuple(checklist)):
            raise InputError("empty_checklist", "The checklist holds no questions.", "Give at least one.")
        return questions
    path = Path(checklist)
    if os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
        return read_checklist(path, settings)
    return shipped_checklist(os.fspath(checklist))


def read_checklist(path: Path, settings: Settings, name: str | None = None) -> tuple[str, ...]:
    """Read in a child process, as a document is. `name` is the user's name for a file that `path` is a copy of."""
    name, limits = name or path.name, Limits(settings.parse_timeout, settings.parse_memory_mb)
    return tuple(call(f"{__name__}:_read_checklist", path, settings, name, name=name, limits=limits))


def _read_checklist(path: Path, settings: Settings, name: str) -> tuple[str, ...]:
    try:
        if path.stat().st_size > _LARGEST_MB * 2**20:
            raise InputError("too_large", f"The file is over {_LARGEST_MB} MB, which no checklist is.", _SHAPE)
        if (kind := format_of(path)) == "xlsx":
            questions = _from_workbook(path, settings)
        elif kind == "docx":
            questions = _from_word(path, settings)
        elif kind == "text":
            questions = _from_text(decode(path.read_bytes())[0], name.lower().endswith((".csv", ".tsv")))
        else:
            raise InputError("unsupported_format", "The file is not a checklist, which comes first.", _SHAPE)
        if not questions:
            raise InputError("empty_checklist", "The file holds no questions.", _SHAPE)
        if len(questions) > MOST_QUESTIONS:
            message = f"The file has {len(questions):,} questions; the limit is {MOST_QUESTIONS}."
            raise InputError("too_many_questions", message, "Divide it into several checklists.")
    except OSError as error:
        raise InputError("unreadable_file", f"{name} cannot be read: {error.strerror}.", "Check the path.") from error
    except InputError as error:
        raise InputError(error.code, error.message.replace("The file", name, 1), error.remedy) from error
    return questions


def _from_text(text: str, tabular: bool) -> tuple[str, ...]:
    text = UNSEEN.sub("", text)
    delimiter = delimiter_of(text, "\t,;|，")
    text = re.sub(r"\Asep=.\s*[\r\n]", "", text, flags=re.IGNORECASE)
    rows = _records(text, delimiter)
    if (head := _head(rows)) and len(rows[head[0]]) > 1:
        return _from_rows(rows)
    # Without a head, commas part columns only if each line has as many: a question may hold some of its own.
    widths = [len(row) for row in rows if any(row)]
    is_even = bool(widths) and widths[-1] > 1 and widths.count(widths[-1]) >= 0.8 * len(widths)
    if is_even and delimiter in ("\t,;" if tabular else "\t") and not _runs_on(rows):
        return _from_rows(rows)
    quoted = tabular or all(line.startswith('"') for line in text.splitlines() if line.strip())
    return _from_rows(_records(text, "\0") if quoted else [[line] for line in text.splitlines()])


def _runs_on(rows: Rows) -> bool:
    """ "What is the cap, if any?" is one question, whatever its comma."""
    return all(re.match(r" [a-z].*[?？]$", row[-1]) for row in rows if len(row) > 1)


def _records(text: str, delimiter: str) -> Rows:
    try:
        return list(islice(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter), _MOST_ROWS))
    except csv.Error:
        return [[line] for line in text.splitlines()]


def _from_workbook(path: Path, settings: Settings) -> tuple[str, ...]:
    """Every visible sheet with a column of questions, or else the first that holds anything."""
    import openpyxl

    from pincite.docparser.readers.sheets.xlsx import read_xlsx

    read_xlsx(path, settings)  # refuses a damaged or oversized workbook
    with path.open("rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        sheets: list[Rows] = []
        for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False).worksheets:
            if sheet.sheet_state == "visible":
                sheet.reset_dimensions()
                values = islice(sheet.iter_rows(values_only=True, max_col=_MOST_COLUMNS), _MOST_ROWS)
                sheets.append([["" if value is None else str(value) for value in row] for row in values])
    chosen = [rows for rows in sheets if _head(rows)] or [rows for rows in sheets if any(map(any, rows))][:1]
    return tuple(dict.fromkeys(question for rows in chosen for question in _from_rows(rows)))


def _from_word(path: Path, settings: Settings) -> tuple[str, ...]:
    """The tables that have a column of questions, or else all of the body."""
    from pincite.docparser.layout import Paragraph, Table
    from pincite.docparser.outline.writer import cell_text
    from pincite.docparser.readers.word.docx import read_docx
    from pincite.docparser.wrapping import joined

    def rows_of(table: Table) -> Rows:
        rows = [[""] * _MOST_COLUMNS for _ in table.rows]
        for row, cells in zip(rows, table.rows, strict=True):
            for cell in (cell for cell in cells if cell.column < _MOST_COLUMNS):
                row[cell.column] = cell_text(cell)
        return rows

    def is_heading(paragraph: Paragraph) -> bool:
        return paragraph.role == "heading" or paragraph.level_hint is not None

    blocks = read_docx(path, settings).blocks
    if headed := [rows for block in blocks if isinstance(block, Table) and _head(rows := rows_of(block))]:
        return questions_among(cell for rows in headed for cell in _column(rows))
    lines: list[str] = []
    for block in blocks:
        if isinstance(block, Table):
            lines += _column(rows_of(block))
        elif block.role not in ("footnote", "furniture"):
            text = joined(block.lines)
            lines.append("" if is_heading(block) and not PATTERNS["asking"].search(fold(text)) else text)
    return questions_among(lines)


def _head(rows: Rows) -> tuple[int, int] | None:
    """The row and column of the cell that heads the questions. A title above it may look like one too."""
    heads = [
        (at, column) for at, row in enumerate(rows[:20]) for column, cell in enumerate(row) if is_column_head(cell)
    ]
    return max(heads, key=lambda head: (sum(map(bool, rows[head[0]])), _asks(rows[head[0] :], head[1])), default=None)


def _asks(rows: Rows, column: int) -> tuple[int, int]:
    cells = [fold(row[column]).strip() for row in rows if column < len(row)]
    return sum(bool(PATTERNS["asking"].search(cell)) for cell in cells), sum(map(len, set(cells)))


def _from_rows(rows: Rows) -> tuple[str, ...]:
    return questions_among(_column(rows))


def _column(rows: Rows) -> list[str]:
    """The cells of the column that holds the questions."""
    rows = list(dropwhile(lambda row: not any(map(str.strip, row)), rows))
    if head := _head(rows):
        above = [row for row in rows[: head[0]] if len(row) == 1 and row[0].strip().endswith(("?", "？"))]
        rows, column = above + rows[head[0] + 1 :], head[1]
    else:
        column = max(range(max(map(len, rows), default=1)), key=lambda column: _asks(rows, column))
    return [_numbered(row, column) for row in rows]


def _numbered(row: list[str], column: int) -> str:
    """With a number that stands in the cell before it, which tells "3 | Liability" above "3.1" for a heading."""
    if column >= len(row) or not row[column].strip():
        return ""
    number = row[column - 1].strip().rstrip(".") if column else ""
    return f"{number}、 {row[column]}" if _NUMBER.fullmatch(number) else row[column]
