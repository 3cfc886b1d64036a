"""The fixed sentences of answers, in the question's language."""

import tomllib
from functools import cache

from pincite.language.lexicon import DATA
from pincite.model.document import Note


@cache
def _messages() -> dict[str, list[str]]:
    return tomllib.loads((DATA / "messages.toml").read_text(encoding="utf-8"))


def say(message: str, chinese: bool, **values: object) -> str:
    return _messages()[message][chinese].format(**values)


def note(code: str, chinese: bool, page: int | None = None, **values: object) -> Note:
    return Note(code, say(code, chinese, **values), page)


def one_line(text: str) -> str:
    return " ".join(text.strip().replace("\t", " | ").split())
