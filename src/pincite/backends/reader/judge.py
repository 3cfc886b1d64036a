"""The judge's model: does a sentence bear out a claim, deny it, or speak of something else?

It is four times the reader's size, so it sees only the few sentences that the reader has picked.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from pincite.backends.reader.engines import MOST_THREADS, States, onnx_session

BASE = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"
REVISION = "8adb042d524ecd5c26d3e3ba0e3fbcf7e2d0864c"
BASE_FILES = {
    "tokenizer.json": "3aca3ce69a0a35aeb144a52c4f1d41c4246b8785f8f398315cc8fb6b24057810",
    "model.safetensors": "65af59b1ff4450b09ecbf13ca35c840dbf038b26ff8e10e5ea89ca724828ed1e",
}
LAYERS, WIDTH, HEADS, EPSILON = 12, 768, 12, 1e-7
SCALE = (3 * WIDTH // HEADS) ** -0.5
_START, _SEPARATOR = 1, 2
_MOST_SAID_TOKENS, _MOST_CLAIM_TOKENS = 176, 80
_EXACT_DISTANCE, _FARTHEST = 128, 511  # beyond the first, distances share rows on a logarithmic scale


class Stance(NamedTuple):
    """Two logits."""

    bears: float  # the sentence settles the claim, one way or the other
    agrees: float  # and bears it out


class Judge:
    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._pieces = np.load(folder / "pieces.npy", mmap_mode="r").view(np.ndarray)
        self._heads: dict[str, States] = load_file(folder / "heads.safetensors")
        self._session = onnx_session(folder / "layers.onnx")
        self._threads = ThreadPoolExecutor(MOST_THREADS, "judge")

    def stances(self, pairs: Sequence[tuple[str, str]]) -> list[Stance]:
        """Each pair is what is said, and a claim. Both have plain punctuation."""
        return list(self._threads.map(lambda pair: self._stance(self.states(*pair)[0]), pairs))

    def states(self, said: str, claim: str) -> States:
        first, second = (self._tokenizer.encode(" ".join(words.split())).ids for words in (said, claim))
        ids = [_START, *first[:_MOST_SAID_TOKENS], _SEPARATOR, *second[:_MOST_CLAIM_TOKENS], _SEPARATOR]
        states = normalised(self._pieces[ids].astype(np.float32), self._heads, "input_norm")
        return np.asarray(self._session.run(None, {"states": states[None], **distances(len(ids))})[0][0])

    def _stance(self, first: States) -> Stance:
        pooled = first @ self._heads["pool.weight"].T + self._heads["pool.bias"]
        pooled = pooled / 2 * (1 + np.tanh(0.7978846 * (pooled + 0.044715 * pooled**3)))  # GELU
        follows, apart, denied = pooled @ self._heads["stance.weight"].T + self._heads["stance.bias"]
        return Stance(float(np.logaddexp(follows, denied) - apart), float(follows - denied))


def normalised(states: States, weights: dict[str, States], name: str) -> States:
    states = (states - states.mean(1, keepdims=True)) / np.sqrt(states.var(1, keepdims=True) + EPSILON)
    return np.asarray(states * weights[f"{name}.weight"] + weights[f"{name}.bias"], np.float32)


def distances(tokens: int) -> dict[str, NDArray[np.int64]]:
    """The table's row for each distance that occurs, and where each pair of tokens finds its own among them."""
    steps = np.arange(1 - tokens, tokens)
    beyond = np.log(np.maximum(abs(steps), _EXACT_DISTANCE) / _EXACT_DISTANCE) / np.log(_FARTHEST / _EXACT_DISTANCE)
    rows = np.minimum(abs(steps), _EXACT_DISTANCE) + np.ceil(beyond * (_EXACT_DISTANCE - 1)).astype(np.int64)
    query, key = np.indices((tokens, tokens), np.int64)
    at = query - key + tokens - 1
    return {
        "distances": np.sign(steps) * rows + 2 * _EXACT_DISTANCE,
        "key_at": query * len(steps) + at,
        "query_at": key * len(steps) + at,
    }
