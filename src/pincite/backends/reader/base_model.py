"""Take from the public models what Chinese and English need."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from tokenizers import Tokenizer

from pincite.backends.reader import judge
from pincite.language.folding import fold

Weights = dict[str, NDArray[np.float32]]
_Get = Callable[[str], NDArray[np.float32]]

_SPECIAL_PIECES = 4
_PIECE = re.compile("[▁!-~\u2000-\u2bff\u3000-\u303f\u4e00-\u9fff¥£§°±×·é]+")
_NAMES = {
    "attention.output.dense": "mix",
    "attention.output.LayerNorm": "mix_norm",
    "intermediate.dense": "widen",
    "output.dense": "narrow",
    "output.LayerNorm": "narrow_norm",
}


def trimmed_tokenizer(source: Path) -> tuple[Tokenizer, list[int]]:
    """With only the pieces of folded text, which load in a third of the time; and their rows in the embeddings."""
    described = json.loads((source / "tokenizer.json").read_text(encoding="utf-8"))
    vocabulary = described["model"]["vocab"]
    rows = [
        row
        for row, (piece, _) in enumerate(vocabulary)
        if row < _SPECIAL_PIECES or (_PIECE.fullmatch(piece) and fold(piece) == piece.lower())
    ]
    described["model"]["vocab"] = [vocabulary[row] for row in rows]
    # Renamed, so that "</s>" in a document stays text.
    described["model"]["vocab"][:_SPECIAL_PIECES] = [[f"\0{row} ", 0.0] for row in range(_SPECIAL_PIECES)]
    described |= {"added_tokens": [], "post_processor": None, "normalizer": None}
    return Tokenizer.from_str(json.dumps(described)), rows


def base_weights(source: Path, rows: list[int]) -> Weights:
    with _opened(source) as get:
        embeddings = "roberta.embeddings"
        ends = {"input_norm": f"{embeddings}.LayerNorm", "pool": "classifier.dense", "relevance": "classifier.out_proj"}
        return _layers(get, "roberta", "", ends) | {
            "pieces": get(f"{embeddings}.word_embeddings.weight")[rows],
            # This family counts positions from 2.
            "positions": get(f"{embeddings}.position_embeddings.weight")[2:]
            + get(f"{embeddings}.token_type_embeddings.weight"),
        }


def judge_weights(source: Path, rows: list[int]) -> Weights:
    """Its tables of distances are projected here, once, and so stay as they are when the layers are tuned."""
    with _opened(source) as get:
        ends = {"input_norm": "deberta.embeddings.LayerNorm", "pool": "pooler.dense", "stance": "classifier"}
        weights = _layers(get, "deberta", "_proj", ends | {"distance_norm": "deberta.encoder.LayerNorm"})
        table = judge.normalised(get("deberta.encoder.rel_embeddings.weight"), weights, "distance_norm")
        for layer in range(judge.LAYERS):
            projected = judge.SCALE * (table @ weights[f"{layer}.attend.weight"].T + weights[f"{layer}.attend.bias"])
            weights[f"{layer}.query_distances"], weights[f"{layer}.key_distances"], _ = np.split(projected, 3, 1)
        return weights | {"pieces": get("deberta.embeddings.word_embeddings.weight")[rows]}


@contextmanager
def _opened(source: Path) -> Iterator[_Get]:
    with safe_open(source / "model.safetensors", framework="numpy") as file:
        yield lambda name: np.asarray(file.get_tensor(name), np.float32)


def _layers(get: _Get, family: str, suffix: str, ends: dict[str, str]) -> Weights:
    """Under our names. `ends` are the parts before and after the layers."""
    weights: Weights = {}
    for part in ("weight", "bias"):
        weights |= {f"{ours}.{part}": get(f"{name}.{part}") for ours, name in ends.items()}
        for layer in range(12):
            prefix = f"{family}.encoder.layer.{layer}"
            three = [get(f"{prefix}.attention.self.{name}{suffix}.{part}") for name in ("query", "key", "value")]
            weights[f"{layer}.attend.{part}"] = np.concatenate(three)
            weights |= {f"{layer}.{ours}.{part}": get(f"{prefix}.{name}.{part}") for name, ours in _NAMES.items()}
    return weights


def term_vectors(terms: list[str], tokenizer: Tokenizer, pieces: NDArray[np.float32]) -> NDArray[np.float32]:
    """A search term's direction among the embeddings. A Chinese term has no word boundary before it."""
    boundary = tokenizer.token_to_id("▁")
    encoded = ([piece for piece in own.ids if piece != boundary] for own in tokenizer.encode_batch(terms))
    vectors = np.array([pieces[own].mean(0) for own in encoded]) - pieces.mean(0)
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), np.float32)
