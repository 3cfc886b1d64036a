"""The reader as it is trained. `pincite.backends.reader.model` applies the same heads with numpy.

Its layers learn by low-rank changes.
"""

import json
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn import functional

from pincite.backends.reader import shape
from pincite.backends.reader.base_model import base_weights, term_vectors, trimmed_tokenizer
from training.eight_bits import Layer

_RANK, _HIDDEN, _TERM_WIDTH, _QUESTION_DROPOUT = 32, 128, 32, 0.15
_OF_EACH_TERM = ("terms.own", "terms.bias")


class Network(nn.Module):
    def __init__(self, source: Path, terms: list[str]) -> None:
        super().__init__()
        tokenizer, rows = trimmed_tokenizer(source)
        base = base_weights(source, rows)
        self.base = {name: torch.from_numpy(own) for name, own in base.items()}
        self._term_vectors = torch.from_numpy(term_vectors(terms, tokenizer, base["pieces"]))
        self._piece_mean = self.base["pieces"].mean(0)
        self._terms, self._layers = terms, list[Layer]()

        own: dict[str, Tensor] = {}
        for name, weights in self.base.items():
            if name[0].isdigit() and weights.ndim == 2:
                own[f"{name}.up"] = torch.zeros(len(weights), _RANK)
                own[f"{name}.down"] = torch.randn(_RANK, weights.shape[1]) / weights.shape[1] ** 0.5
            elif name[0].isdigit() or name.startswith(("pool", "relevance")):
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

    @torch.no_grad()
    def start_from(self, changes: Path) -> None:
        """Go on from the weights of an earlier run, whose search terms may have been others."""
        with safe_open(changes, framework="pt") as file:
            earlier = {term: at for at, term in enumerate(json.loads(file.metadata()["terms"]))}
            now, then = torch.tensor([(at, earlier[term]) for at, term in enumerate(self._terms) if term in earlier]).T
            for name in file.keys():  # noqa: SIM118
                if name in _OF_EACH_TERM:
                    self.own[name][now] = file.get_tensor(name)[then].float()
                else:
                    self.own[name].copy_(file.get_tensor(name))

    def round(self) -> None:
        """Until the next call, the layers run as they stand now."""
        self._layers = [Layer(layer, self.base | self.own) for layers in shape.STAGES for layer in layers]

    def pairs(self, sequences: Sequence[list[int]], deep: bool = False) -> list[tuple[Tensor, Tensor, Tensor]]:
        """For each, the logits of each stage, of yes, and of each token. Only `deep` ones teach the first stage."""
        stages = zip(*self._stages(sequences, len(shape.STAGES), deep), strict=True)
        return [self._read(ids.index(shape.SEPARATOR), *own) for ids, own in zip(sequences, stages, strict=True)]

    def _read(self, asked: int, *stages: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        *earlier, last = stages
        relevance = self._linear("relevance", self._linear("pool", last[0]).tanh())
        exits = [
            self._head(f"exit{at}", torch.cat([own[0], own.mean(0), own[:asked].mean(0)]))
            for at, own in enumerate(earlier)
        ]
        cues = self._linear("cues", last).relu()
        yes = self._head("yes", torch.cat([last[0], last.mean(0), cues[:asked].amax(0), cues[asked:].amax(0)]))
        return torch.cat([*exits, relevance]), yes, self._head("tokens", last)

    def questions(self, sequences: Sequence[list[int]]) -> tuple[Tensor, Tensor, Tensor]:
        """The logits of forms and of operations, and the weights of search terms."""
        summaries, queries = [], []
        for ids, heard in zip(sequences, self._stages(sequences, shape.QUESTION_STAGES)[-1], strict=True):
            states = functional.dropout(heard, _QUESTION_DROPOUT)
            # Each token starts out asking for the terms that lie near its own embedding.
            near = functional.pad(functional.normalize(self.base["pieces"][ids] - self._piece_mean), (0, _TERM_WIDTH))
            queries.append(shape.TERM_SHARPNESS * near + self._linear("terms.query", states))
            cues = self._linear("question_cues", states).relu().amax(0)
            summaries.append(torch.cat([states[0], states.mean(0), cues]))
        vectors, own = torch.cat(queries).split([shape.WIDTH, _TERM_WIDTH], 1)
        each = torch.addmm(own @ self.own["terms.own"].T, vectors, self._term_vectors.T)
        logits = torch.stack([tokens.max(0).values for tokens in each.split(list(map(len, sequences)))])
        terms = shape.TERM_SCALE * functional.softplus(logits + self.own["terms.bias"] - shape.TERM_SHARPNESS)
        return self._head("form", summary := torch.stack(summaries)), self._head("operation", summary), terms

    def _stages(self, sequences: Sequence[list[int]], count: int, deep: bool = True) -> list[Sequence[Tensor]]:
        """The states of each sequence, after each of the first stages."""
        base, lengths, after = self.base, list(map(len, sequences)), []
        states = torch.cat([base["pieces"][ids] + base["positions"][: len(ids)] for ids in sequences])
        states = functional.layer_norm(states, (shape.WIDTH,), base["input_norm.weight"], base["input_norm.bias"])
        states.requires_grad_()  # or else the first layer would be compiled apart
        for layers in shape.STAGES[:count]:
            for layer in layers:
                states = self._layers[layer](states, lengths)
            states = states if deep or after else states.detach().requires_grad_()
            after.append(states.split(lengths))
        return after

    def _linear(self, name: str, values: Tensor) -> Tensor:
        return functional.linear(values, self.own[f"{name}.weight"], self.own[f"{name}.bias"])

    def _head(self, name: str, values: Tensor) -> Tensor:
        return self._linear(f"{name}.out", self._linear(f"{name}.in", values).tanh())
