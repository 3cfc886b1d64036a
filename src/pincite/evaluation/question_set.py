"""A question set: a folder with `questions.jsonl` and the documents that it names."""

import json
from pathlib import Path
from typing import Any

import msgspec

from pincite.model.errors import InputError

_REMEDY = "docs/evaluation.md gives the format."


class Gold(msgspec.Struct):
    doc: str = ""
    quote: str | None = None
    other_quote: str | None = msgspec.field(default=None, name="or")  # an equally good place

    @property
    def quotes(self) -> list[str]:
        return [quote for quote in (self.quote, self.other_quote) if quote]


class Question(msgspec.Struct):
    question: str
    docs: list[str]
    id: str | int | None = None
    kind: str | None = None
    verdict: str | None = None
    evidence: list[Gold] = []
    answer: Any = None  # of any type, since sets from before it was read may hold anything here
    answers: Any = None  # other ways to write it

    @property
    def expected(self) -> list[str]:
        given = [self.answer, *(self.answers if isinstance(self.answers, list) else ())]
        texts = [("yes" if each else "no") if isinstance(each, bool) else each for each in given]
        texts = [str(each).strip() for each in texts if isinstance(each, str | int | float)]
        return [text.lower() if text.lower() in ("yes", "no") else text for text in texts if text]

    @property
    def quoted(self) -> list[Gold]:
        return [gold for gold in self.evidence if gold.quotes]


def read_set(path: Path) -> tuple[Path, list[Question]]:
    """`path` is the folder, or its file of questions."""
    file = path / "questions.jsonl" if path.is_dir() else path
    try:
        data = file.read_bytes()
        lines = data.decode(json.detect_encoding(data)).split("\n")
    except (OSError, UnicodeDecodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else "it is not UTF-8 or UTF-16"
        raise InputError("unreadable_file", f"{file} cannot be read: {cause}.", _REMEDY) from error
    questions = []
    for number, line in enumerate(lines, 1):
        try:
            questions += [msgspec.json.decode(line, type=Question)] if line.strip() else []
        except msgspec.MsgspecError as error:
            raise InputError(
                "bad_question_line", f"Line {number} of {file} is no question: {error}.", _REMEDY
            ) from error
    if not questions:
        raise InputError("empty_file", f"{file} holds no questions.", _REMEDY)
    return file.parent, questions
