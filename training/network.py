"""The reader as it is trained. `pincite.backends.reader.model` applies the same heads with numpy.

Only the last stage learns, by low-rank changes. The others run as they are served, in 8 bits, which is what lets two
cores train it.
"""

import tempfile
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from pincite.backends.reader import shape
from pincite.backends.reader.base_model import base_weights, term_vectors, trimmed_tokenizer
from pincite.backends.reader.engines import OnnxEngine
from pincite.backends.reader.onnx_graphs import stage_graph
from pincite.backends.reader.torch_layers import run_layers

_RANK, _HIDDEN, _TERM_WIDTH, _QUESTION_DROPOUT = 32, 128, 32, 0.15
_TUNED = tuple(f"{layer}." for layer in shape.STAGES[-1])


class Network(nn.Module):
    def __init__(self, source: Path, terms: list[str]) -> None:
        super().__init__()
        tokenizer, rows = trimmed_tokenizer(source)
        base = base_weights(source, rows)
        with tempfile.TemporaryDirectory() as folder:
            for stage, layers in enumerate(shape.STAGES):
                Path(folder, f"stage{stage}.onnx").write_bytes(stage_graph(layers, base))
            self._engine = OnnxEngine(Path(folder))
        self.base = {name: torch.from_numpy(own) for name, own in base.items()}
        self._term_vectors = torch.from_numpy(term_vectors(terms, tokenizer, base["pieces"]))
        self._piece_mean = self.base["pieces"].mean(0)
        self._heard: dict[tuple[int, ...], Tensor] = {}

        own: dict[str, Tensor] = {}
        for name, weights in self.base.items():
            if name.startswith(_TUNED) and weights.ndim == 2:
                own[f"{name}.up"] = torch.zeros(len(weights), _RANK)
                own[f"{name}.down"] = torch.randn(_RANK, weights.shape[1]) / weights.shape[1] ** 0.5
            elif name.startswith((*_TUNED, "pool", "relevance")):
                own[name] = weights.clone()
        width = shape.WIDTH
        summaries = {"exit0": 1, "exit1": 1, "yes": 1, "form": len(shape.FORMS), "operation": len(shape.OPERATIONS)}
        sizes = {f"{name}.in": (_HIDDEN, 2 * width) for name in summaries} | {"tokens.in": (_HIDDEN, width)}
        sizes |= {f"{name}.out": (count, _HIDDEN) for name, count in summaries.items()} | {"tokens.out": (3, _HIDDEN)}
        for name, size in (sizes | {"terms.query": (width + _TERM_WIDTH, width)}).items():
            own |= {f"{name}.weight": 0.02 * torch.randn(size), f"{name}.bias": torch.zeros(size[0])}
        own["terms.query.weight"][:width] = 0
        own |= {"terms.own": 0.05 * torch.randn(len(terms), _TERM_WIDTH), "terms.bias": torch.zeros(len(terms))}
        self._parameters_in_order = nn.ParameterList(own.values())
        self.own: dict[str, Tensor] = dict(zip(own, self._parameters_in_order, strict=True))

    def pair(self, sequences: list[list[int]]) -> tuple[Tensor, Tensor, Tensor]:
        """The logits of each stage, of yes, and of each token."""
        (first, second), mask = self._frozen(sequences, 2)
        last = run_layers(shape.STAGES[-1], second, mask, self.base | self.own, self._linear)
        relevance = self._linear("relevance", self._linear("pool", last[:, 0]).tanh())
        exits = [self._head(f"exit{at}", _summary(own, mask)) for at, own in enumerate((first, second))]
        yes = self._head("yes", _summary(last, mask))[:, 0]
        return torch.cat([*exits, relevance], 1), yes, self._head("tokens", last)

    def question(self, sequences: list[list[int]]) -> tuple[Tensor, Tensor, Tensor]:
        """The logits of forms and of operations, and the weights of search terms."""
        for ids in (ids for ids in sequences if tuple(ids) not in self._heard):
            self._heard[tuple(ids)] = self._frozen([ids], shape.QUESTION_STAGES)[0][-1][0].half()
        states = functional.dropout(_padded([self._heard[tuple(ids)] for ids in sequences]).float(), _QUESTION_DROPOUT)
        mask = _padded([torch.ones(len(ids), dtype=torch.bool) for ids in sequences])
        # Each token starts out asking for the terms that lie near its own embedding.
        near = _padded([functional.normalize(self.base["pieces"][ids] - self._piece_mean) for ids in sequences])
        queries = shape.TERM_SHARPNESS * functional.pad(near, (0, _TERM_WIDTH)) + self._linear("terms.query", states)
        logits = queries @ torch.cat([self._term_vectors, self.own["terms.own"]], 1).T
        logits = logits.masked_fill(~mask[..., None], -1e4).amax(1) + self.own["terms.bias"] - shape.TERM_SHARPNESS
        summary = _summary(states, mask)
        terms = shape.TERM_SCALE * functional.softplus(logits)
        return self._head("form", summary), self._head("operation", summary), terms

    def _frozen(self, sequences: list[list[int]], stages: int) -> tuple[list[Tensor], Tensor]:
        base, after = self.base, []
        norm = (shape.WIDTH,), base["input_norm.weight"], base["input_norm.bias"]
        embedded = (base["pieces"][ids] + base["positions"][: len(ids)] for ids in sequences)
        states = [functional.layer_norm(own, *norm).numpy() for own in embedded]
        for stage in range(stages):
            states = self._engine.run(stage, states)
            after.append(_padded([torch.from_numpy(np.asarray(own)) for own in states]))
        return after, _padded([torch.ones(len(ids), dtype=torch.bool) for ids in sequences])

    def _linear(self, name: str, values: Tensor) -> Tensor:
        weight, bias = (self.own.get(key, self.base.get(key)) for key in (f"{name}.weight", f"{name}.bias"))
        result = functional.linear(values, weight, bias)
        if f"{name}.weight.up" in self.own:
            result = result + values @ self.own[f"{name}.weight.down"].T @ self.own[f"{name}.weight.up"].T
        return result

    def _head(self, name: str, values: Tensor) -> Tensor:
        return self._linear(f"{name}.out", self._linear(f"{name}.in", values).tanh())


def _padded(rows: list[Tensor]) -> Tensor:
    return nn.utils.rnn.pad_sequence(rows, batch_first=True)


def _summary(states: Tensor, mask: Tensor) -> Tensor:
    return torch.cat([states[:, 0], (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)], -1)
