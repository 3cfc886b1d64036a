"""The word lists of `data/wording.toml`."""

import re
import tomllib
from pathlib import Path

DATA = Path(__file__).parent / "data"
_LISTS = tomllib.loads((DATA / "wording.toml").read_text(encoding="utf-8"))
_SAME = {phrase: line.partition("|")[0] for line in _LISTS["same"] for phrase in line.split("|")}
_SWAPS = [frozenset(line.split("|")) for line in _LISTS["swaps"]]

# What each listed phrase or mark means. A filler means nothing.
MEANINGS: dict[str, str] = _SAME | dict.fromkeys([*_LISTS["fillers"], *_LISTS["marks"]], "")
PATTERNS = {name: re.compile(source) for name, source in _LISTS["patterns"].items()}


def are_interchangeable(old: str, new: str) -> bool:
    return any({old, new} <= group for group in _SWAPS)
