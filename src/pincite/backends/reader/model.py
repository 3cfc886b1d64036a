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
from pincite.backends.reader.judge import Judge, Stance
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
    exits: tuple[float, ...]  # the same, as the earlier stages saw it
    yes: float  # a logit: the answer is yes, or the statement agrees with the passage
    offsets: NDArray[np.int32]  # of each token in the passage
    cited: Floats  # a logit for each token: its sentence is the evidence
    starts: Floats  # log-probabilities that the value starts at each token; the rest is the chance of no value
    ends: Floats


@dataclass
class Pair:
    """A question and a passage, on their way through the stages."""

    states: States
    asked: int  # how many of the tokens are the question's
    offsets: list[tuple[int, int]]
    exits: list[float]


class ReaderModel:
    def __init__(self, folder: Path, engine: Engine, judge: Callable[[], Judge | None]) -> None:
        from tokenizers import Tokenizer

        self._judge = judge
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
        summary = np.concatenate([states[0], states.mean(0), self._cues("question_cues", states)])
        forms, operations = (np.exp(_log_softmax(self._head(name, summary))) for name in ("form", "operation"))
        return Understood(
            dict(zip(shape.FORMS, forms.tolist(), strict=True)),
            dict(zip(shape.OPERATIONS, operations.tolist(), strict=True)),
            {self._terms[at]: float(weights[at]) for at in np.argsort(-weights)[: shape.MOST_LEARNED_TERMS]},
        )

    def read(self, question: str, passages: Sequence[tuple[str, str]], narrow: Narrow | None = None) -> dict[int, Read]:
        """`passages` are each a setting and a body. Without `narrow`, all are read to the end."""
        pairs = {at: self._pair(question, *passage) for at, passage in enumerate(passages)}
        for stage in range(len(shape.STAGES)):
            self._advance(list(pairs.values()), stage)
            if narrow and pairs and stage + 1 < len(shape.STAGES):
                pairs = {at: pairs[at] for at in narrow(stage, list(pairs), [p.exits[stage] for p in pairs.values()])}
        return {at: self._read(pair) for at, pair in pairs.items()}

    def judged(self, pairs: Sequence[tuple[str, str]]) -> Sequence[Stance | None]:
        """The judge's stance on each saying and claim; None for each, where its model could not be had."""
        return judge.stances(pairs) if pairs and (judge := self._judge()) else [None] * len(pairs)

    def _pair(self, question: str, setting: str, body: str) -> Pair:
        encoded = self._tokenizer.encode(body)
        ids = shape.joined(self._ids(question), self._ids(setting), encoded.ids)
        return Pair(self._embedded(ids), ids.index(shape.SEPARATOR), encoded.offsets[: shape.MOST_BODY_TOKENS], [])

    def _advance(self, pairs: Sequence[Pair], stage: int) -> None:
        for pair, states in zip(pairs, self._engine.run(stage, [pair.states for pair in pairs]), strict=True):
            pair.states = states
            if stage + 1 < len(shape.STAGES):
                summary = np.concatenate([states[0], states.mean(0), states[: pair.asked].mean(0)])
                pair.exits.append(float(self._head(f"exit{stage}", summary)[0]))

    def _read(self, pair: Pair) -> Read:
        states, offsets = pair.states, pair.offsets
        tokens = self._head("tokens", states[[0, *range(len(states) - 1 - len(offsets), len(states) - 1)]])
        cues = [self._cues("cues", own) for own in np.split(states, [pair.asked])]
        return Read(
            relevance=float(self._linear("relevance", np.tanh(self._linear("pool", states[0])))[0]),
            exits=tuple(pair.exits),
            yes=float(self._head("yes", np.concatenate([states[0], states.mean(0), *cues]))[0]),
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

    def _cues(self, name: str, states: States) -> Floats:
        """The strongest of each cue in any token: in a mean, one word such as "not" is lost."""
        return np.asarray(np.maximum(self._linear(name, states).max(0), 0))


def _log_softmax(logits: Floats) -> Floats:
    return np.asarray(logits - np.logaddexp.reduce(logits), np.float32)
