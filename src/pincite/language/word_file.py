"""A data file of patterns that belongs to one feature. Entries are folded, as in `words.toml`."""

import re
import tomllib
from functools import cached_property
from typing import Any

from pincite.language.lexicon import DATA, compile_lines


class WordFile:
    """`file["name"]` is the pattern of that name, compiled on first use."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._compiled: dict[str, re.Pattern[str]] = {}

    @cached_property
    def tables(self) -> dict[str, Any]:
        return tomllib.loads((DATA / self._name).read_text(encoding="utf-8"))

    def __getitem__(self, name: str) -> re.Pattern[str]:
        if name not in self._compiled:
            self._compiled[name] = compile_lines(self.tables["patterns"][name])
        return self._compiled[name]
