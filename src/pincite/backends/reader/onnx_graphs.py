"""Write a stage of the reader as an ONNX graph with 8-bit weights, without torch."""

from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from pincite.backends.reader.base_model import Weights
from pincite.backends.reader.shape import HEADS, WIDTH

_RUNTIME = "com.microsoft"
_LARGEST = 63  # 7 bits: processors without VNNI add up pairs of 8-bit products in 16 bits, which would overflow


def stage_graph(layers: range, weights: Weights) -> bytes:
    nodes: list[Any] = []
    constants: list[Any] = []

    def constant(name: str, values: Any) -> str:
        constants.append(numpy_helper.from_array(np.ascontiguousarray(values), name))
        return name

    def node(operator: str, *inputs: str, **attributes: Any) -> str:
        domain = "" if operator in ("Add", "LayerNormalization") else _RUNTIME
        nodes.append(helper.make_node(operator, inputs, [f"{len(nodes)}"], domain=domain, **attributes))
        return f"{len(nodes) - 1}"

    def linear(name: str, values: str) -> str:
        matrix = weights[f"{name}.weight"].T
        scale = np.abs(matrix).max(0).clip(1e-9) / _LARGEST
        rounded = constant(name, np.round(matrix / scale).astype(np.int8))
        bias = constant(f"{name}.bias", weights[f"{name}.bias"])
        return node("DynamicQuantizeMatMul", values, rounded, constant(f"{name}.scale", scale), "", bias)

    def added(name: str, values: str, before: str) -> str:
        norm = [constant(f"{name}_norm.{part}", weights[f"{name}_norm.{part}"]) for part in ("weight", "bias")]
        return node("LayerNormalization", node("Add", linear(name, values), before), *norm, epsilon=1e-5)

    states = "states"
    for layer in layers:
        three = [f"{layer}.{name}" for name in ("query", "key", "value")]
        nodes.append(helper.make_node("Split", [linear(f"{layer}.attend", states)], three, axis=2))
        states = added(f"{layer}.mix", node("MultiHeadAttention", *three, num_heads=HEADS), states)
        states = added(f"{layer}.narrow", node("Gelu", linear(f"{layer}.widen", states)), states)
    ends = [helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, "tokens", WIDTH]) for name in ("states", states)]
    graph = helper.make_graph(nodes, "reader", ends[:1], ends[1:], constants)
    versions = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
    return bytes(helper.make_model(graph, opset_imports=versions, ir_version=8).SerializeToString())
