"""The patterns of words.toml."""

import re
import tomllib
from pathlib import Path
from typing import Any

WORDS: dict[str, Any] = tomllib.loads((Path(__file__).parent / "words.toml").read_text(encoding="utf-8"))


def pattern(*keys: str) -> re.Pattern[str]:
    value: Any = WORDS
    for key in keys:
        value = value[key]
    return re.compile(value, re.IGNORECASE)
