"""Reads the file of `ask --questions`: one JSON object a line, with paths relative to the file."""

import codecs
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pincite.model.errors import InputError
from pincite.store.values import is_id, storable

_SHAPE = 'Write each line as {"id": "q1", "question": "…", "docs": ["contract.pdf"]}, or with "collection".'


@dataclass(frozen=True, slots=True)
class Line:
    """`problem` is set if the line cannot be asked. A line without an id takes its number."""

    id: str | int | float
    question: str = ""
    documents: tuple[str | Path, ...] = ()
    problem: InputError | None = None
    collection: str | None = None


def read_questions(file: Path, collection: str | None = None) -> Iterator[Line]:
    """`collection` is for the lines that name neither files nor one of their own."""
    text = _text(file)
    if isinstance(array := _decoded(text), list):
        entries = list(enumerate(array, 1))
    else:  # not splitlines(): a JSON string may hold U+2028 and the like
        lines = enumerate(re.split("\r\n?|\n", text), 1)
        entries = [(number, _decoded(line.rstrip(", \t"))) for number, line in lines if line.strip()]
    if not entries:
        raise InputError("empty_file", f"{file} holds no questions.", _SHAPE)
    return (_line(file, number, entry, collection) for number, entry in entries)


def _decoded(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _text(file: Path) -> str:
    try:
        data = file.read_bytes()
    except OSError as error:
        raise InputError("unreadable_file", f"{file} cannot be read: {error.strerror}.", "Check the path.") from error
    marked = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return data.decode("utf-16" if marked else json.detect_encoding(data))
    except UnicodeDecodeError:
        import chardet

        return data.decode(chardet.detect(data)["encoding"] or "utf-8", "replace")


def _line(file: Path, number: int, entry: object, collection: object) -> Line:
    def problem(cause: str) -> InputError:
        return InputError("bad_question_line", storable(f"Line {number} of {file.name} {cause}."), _SHAPE)

    if not isinstance(entry, dict):
        return Line(number, problem=problem("is not a JSON object"))
    given, question, names = entry.get("id"), entry.get("question"), entry.get("docs")
    line_id = storable(given) if isinstance(given, str) else given if isinstance(given, int | float) else number
    if not isinstance(question, str):
        return Line(line_id, problem=problem('has no "question"'))
    if not names and isinstance(collection := entry.get("collection", collection), str):
        return Line(line_id, storable(question), collection=collection)
    names = [names] if isinstance(names, str) else names
    if not isinstance(names, list) or not names or not all(isinstance(name, str) and name for name in names):
        return Line(line_id, storable(question), problem=problem('names no files in "docs"'))
    documents = tuple(name if is_id("doc", name) else file.parent / storable(name) for name in names)
    return Line(line_id, storable(question), documents)
