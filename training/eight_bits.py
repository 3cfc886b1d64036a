"""A layer with low-rank changes, for training: multiplied in 8 bits both ways, which a CPU does four times as fast."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from pincite.backends.reader.shape import HEADS, WIDTH


class Matrix(NamedTuple):
    """It holds the change as it stood when it was rounded, so it is made anew for each step."""

    bias: Tensor
    up: Tensor
    down: Tensor
    numbers: Tensor
    turned: Tensor
    scales: Tensor


class Layer:
    def __init__(self, layer: int, weights: Mapping[str, Tensor]) -> None:
        self._attend, *self._others = (
            _matrix(*(weights[f"{layer}.{name}.{part}"] for part in ("weight", "bias", "weight.up", "weight.down")))
            for name in ("attend", "mix", "widen", "narrow")
        )
        self._norms = [[weights[f"{layer}.{n}_norm.{part}"] for part in ("weight", "bias")] for n in ("mix", "narrow")]

    def __call__(self, states: Tensor, lengths: Sequence[int]) -> Tensor:
        """`states` holds several texts end to end, so that none is padded."""
        attended = torch.cat([_attended(own) for own in _before(states, self._attend).split(lengths)])
        return _after(attended, states, *self._others, *self._norms)


def _attended(projected: Tensor) -> Tensor:
    query, key, value = projected.unflatten(-1, (3, HEADS, -1)).permute(1, 2, 0, 3)
    shares = (query * query.shape[-1] ** -0.5 @ key.mT).softmax(-1)
    return (shares @ value).transpose(0, 1).flatten(1)


@torch.compile(dynamic=True)
def _before(states: Tensor, attend: Matrix) -> Tensor:
    return _Product.apply(states, *attend)


@torch.compile(dynamic=True)
def _after(
    attended: Tensor, states: Tensor, mix: Matrix, widen: Matrix, narrow: Matrix, *norms: Sequence[Tensor]
) -> Tensor:
    states = functional.layer_norm(_Product.apply(attended, *mix) + states, (WIDTH,), *norms[0])
    wide = functional.gelu(_Product.apply(states, *widen))
    return functional.layer_norm(_Product.apply(wide, *narrow) + states, (WIDTH,), *norms[1])


def _matrix(weight: Tensor, bias: Tensor, up: Tensor, down: Tensor) -> Matrix:
    with torch.no_grad():
        numbers, scales = _rounded(torch.addmm(weight, up, down))
        # Parameters are compiled for their own shapes, and other tensors for any, which is slower.
        fixed = (torch.nn.Parameter(own, False) for own in (numbers, numbers.T.contiguous(), scales.T))
        return Matrix(bias, up, down, *fixed)


def _rounded(rows: Tensor) -> tuple[Tensor, Tensor]:
    """Whole numbers, and the scale of each row."""
    scales = rows.abs().amax(1, keepdim=True).clamp(min=1e-20) / 127
    return (rows * scales.reciprocal()).round().to(torch.int8), scales


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(kept: Any, values: Tensor, *parts: Tensor) -> Tensor:
        matrix, (numbers, scales) = Matrix(*parts), _rounded(values)
        kept.save_for_backward(values, *parts)
        return torch._int_mm(numbers, matrix.turned) * scales * matrix.scales + matrix.bias

    @staticmethod
    def backward(kept: Any, slopes: Tensor) -> tuple[Tensor | None, ...]:
        values, *parts = kept.saved_tensors
        matrix = Matrix(*parts)
        numbers, scales = _rounded(slopes * matrix.scales)
        changes = slopes.T @ (values @ matrix.down.T), (slopes @ matrix.up).T @ values
        return torch._int_mm(numbers, matrix.numbers) * scales, slopes.sum(0), *changes, None, None, None
