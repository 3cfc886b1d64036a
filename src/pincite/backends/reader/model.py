"""The reader's model: what it makes of a question alone, and of a question beside passages."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from pincite.backends.reader import shape
from pincite.backends.reader.engines import Engine, States
from pincite.model.constraints import Form, Operation

Floats = NDArray[np.float32]
# From the stage just run, the passages still being read and their logits, those of them that go on.
Narrow = Callable[[int, list[int], list[float]], list[int]]


@dataclass(frozen=True)
class Understood:
    forms: dict[Form, float]
    operations: dict[Operation, float]
    terms: dict[str, float]  # search terms that it expects in the answer, with their weights


@dataclass(frozen=True)
class Read:
    """The raw scores of one passage that was read to the end."""

    relevance: float  # a logit against "the documents are silent"
    yes: float  # a logit: the answer is yes, or the statement agrees with the passage
    offsets: NDArray[np.int32]  # of each token in the passage
    cited: Floats  # a logit for each token: its sentence is the evidence
    starts: Floats  # log-probabilities that the value starts at each token; the rest is the chance of no value
    ends: Floats


class ReaderModel:
    def __init__(self, folder: Path, engine: Engine) -> None:
        from tokenizers import Tokenizer

        self._engine, self._tokenizer = engine, Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._pieces = np.load(folder / "pieces.npy", mmap_mode="r").view(np.ndarray)
        self._heads: dict[str, Floats] = load_file(folder / "heads.safetensors")
        self._terms: list[str] = json.loads((folder / "terms.json").read_text(encoding="utf-8"))

    def understand(self, question: str) -> Understood:
        ids = [shape.START, *self._ids(question)[: shape.MOST_QUESTION_TOKENS], shape.SEPARATOR]
        states = self._embedded(ids)
        for stage in range(shape.QUESTION_STAGES):
            (states,) = self._engine.run(stage, [states])
        own = self._pieces[ids] - self._heads["piece_mean"]
        queries = self._linear("terms.query", states)
        queries[:, : shape.WIDTH] += shape.TERM_SHARPNESS * own / np.linalg.norm(own, axis=1, keepdims=True)
        logits = (self._heads["terms.keys"] @ queries.T).max(1) + self._heads["terms.bias"] - shape.TERM_SHARPNESS
        weights = shape.TERM_SCALE * np.logaddexp(0, logits)
        forms, operations = (np.exp(_log_softmax(self._head(name, _summary(states)))) for name in ("form", "operation"))
        return Understood(
            dict(zip(shape.FORMS, forms.tolist(), strict=True)),
            dict(zip(shape.OPERATIONS, operations.tolist(), strict=True)),
            {self._terms[at]: float(weights[at]) for at in np.argsort(-weights)[: shape.MOST_LEARNED_TERMS]},
        )

    def read(self, question: str, passages: Sequence[tuple[str, str]], narrow: Narrow | None = None) -> dict[int, Read]:
        """`passages` are each a setting and a body. Without `narrow`, all are read to the end."""
        asked, bodies = self._ids(question), [self._tokenizer.encode(body) for _, body in passages]
        states = {
            at: self._embedded(shape.joined(asked, self._ids(setting), body.ids))
            for at, ((setting, _), body) in enumerate(zip(passages, bodies, strict=True))
        }
        for stage in range(len(shape.STAGES)):
            states = dict(zip(states, self._engine.run(stage, list(states.values())), strict=True))
            if narrow and states and stage + 1 < len(shape.STAGES):
                logits = [float(self._head(f"exit{stage}", _summary(own))[0]) for own in states.values()]
                states = {at: states[at] for at in narrow(stage, list(states), logits)}
        return {at: self._read(own, bodies[at].offsets[: shape.MOST_BODY_TOKENS]) for at, own in states.items()}

    def _read(self, states: States, offsets: list[tuple[int, int]]) -> Read:
        tokens = self._head("tokens", states[[0, *range(len(states) - 1 - len(offsets), len(states) - 1)]])
        return Read(
            relevance=float(self._linear("relevance", np.tanh(self._linear("pool", states[0])))[0]),
            yes=float(self._head("yes", _summary(states))[0]),
            offsets=np.array(offsets, np.int32).reshape(-1, 2),
            cited=tokens[1:, 0],
            starts=_log_softmax(tokens[:, 1])[1:],
            ends=_log_softmax(tokens[:, 2])[1:],
        )

    def _ids(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text).ids)

    def _embedded(self, ids: list[int]) -> States:
        states = self._pieces[ids] + self._heads["positions"][: len(ids)]
        states = (states - states.mean(1, keepdims=True)) / np.sqrt(states.var(1, keepdims=True) + 1e-5)
        return np.asarray(states * self._heads["input_norm.weight"] + self._heads["input_norm.bias"], np.float32)

    def _linear(self, name: str, values: Floats) -> Floats:
        return values @ self._heads[f"{name}.weight"].T + self._heads[f"{name}.bias"]

    def _head(self, name: str, values: Floats) -> Floats:
        return self._linear(f"{name}.out", np.tanh(self._linear(f"{name}.in", values)))


def _summary(states: States) -> Floats:
    return np.concatenate([states[0], states.mean(0)])


def _log_softmax(logits: Floats) -> Floats:
    return np.asarray(logits - np.logaddexp.reduce(logits), np.float32)
