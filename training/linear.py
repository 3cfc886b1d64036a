"""Fit a linear function that ranks, or one that classifies, and store its weights where pincite reads them."""

import json
from collections.abc import Mapping, Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from pincite.backends import fitted

Group = tuple[NDArray[np.float32], NDArray[np.bool_]]  # options × signals, and which options are right


def table(rows: Sequence[Mapping[str, float]], names: Sequence[str]) -> NDArray[np.float32]:
    return np.array([[row.get(name, 0.0) for name in names] for row in rows], np.float32).reshape(-1, len(names))


def fit_choice(groups: Sequence[Group], names: Sequence[str], penalty: float = 1.0) -> dict[str, float]:
    """The weights under which a softmax over each group's options puts the most on the right ones."""
    groups = [group for group in groups if group[1].any()]
    signals = torch.from_numpy(np.concatenate([signals for signals, _ in groups])).double()
    right = torch.from_numpy(np.concatenate([right for _, right in groups]))
    owner = torch.repeat_interleave(torch.tensor([len(own) for _, own in groups]))
    spread = signals.std(0).clamp(min=0.2)
    signals /= spread
    weights = torch.zeros(len(names), dtype=torch.float64, requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=150, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        scores = signals @ weights
        top = scores.new_full((len(groups),), -1e9).scatter_reduce(0, owner, scores.detach(), "amax")
        odds = (scores - top[owner]).exp()
        every, good = (scores.new_zeros(len(groups)).index_add(0, owner, part) for part in (odds, odds * right))
        total = ((every.log() - (good + 1e-30).log()).sum() + penalty * weights.square().sum()) / len(groups)
        total.backward()
        return total

    optimiser.step(loss)
    return {name: round(weight, 4) for name, weight in zip(names, (weights / spread).tolist(), strict=True)}


def recall(groups: Sequence[Group], weights: Mapping[str, float], depth: int) -> float:
    """The share of groups with a right option among the first `depth`."""
    vector = np.array(list(weights.values()))
    return float(np.mean([right[np.argsort(-(signals @ vector))[:depth]].any() for signals, right in groups]))


def store(function: str, weights: Mapping[str, float]) -> None:
    path, name = fitted.place_of(function)
    functions = (fitted.functions(path) if path.exists() else {}) | {name: dict(weights)}
    path.write_text(json.dumps(functions, indent=1) + "\n", encoding="utf-8")
    fitted.functions.cache_clear()
    fitted.weights.cache_clear()
