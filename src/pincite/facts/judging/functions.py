"""The fitted functions and the word lists of judging."""

import json
from collections.abc import Mapping
from functools import cache

from pincite.backends import fitted
from pincite.language.word_file import WordFile

FILE = fitted.WEIGHTS / "verdicts.json"
WORDS = WordFile("verdicts.toml")
Signals = Mapping[str, float]


@cache
def functions() -> dict[str, dict[str, float]]:
    return dict(json.loads(FILE.read_text(encoding="utf-8")))


def logit(function: str, signals: Signals) -> float:
    weights = functions()[function]
    return sum(weights.get(name, 0.0) * value for name, value in signals.items())


def chance(function: str, signals: Signals) -> float:
    return float(fitted.chances([logit(function, signals), 0.0])[0])
