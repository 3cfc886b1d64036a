"""Join the public model and our changes to it, once, into a folder that loads quickly."""

import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file, save_file

from pincite.backends.reader.base_model import base_weights, term_vectors, trimmed_tokenizer
from pincite.backends.reader.onnx_graphs import stage_graph
from pincite.backends.reader.shape import BASE, STAGES
from pincite.model.errors import SetupError


def prepare(source: Path, changes: Path, target: Path) -> None:
    try:
        tokenizer, rows = trimmed_tokenizer(source)
        weights = base_weights(source, rows)
    except (OSError, ValueError, KeyError, SafetensorError) as error:
        remedy = f"It needs the model.safetensors and tokenizer.json of {BASE}."
        raise SetupError("model_damaged", f"{source} does not hold the reader's model ({error!r}).", remedy) from error
    with safe_open(changes, framework="numpy") as file:
        terms = json.loads(file.metadata()["terms"])
    weights = merged(weights | {name: own.astype(np.float32) for name, own in load_file(changes).items()})
    pieces = weights.pop("pieces")
    weights["piece_mean"] = pieces.mean(0)
    weights["terms.keys"] = np.hstack([term_vectors(terms, tokenizer, pieces), weights.pop("terms.own")])

    tokenizer.save(str(target / "tokenizer.json"), pretty=False)
    (target / "terms.json").write_text(json.dumps(terms), encoding="utf-8")
    np.save(target / "pieces.npy", pieces.astype(np.float16))
    save_file({name: own for name, own in weights.items() if not name[0].isdigit()}, target / "heads.safetensors")
    layers = {name: own.astype(np.float16) for name, own in weights.items() if name[0].isdigit()}
    save_file(layers, target / "layers.safetensors")
    for stage, own in enumerate(STAGES):
        (target / f"stage{stage}.onnx").write_bytes(stage_graph(own, weights))


def merged(weights: Mapping[str, NDArray[np.float32]]) -> dict[str, NDArray[np.float32]]:
    """With each low-rank change added to its matrix."""
    return {
        name: own + weights[f"{name}.up"] @ weights[f"{name}.down"] if f"{name}.up" in weights else own
        for name, own in weights.items()
        if not name.endswith((".up", ".down"))
    }
