"""The reader as it is trained. `pincite.backends.reader.heads` applies the same heads with numpy."""

from typing import Any

import torch
from torch import nn
from torch.nn import functional

from pincite.backends.reader import shape
from pincite.backends.reader.torch_layers import run_layers

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
_DROPOUT, _HIDDEN, _TERM_WIDTH = 0.1, 128, 32


class Network(nn.Module):
    def __init__(self, data: dict[str, Any], rank: int) -> None:
        super().__init__()
        self.base = {name: _restored(packed) for name, packed in data["weights"].items()}
        self.term_vectors, self.piece_mean = _restored(data["term_vectors"]), _restored((data["piece_mean"], 1))
        own: dict[str, torch.Tensor] = {}
        for name, weights in self.base.items():
            if name[0].isdigit() and weights.ndim == 2:
                own[f"{name}.up"] = torch.zeros(len(weights), rank)
                own[f"{name}.down"] = torch.randn(rank, weights.shape[1]) / weights.shape[1] ** 0.5
            elif name not in ("pieces", "positions"):
                own[name] = weights.clone()
        width, terms = shape.WIDTH, len(data["terms"])
        summaries = {"exit0": 1, "exit1": 1, "yes": 1, "form": len(shape.FORMS), "operation": len(shape.OPERATIONS)}
        sizes = {f"{name}.in": (_HIDDEN, 2 * width) for name in summaries} | {"tokens.in": (_HIDDEN, width)}
        sizes |= {f"{name}.out": (count, _HIDDEN) for name, count in summaries.items()} | {"tokens.out": (3, _HIDDEN)}
        for name, size in (sizes | {"terms.query": (width + _TERM_WIDTH, width)}).items():
            own |= {f"{name}.weight": 0.02 * torch.randn(size), f"{name}.bias": torch.zeros(size[0])}
        own["terms.query.weight"][:width] = 0
        own |= {"terms.own": 0.05 * torch.randn(terms, _TERM_WIDTH), "terms.bias": torch.zeros(terms)}
        self.names, self.own = list(own), nn.ParameterList(own.values())

    def parameter_groups(self, rate: float) -> list[dict[str, Any]]:
        """What the public model already had moves more slowly than what is new."""
        named = list(zip(self.names, self.own, strict=True))
        return [
            {"params": [own for name, own in named if name in self.base], "lr": rate / 4},
            {"params": [own for name, own in named if name not in self.base], "lr": rate},
        ]

    def changes(self) -> dict[str, torch.Tensor]:
        return {name: own.detach().half().cpu() for name, own in zip(self.names, self.own, strict=True)}

    def merged(self) -> dict[str, torch.Tensor]:
        weights = self.base | dict(zip(self.names, self.own, strict=True))
        for name in (name.removesuffix(".up") for name in self.names if name.endswith(".up")):
            weights[name] = torch.addmm(weights[name], weights[f"{name}.up"], weights[f"{name}.down"])
        return weights

    def _stages(self, ids: torch.Tensor, weights: dict[str, torch.Tensor], count: int = 3) -> list[torch.Tensor]:
        states = weights["pieces"][ids] + weights["positions"][: ids.shape[1]]
        states = functional.layer_norm(states, (shape.WIDTH,), weights["input_norm.weight"], weights["input_norm.bias"])
        after = [functional.dropout(states, _DROPOUT * self.training)]
        for layers in shape.STAGES[:count]:
            after.append(run_layers(layers, after[-1], ids != shape.PAD, weights, _DROPOUT * self.training))
        return after[1:]

    def pair(self, ids: torch.Tensor, weights: dict[str, torch.Tensor]) -> tuple[torch.Tensor, ...]:
        first, second, last = self._stages(ids, weights)
        relevance = _linear("relevance", _linear("pool", last[:, 0], weights).tanh(), weights).float()
        exits = [_head(f"exit{at}", _summary(own, ids), weights) for at, own in enumerate((first, second))]
        yes = _head("yes", _summary(last, ids), weights)[:, 0]
        return torch.cat([*exits, relevance], 1), yes, _head("tokens", last, weights)

    def question(self, ids: torch.Tensor, weights: dict[str, torch.Tensor]) -> tuple[torch.Tensor, ...]:
        last = self._stages(ids, weights, shape.QUESTION_STAGES)[-1]
        # Each token starts out asking for the terms that lie near its own embedding.
        own = functional.pad(functional.normalize(weights["pieces"][ids] - self.piece_mean, dim=-1), (0, _TERM_WIDTH))
        queries = shape.TERM_SHARPNESS * own + _linear("terms.query", last, weights)
        logits = queries @ torch.cat([self.term_vectors, weights["terms.own"]], 1).T
        logits = logits.masked_fill((ids == shape.PAD)[..., None], -1e4).amax(1).float()
        terms = shape.TERM_SCALE * functional.softplus(logits + weights["terms.bias"] - shape.TERM_SHARPNESS)
        if not self.training:
            terms = terms * (terms >= terms.topk(shape.MOST_LEARNED_TERMS).values[:, -1:])
        return _head("form", _summary(last, ids), weights), _head("operation", _summary(last, ids), weights), terms


def _restored(packed: tuple[Any, Any]) -> torch.Tensor:
    return torch.tensor(packed[0] * packed[1], dtype=torch.float32, device=DEVICE)


def _linear(name: str, values: torch.Tensor, weights: dict[str, torch.Tensor]) -> torch.Tensor:
    return functional.linear(values, weights[f"{name}.weight"], weights[f"{name}.bias"])


def _head(name: str, values: torch.Tensor, weights: dict[str, torch.Tensor]) -> torch.Tensor:
    return _linear(f"{name}.out", _linear(f"{name}.in", values, weights).tanh(), weights).float()


def _summary(states: torch.Tensor, ids: torch.Tensor) -> torch.Tensor:
    mask = (ids != shape.PAD)[..., None]
    return torch.cat([states[:, 0], (states * mask).sum(1) / mask.sum(1)], -1)
