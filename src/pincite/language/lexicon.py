"""The word lists of `data/words.toml`. All entries are in folded form."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

DATA = Path(__file__).parent / "data"


@cache
def _lists() -> dict[str, Any]:
    return tomllib.loads((DATA / "words.toml").read_text(encoding="utf-8"))


@cache
def words(name: str) -> frozenset[str]:
    return frozenset(_lists()["words"][name].split())


def table(name: str) -> dict[str, str]:
    return dict(_lists()[name])


def compile_lines(source: str) -> re.Pattern[str]:
    """A pattern in a data file has one alternative on each line. A space at either end of a line counts."""
    return re.compile("|".join(filter(None, source.split("\n"))))


@cache
def pattern(name: str) -> re.Pattern[str]:
    return compile_lines(_lists()["patterns"][name])


@cache
def patterns(name: str) -> dict[str, re.Pattern[str]]:
    return {key: compile_lines(source) for key, source in _lists()[name].items()}
