"""The reader's layers on torch, for a GPU."""

from collections.abc import Callable, Mapping
from typing import Any

import torch
from torch.nn import functional

from pincite.backends.reader.shape import HEADS, WIDTH


def run_layers(
    layers: range, states: Any, mask: Any, weights: Mapping[str, Any], linear: Callable[[str, Any], Any]
) -> Any:
    """`states` is texts × tokens × width, `mask` is false on padding, and `linear` applies the matrix of a name."""

    def added(name: str, values: Any, before: Any) -> Any:
        total = linear(name, values) + before
        return functional.layer_norm(total, (WIDTH,), weights[f"{name}_norm.weight"], weights[f"{name}_norm.bias"])

    for layer in layers:
        query, key, value = linear(f"{layer}.attend", states).unflatten(-1, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        attended = functional.scaled_dot_product_attention(query, key, value, mask[:, None, None])
        states = added(f"{layer}.mix", torch.transpose(attended, 1, 2).flatten(2), states)
        states = added(f"{layer}.narrow", functional.gelu(linear(f"{layer}.widen", states)), states)
    return states
