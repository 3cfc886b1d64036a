"""The weights of the linear functions that `training/` fits. None is set by eye."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from math import log
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

WEIGHTS = Path(__file__).parent / "weights"


def place_of(function: str) -> tuple[Path, str]:
    """The file that holds a function, and its name there: `FILE/NAME`, or a bare name of those that `ask` uses."""
    file, _, name = function.rpartition("/")
    return WEIGHTS / f"{file or 'fitted'}.json", name


@cache
def functions(file: Path) -> dict[str, dict[str, float]]:
    return dict(json.loads(file.read_text(encoding="utf-8")))


@cache
def weights(function: str) -> Mapping[str, float]:
    file, name = place_of(function)
    return functions(file)[name]


def logit(function: str, signals: Mapping[str, float]) -> float:
    """A signal that is absent counts as 0."""
    return sum(weight * signals.get(name, 0.0) for name, weight in weights(function).items())


def chance(function: str, signals: Mapping[str, float]) -> float:
    return float(chances([logit(function, signals), 0.0])[0])


def chances(logits: Sequence[float]) -> NDArray[np.float64]:
    odds = np.exp(np.array(logits) - max(logits))
    return np.asarray(odds / odds.sum())


def log_odds(chance: float) -> float:
    """Kept finite, so that a chance may be a signal of another function."""
    return log((chance + 0.01) / (1.01 - chance))
