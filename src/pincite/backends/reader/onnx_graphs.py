"""Write a model's layers as an ONNX graph with 8-bit weights, without torch."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from pincite.backends.reader import judge, shape
from pincite.backends.reader.base_model import Weights

_RUNTIME, _OF_THE_RUNTIME = "com.microsoft", ("DynamicQuantizeMatMul", "MultiHeadAttention", "Gelu")
_LARGEST = 63  # 7 bits: processors without VNNI add up pairs of 8-bit products in 16 bits, which would overflow


def stage_graph(layers: range, weights: Weights) -> bytes:
    graph, states = _Graph(weights, 1e-5), "states"
    for layer in layers:
        attended = graph.node("MultiHeadAttention", *graph.projections(layer, states), num_heads=shape.HEADS)
        states = graph.rest_of_layer(layer, attended, states)
    return graph.written(states, shape.WIDTH, {})


def judge_graph(layers: range, weights: Weights) -> bytes:
    """DeBERTa adds two terms to attention: each query against the key's distance, and each key against the query's."""
    graph, states = _JudgeGraph(weights, judge.EPSILON), "states"
    for layer in layers:
        query, key, value = graph.projections(layer, states)
        by_distance = graph.node("Add", graph.by_distance(layer, query, "key"), graph.by_distance(layer, key, "query"))
        attended = graph.node(
            "MultiHeadAttention", query, key, value, "", "", by_distance, num_heads=judge.HEADS, scale=judge.SCALE
        )
        if layer + 1 == judge.LAYERS:  # only the first token is used from here on
            attended, states = graph.first_token(attended), graph.first_token(states)
        states = graph.rest_of_layer(layer, attended, states)
    square = ["tokens", "tokens"]
    return graph.written(states, judge.WIDTH, {"distances": ["distances"], "key_at": square, "query_at": square})


class _Graph:
    def __init__(self, weights: Weights, epsilon: float) -> None:
        self._weights, self._epsilon = weights, epsilon
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        return self._outputs(operator, inputs, 1, attributes)[0]

    def projections(self, layer: int, states: str) -> list[str]:
        """The queries, keys and values."""
        return self._outputs("Split", [self._linear(f"{layer}.attend", states)], 3, {"axis": 2})

    def rest_of_layer(self, layer: int, attended: str, before: str) -> str:
        states = self._added(f"{layer}.mix", attended, before)
        return self._added(f"{layer}.narrow", self.node("Gelu", self._linear(f"{layer}.widen", states)), states)

    def written(self, last: str, width: int, indexes: Mapping[str, Sequence[str]]) -> bytes:
        first = helper.make_tensor_value_info("states", TensorProto.FLOAT, [1, "tokens", width])
        result = helper.make_tensor_value_info(last, TensorProto.FLOAT, [1, "kept", width])
        others = [helper.make_tensor_value_info(name, TensorProto.INT64, size) for name, size in indexes.items()]
        graph = helper.make_graph(self._nodes, "reader", [first, *others], [result], self._constants)
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
        return bytes(helper.make_model(graph, opset_imports=versions, ir_version=8).SerializeToString())

    def _outputs(self, operator: str, inputs: Sequence[str], count: int, attributes: dict[str, Any]) -> list[str]:
        names = [f"{len(self._nodes)}.{at}" for at in range(count)]
        domain = _RUNTIME if operator in _OF_THE_RUNTIME else ""
        self._nodes.append(helper.make_node(operator, inputs, names, domain=domain, **attributes))
        return names

    def _constant(self, values: Any) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.ascontiguousarray(values), name))
        return name

    def _product(self, name: str, values: str, bias: str = "") -> str:
        matrix = self._weights[f"{name}.weight"].T
        scale = np.abs(matrix).max(0).clip(1e-9) / _LARGEST
        rounded = self._constant(np.round(matrix / scale).astype(np.int8))
        return self.node("DynamicQuantizeMatMul", values, rounded, self._constant(scale), "", bias)

    def _linear(self, name: str, values: str) -> str:
        return self._product(name, values, self._constant(self._weights[f"{name}.bias"]))

    def _added(self, name: str, values: str, before: str) -> str:
        norm = [self._constant(self._weights[f"{name}_norm.{part}"]) for part in ("weight", "bias")]
        summed = self.node("Add", self._linear(name, values), before)
        return self.node("LayerNormalization", summed, *norm, epsilon=self._epsilon)


class _JudgeGraph(_Graph):
    def first_token(self, states: str) -> str:
        return self.node("Gather", states, self._constant(np.zeros(1, np.int64)), axis=1)

    def by_distance(self, layer: int, projected: str, other: str) -> str:
        """Heads × tokens × tokens. Each token is held against every distance, and those that occur are picked."""
        table = self._weights[f"{layer}.{other}_distances"].reshape(-1, judge.HEADS, judge.WIDTH // judge.HEADS)
        rows = self.node("Gather", self._constant(table.astype(np.float16)), "distances")
        rows = self.node("Transpose", self.node("Cast", rows, to=TensorProto.FLOAT), perm=[1, 2, 0])
        heads = self.node("Reshape", projected, self._constant(np.array([1, -1, *table.shape[1:]], np.int64)))
        products = self.node("MatMul", self.node("Transpose", heads, perm=[0, 2, 1, 3]), rows)
        flat = self.node("Reshape", products, self._constant(np.array([1, judge.HEADS, -1], np.int64)))
        return self.node("Gather", flat, f"{other}_at", axis=2)

    def _linear(self, name: str, values: str) -> str:
        """A few tokens have huge activations. Rounded by one range for all, the others' would vanish."""
        sizes = self.node("ReduceMax", self.node("Abs", values), axes=[2])
        product = self.node("Mul", self._product(name, self.node("Div", values, sizes)), sizes)
        return self.node("Add", product, self._constant(self._weights[f"{name}.bias"]))
