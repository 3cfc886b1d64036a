"""Join a public model and our changes to it, once, into a folder that loads quickly."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file, save_file
from tokenizers import Tokenizer

from pincite.backends.reader import judge, shape
from pincite.backends.reader.base_model import Weights, base_weights, judge_weights, term_vectors, trimmed_tokenizer
from pincite.backends.reader.onnx_graphs import judge_graph, stage_graph
from pincite.model.errors import SetupError


def prepare(source: Path, changes: Path, target: Path) -> None:
    tokenizer, weights = _public(source, shape.BASE, base_weights)
    with safe_open(changes, framework="numpy") as file:
        terms = json.loads(file.metadata()["terms"])
    weights = merged(weights | _read(changes))
    weights["piece_mean"] = weights["pieces"].mean(0)
    weights["terms.keys"] = np.hstack([term_vectors(terms, tokenizer, weights["pieces"]), weights.pop("terms.own")])

    _write_ends(tokenizer, weights, target)
    (target / "terms.json").write_text(json.dumps(terms), encoding="utf-8")
    layers = {name: own.astype(np.float16) for name, own in weights.items() if name[0].isdigit()}
    save_file(layers, target / "layers.safetensors")
    for stage, own in enumerate(shape.STAGES):
        (target / f"stage{stage}.onnx").write_bytes(stage_graph(own, weights))


def prepare_judge(source: Path, changes: Path | None, target: Path, layers: int = judge.LAYERS) -> None:
    """Training takes the lower layers alone, and unchanged."""
    tokenizer, weights = _public(source, judge.BASE, judge_weights)
    weights = merged(weights | _read(changes)) if changes else weights
    _write_ends(tokenizer, weights, target)
    (target / "layers.onnx").write_bytes(judge_graph(range(layers), weights))


def merged(weights: Mapping[str, NDArray[np.float32]]) -> Weights:
    """With each low-rank change added to its matrix."""
    return {
        name: own + weights[f"{name}.up"] @ weights[f"{name}.down"] if f"{name}.up" in weights else own
        for name, own in weights.items()
        if not name.endswith((".up", ".down"))
    }


def _public(source: Path, name: str, weights_of: Callable[[Path, list[int]], Weights]) -> tuple[Tokenizer, Weights]:
    try:
        tokenizer, rows = trimmed_tokenizer(source)
        return tokenizer, weights_of(source, rows)
    except (OSError, ValueError, KeyError, SafetensorError) as error:
        remedy = f"It needs the model.safetensors and tokenizer.json of {name}."
        raise SetupError("model_damaged", f"{source} does not hold the reader's model ({error!r}).", remedy) from error


def _read(changes: Path) -> Weights:
    return {name: own.astype(np.float32) for name, own in load_file(changes).items()}


def _write_ends(tokenizer: Tokenizer, weights: Weights, target: Path) -> None:
    """What comes before the layers, and after them."""
    tokenizer.save(str(target / "tokenizer.json"), pretty=False)
    np.save(target / "pieces.npy", weights["pieces"].astype(np.float16))
    heads = {name: own for name, own in weights.items() if not name[0].isdigit() and name != "pieces"}
    save_file(heads, target / "heads.safetensors")
