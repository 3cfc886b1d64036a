"""The reader as it is trained. `pincite.backends.reader.model` applies the same heads with numpy.

All stages but the first learn, by low-rank changes. The first runs as it is served, in 8 bits, to save time.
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
from pincite.backends.reader.preparing import merged
from pincite.backends.reader.torch_layers import run_layers

_RANK, _HIDDEN, _TERM_WIDTH, _QUESTION_DROPOUT = 32, 128, 32, 0.15
_TUNED = tuple(f"{layer}." for layers in shape.STAGES[1:] for layer in layers)


class Network(nn.Module):
    def __init__(self, source: Path, terms: list[str]) -> None:
        super().__init__()
        tokenizer, rows = trimmed_tokenizer(source)
        base = base_weights(source, rows)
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
        heads = {  # each with the width of what it sees, and the count of its logits
            **dict.fromkeys(("exit0", "exit1"), (3 * width, 1)),
            "yes": (2 * width + 2 * _HIDDEN, 1),
            "tokens": (width, 3),
            "form": (2 * width + _HIDDEN, len(shape.FORMS)),
            "operation": (2 * width + _HIDDEN, len(shape.OPERATIONS)),
        }
        sizes = dict.fromkeys(("cues", "question_cues"), (_HIDDEN, width))
        for name, (seen, count) in heads.items():
            sizes |= {f"{name}.in": (_HIDDEN, seen), f"{name}.out": (count, _HIDDEN)}
        for name, size in (sizes | {"terms.query": (width + _TERM_WIDTH, width)}).items():
            own |= {f"{name}.weight": 0.02 * torch.randn(size), f"{name}.bias": torch.zeros(size[0])}
        own["terms.query.weight"][:width] = 0
        own |= {"terms.own": 0.05 * torch.randn(len(terms), _TERM_WIDTH), "terms.bias": torch.zeros(len(terms))}
        self._parameters_in_order = nn.ParameterList(own.values())
        self.own: dict[str, Tensor] = dict(zip(own, self._parameters_in_order, strict=True))
        self.serve()

    def serve(self) -> None:
        """From now on, what needs no gradient runs on the layers as they stand, in 8 bits."""
        weights = {name: own.detach().numpy() for name, own in (self.base | self.own).items()}
        with tempfile.TemporaryDirectory() as folder:
            for stage, layers in enumerate(shape.STAGES):
                Path(folder, f"stage{stage}.onnx").write_bytes(stage_graph(layers, merged(weights)))
            self._engine = OnnxEngine(Path(folder))

    def pair(self, ids: list[int]) -> tuple[Tensor, Tensor, Tensor]:
        """The logits of each stage, of yes, and of each token. One pair at a time needs no padding."""
        *earlier, last = self._stages(ids)
        relevance = self._linear("relevance", self._linear("pool", last[0]).tanh())
        asked = ids.index(shape.SEPARATOR)
        exits = [
            self._head(f"exit{at}", torch.cat([own[0], own.mean(0), own[:asked].mean(0)]))
            for at, own in enumerate(earlier)
        ]
        cues = self._linear("cues", last).relu()
        yes = self._head("yes", torch.cat([last[0], last.mean(0), cues[:asked].amax(0), cues[asked:].amax(0)]))
        return torch.cat([*exits, relevance]), yes, self._head("tokens", last)

    def question(self, sequences: list[list[int]]) -> tuple[Tensor, Tensor, Tensor]:
        """The logits of forms and of operations, and the weights of search terms."""
        for ids in (ids for ids in sequences if tuple(ids) not in self._heard):
            self._heard[tuple(ids)] = self._served(ids, shape.QUESTION_STAGES).half()
        states = functional.dropout(_padded([self._heard[tuple(ids)] for ids in sequences]).float(), _QUESTION_DROPOUT)
        mask = _padded([torch.ones(len(ids), dtype=torch.bool) for ids in sequences])
        # Each token starts out asking for the terms that lie near its own embedding.
        near = _padded([functional.normalize(self.base["pieces"][ids] - self._piece_mean) for ids in sequences])
        queries = shape.TERM_SHARPNESS * functional.pad(near, (0, _TERM_WIDTH)) + self._linear("terms.query", states)
        logits = queries @ torch.cat([self._term_vectors, self.own["terms.own"]], 1).T
        logits = logits.masked_fill(~mask[..., None], -1e4).amax(1) + self.own["terms.bias"] - shape.TERM_SHARPNESS
        mean = (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        cues = (self._linear("question_cues", states).relu() * mask[..., None]).amax(1)
        summary = torch.cat([states[:, 0], mean, cues], -1)
        terms = shape.TERM_SCALE * functional.softplus(logits)
        return self._head("form", summary), self._head("operation", summary), terms

    def _served(self, ids: list[int], stages: int) -> Tensor:
        base = self.base
        norm = (shape.WIDTH,), base["input_norm.weight"], base["input_norm.bias"]
        states = functional.layer_norm(base["pieces"][ids] + base["positions"][: len(ids)], *norm).numpy()
        for stage in range(stages):
            (states,) = self._engine.run(stage, [states])
        return torch.from_numpy(np.asarray(states))

    def _stages(self, ids: list[int]) -> list[Tensor]:
        """The states after each stage."""
        after, mask = [self._served(ids, 1)], torch.ones(1, len(ids), dtype=torch.bool)
        for layers in shape.STAGES[1:]:
            after.append(run_layers(layers, after[-1][None], mask, self.base | self.own, self._linear)[0])
        return after

    def _linear(self, name: str, values: Tensor) -> Tensor:
        weight, bias = (self.own.get(key, self.base.get(key)) for key in (f"{name}.weight", f"{name}.bias"))
        result = functional.linear(values, weight, bias)
        if f"{name}.weight.up" in self.own:
            narrow = functional.linear(values, self.own[f"{name}.weight.down"])
            result = result + functional.linear(narrow, self.own[f"{name}.weight.up"])
        return result

    def _head(self, name: str, values: Tensor) -> Tensor:
        return self._linear(f"{name}.out", self._linear(f"{name}.in", values).tanh())


def _padded(rows: list[Tensor]) -> Tensor:
    return nn.utils.rnn.pad_sequence(rows, batch_first=True)
