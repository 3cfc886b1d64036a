"""The weights of the linear functions that `training/` fits. None is set by eye."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

WEIGHTS = Path(__file__).parent / "weights"


@cache
def functions() -> dict[str, dict[str, float]]:
    return dict(json.loads((WEIGHTS / "fitted.json").read_text(encoding="utf-8")))


def weights(function: str) -> Mapping[str, float]:
    return functions()[function]


def logit(function: str, signals: Mapping[str, float]) -> float:
    """A signal that is absent counts as 0."""
    return sum(weight * signals.get(name, 0.0) for name, weight in weights(function).items())


def chances(logits: Sequence[float]) -> NDArray[np.float64]:
    odds = np.exp(np.array(logits) - max(logits))
    return np.asarray(odds / odds.sum())
