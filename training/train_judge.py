"""Tune the judge's top layers on the CPU, by low-rank changes. The lower ones run as they are served, in 8 bits."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn import functional

from pincite.backends.reader import judge
from pincite.backends.reader.base_model import judge_weights
from pincite.backends.reader.preparing import prepare_judge
from training.descent import descend
from training.judge_lessons import Lesson

_FIXED_LAYERS, _RANK, _BATCH = 8, 16, 8
_CHANGES_RATE, _OWN_RATE = 4e-4, 1e-4
_TARGETS = {True: 0.97, False: 0.04}
_ALREADY_KNOWN = 0.08  # a pair with a smaller gradient is not worth the way back through the layers


class JudgeNetwork(nn.Module):
    def __init__(self, source: Path, work: Path) -> None:
        super().__init__()
        (folder := work / "fixed-layers").mkdir(parents=True, exist_ok=True)
        prepare_judge(source, None, folder, _FIXED_LAYERS)
        self._fixed = judge.Judge(folder)
        kept = (*(f"{layer}." for layer in range(_FIXED_LAYERS, judge.LAYERS)), "pool.", "stance.")
        self._base = {k: torch.from_numpy(v.copy()) for k, v in judge_weights(source, []).items() if k.startswith(kept)}
        own: dict[str, Tensor] = {}
        for name, weights in self._base.items():
            if weights.ndim == 1 or name.startswith("stance."):
                own[name] = weights.clone()
            elif name.endswith(".weight"):
                own[f"{name}.up"] = torch.zeros(len(weights), _RANK)
                own[f"{name}.down"] = torch.randn(_RANK, weights.shape[1]) / weights.shape[1] ** 0.5
        self._parameters_in_order = nn.ParameterList(own.values())
        self.own: dict[str, Tensor] = dict(zip(own, self._parameters_in_order, strict=True))

    def forward(self, said: str, claim: str) -> Tensor:
        """The two logits of a `Stance`."""
        states = torch.from_numpy(self._fixed.states(said, claim))
        at = {name: torch.from_numpy(own) for name, own in judge.distances(len(states)).items()}
        for layer in range(_FIXED_LAYERS, judge.LAYERS):
            # Of the last layer, only the first token is used.
            states = self._layer(layer, states, at, len(states) if layer + 1 < judge.LAYERS else 1)
        follows, apart, denied = self._linear("stance", functional.gelu(self._linear("pool", states[0])))
        return torch.stack([torch.logaddexp(follows, denied) - apart, follows - denied])

    def _layer(self, layer: int, states: Tensor, at: dict[str, Tensor], kept: int) -> Tensor:
        def heads(values: Tensor) -> Tensor:
            return values.unflatten(1, (judge.HEADS, -1)).transpose(0, 1)

        def by_distance(own: Tensor, other: str) -> Tensor:
            table = heads(self._base[f"{layer}.{other}_distances"][at["distances"]])
            picked = (own @ table.mT).flatten(1).index_select(1, at[f"{other}_at"][:kept].flatten())
            return picked.unflatten(1, (kept, -1))

        query, key, value = map(heads, self._linear(f"{layer}.attend", states).chunk(3, 1))
        query = query[:, :kept]
        scores = judge.SCALE * query @ key.mT + by_distance(query, "key") + by_distance(key, "query")
        states = self._added(f"{layer}.mix", (scores.softmax(2) @ value).transpose(0, 1).flatten(1), states[:kept])
        return self._added(f"{layer}.narrow", functional.gelu(self._linear(f"{layer}.widen", states)), states)

    def _added(self, name: str, values: Tensor, before: Tensor) -> Tensor:
        norm = self.own[f"{name}_norm.weight"], self.own[f"{name}_norm.bias"]
        return functional.layer_norm(self._linear(name, values) + before, (judge.WIDTH,), *norm, judge.EPSILON)

    def _linear(self, name: str, values: Tensor) -> Tensor:
        weight = f"{name}.weight"
        result = functional.linear(values, self.own.get(weight, self._base[weight]), self.own[f"{name}.bias"])
        if f"{weight}.up" in self.own:
            result = result + values @ self.own[f"{weight}.down"].T @ self.own[f"{weight}.up"].T
        return result


def train_judge(lessons: Sequence[Lesson], source: Path, work: Path, target: Path) -> None:
    """One pass."""
    torch.manual_seed(0)
    torch.set_num_threads(1)
    network = JudgeNetwork(source, work)
    threads = ThreadPoolExecutor(os.cpu_count(), initializer=torch.set_flush_denormal, initargs=(True,))

    def learn(step: int) -> Tensor:
        batch = sorted(lessons[step * _BATCH :][:_BATCH], key=lambda own: -len(f"{own.right}{own.wrong}".encode()))
        return torch.stack(list(threads.map(lambda lesson: _learn(network, lesson), batch))).sum(0)

    rates = {own: _CHANGES_RATE if name.endswith((".up", ".down")) else _OWN_RATE for name, own in network.own.items()}
    descend(network, rates, len(lessons) // _BATCH, learn, work / "judge.checkpoint")
    save_file({name: weights.detach().half() for name, weights in network.own.items()}, target)


def _learn(network: JudgeNetwork, lesson: Lesson) -> Tensor:
    """Adds the gradients of one lesson. Returns its shares of the step's losses: bearing, order and agreement."""

    def entropy(logit: Tensor, truth: bool) -> Tensor:
        return functional.binary_cross_entropy_with_logits(logit, torch.tensor(_TARGETS[truth]))

    given = {is_right: said for is_right, said in ((True, lesson.right), (False, lesson.wrong)) if said}
    read = [network(said, lesson.claim) for said in given.values()]
    logits, nothing = torch.stack(read).detach().requires_grad_(), torch.zeros(())
    bearing = 0.5 * sum(entropy(own[0], is_right) for own, is_right in zip(logits, given, strict=True))
    order = functional.softplus(logits[1, 0] - logits[0, 0]) if len(read) > 1 else nothing
    agreement = entropy(logits[0, 1], lesson.agrees) if lesson.right and lesson.agrees is not None else nothing
    losses = torch.stack([bearing, order, agreement])
    (slopes,) = torch.autograd.grad(losses.sum(), logits)
    for own, slope in zip(read, slopes, strict=True):
        if slope.abs().sum() > _ALREADY_KNOWN:
            own.backward(slope / _BATCH)
    return losses.detach() / _BATCH
