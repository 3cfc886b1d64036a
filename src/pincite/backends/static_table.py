"""Derive the small table behind static fingerprints from a transformer's input embeddings."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pincite.language.folding import HAN, fold, has_han
from pincite.language.patterns import deferred
from pincite.model.errors import SetupError

DIMENSIONS = 128
_USEFUL_PIECE = deferred(f"▁?[a-z]+|[{HAN}]{{1,4}}")


def principal_axes(rows: NDArray[np.float32]) -> NDArray[np.float32]:
    """The main directions of centred rows. An eigenvector's sign is arbitrary, so it is fixed for all machines."""
    axes = np.linalg.eigh(np.cov(rows, rowvar=False))[1][:, ::-1][:, :DIMENSIONS]
    signs = np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])])
    return np.pad(axes * signs, ((0, 0), (0, DIMENSIONS - axes.shape[1]))).astype(np.float32)


def derive_table(model: Path, target: Path) -> None:
    """Keep the Chinese and English pieces, in folded form, and reduce their rows to 128 numbers."""
    from safetensors import SafetensorError, safe_open

    try:
        vocabulary = json.loads((model / "tokenizer.json").read_text(encoding="utf-8"))["model"]["vocab"]
        with safe_open(model / "model.safetensors", framework="numpy") as weights:
            key = next(key for key in weights.keys() if key.endswith("word_embeddings.weight"))  # noqa: SIM118
            embeddings = weights.get_tensor(key)
        scored = [(piece, float(score)) for piece, score in vocabulary]
    except (OSError, ValueError, KeyError, StopIteration, SafetensorError) as error:
        remedy = "It needs the model.safetensors and tokenizer.json of a model with a Unigram vocabulary."
        raise SetupError("model_damaged", f"{model} does not hold a usable model ({error!r}).", remedy) from error
    rows: dict[str, int] = {}
    for row, (piece, _) in enumerate(scored):
        folded = fold(piece)
        if _USEFUL_PIECE.fullmatch(folded) and (folded == piece or folded not in rows):
            rows[folded] = row
    # Two lists, so that a question in one language loads only its own.
    chinese = [piece for piece in rows if has_han(piece)]
    latin = [piece for piece in rows if not has_han(piece)]
    rows = {piece: rows[piece] for piece in chinese + latin}
    kept = embeddings[list(rows.values())].astype(np.float32)
    kept -= kept.mean(axis=0)
    np.save(target / "vectors.npy", (kept @ principal_axes(kept)).astype(np.float16))
    np.save(target / "scores.npy", np.array([scored[row][1] for row in rows.values()], np.float32))
    for name, pieces in (("chinese.txt", chinese), ("latin.txt", latin)):
        (target / name).write_text("\n".join(pieces), encoding="utf-8")
