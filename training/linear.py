"""Fit a linear function that ranks, or one that classifies, and store its weights where pincite reads them."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence, Set

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from pincite.backends import fitted

Group = tuple[NDArray[np.float32], NDArray[np.bool_]]  # options × signals, and which options are right
_LEAST_SEEN, _LEAST_WEIGHT = 3, 0.25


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


def fit_cues(rows: Sequence[tuple[Set[str], bool]]) -> dict[str, float]:
    """A logistic regression on thousands of cues that are there or not. It is fitted again on those that weigh."""
    counts = Counter(cue for cues, _ in rows for cue in cues)
    weights = _fit_sparse(rows, sorted(cue for cue, count in counts.items() if count >= _LEAST_SEEN))
    return _fit_sparse(rows, [cue for cue, weight in weights.items() if abs(weight) >= _LEAST_WEIGHT])


def _fit_sparse(rows: Sequence[tuple[Set[str], bool]], names: Sequence[str]) -> dict[str, float]:
    numbers = {name: at for at, name in enumerate(names)}
    held = [(at, numbers[cue]) for at, (cues, _) in enumerate(rows) for cue in sorted(cues) if cue in numbers]
    (owners, cues), truths = torch.tensor(held).T, torch.tensor([float(truth) for _, truth in rows])
    weights = torch.zeros(len(names), requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=80, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        logits = torch.zeros(len(rows)).index_add(0, owners, weights[cues])
        total = functional.binary_cross_entropy_with_logits(logits, truths, reduction="sum") + weights.square().sum()
        total.backward()
        return total

    optimiser.step(loss)
    return {name: round(weight, 2) for name, weight in zip(names, weights.tolist(), strict=True)}


def fit_classes(
    rows: Sequence[Mapping[str, float]], right: NDArray[np.bool_], names: Sequence[str], penalty: float
) -> list[dict[str, float]]:
    """Weights for each column of `right` but the last, whose logit is 0. A row may allow several classes."""
    classes = np.eye(right.shape[1], right.shape[1] - 1, dtype=np.float32)
    groups = [(np.kron(classes, signals), own) for signals, own in zip(table(rows, names), right, strict=True)]
    weights = list(fit_choice(groups, list(map(str, range(classes.shape[1] * len(names)))), penalty).values())
    return [dict(zip(names, own, strict=True)) for own in np.reshape(weights, (-1, len(names))).tolist()]


def recall(groups: Sequence[Group], weights: Mapping[str, float], depth: int) -> float:
    """The share of groups with a right option among the first `depth`."""
    vector = np.array(list(weights.values()))
    return float(np.mean([right[np.argsort(-(signals @ vector))[:depth]].any() for signals, right in groups]))


def store(function: str, weights: Mapping[str, float]) -> None:
    path, name = fitted.place_of(function)
    functions = (fitted.functions(path) if path.exists() else {}) | {name: dict(weights)}
    path.write_text(json.dumps(functions, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
    fitted.functions.cache_clear()
    fitted.weights.cache_clear()
