"""The questions of a checklist: a shipped one by its name, or a text, CSV or XLSX file."""

import csv
import io
import os
import re
import unicodedata
import warnings
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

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
_SHAPE = "Write one question a line, or head a column “Question”, in a text, CSV or XLSX file."
_LIST_MARK = re.compile(r"^(?:[-*•·] +|[(（]\d{1,3}[)）] *|[Qq]?\d{1,3}(?:[)）、:：]|[.．](?!\d)) *)")
_UNSEEN = re.compile("[\u200b\u200e\u200f\u2060\ufeff]")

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
    text = _UNSEEN.sub("", text)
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


def _is_head(cell: str) -> bool:
    return PATTERNS["question_heads"].fullmatch(fold(_cleaned(cell)).strip(' :*"')) is not None


def _head(rows: Rows) -> tuple[int, int] | None:
    """The row and column of the cell that heads the questions. A title above it may look like one too."""
    heads = [(at, column) for at, row in enumerate(rows[:20]) for column, cell in enumerate(row) if _is_head(cell)]
    return max(heads, key=lambda head: (sum(map(bool, rows[head[0]])), _asks(rows[head[0] :], head[1])), default=None)


def _asks(rows: Rows, column: int) -> tuple[int, int]:
    cells = [fold(row[column]).strip() for row in rows if column < len(row)]
    return sum(bool(PATTERNS["asking"].search(cell)) for cell in cells), sum(map(len, set(cells)))


def _from_rows(rows: Rows) -> tuple[str, ...]:
    rows = [row for row in rows if any(cell.strip() for cell in row)]
    if head := _head(rows):
        above = [row for row in rows[: head[0]] if len(row) == 1 and row[0].strip().endswith(("?", "？"))]
        rows, column = above + rows[head[0] + 1 :], head[1]
    else:
        column = max(range(max(map(len, rows), default=1)), key=lambda column: _asks(rows, column))
    return _questions(row[column] for row in rows if column < len(row))


def _questions(cells: Iterable[str]) -> tuple[str, ...]:
    texts = (_LIST_MARK.sub("", _cleaned(cell)) for cell in cells)
    kept = (text for text in texts if any(map(str.isalpha, text)) and not text.startswith("#") and not _is_head(text))
    return tuple(dict.fromkeys(kept))


def _cleaned(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFC", _UNSEEN.sub("", cell)).split())
