"""The layout of parse and shard files: a versioned JSON head, then raw arrays that are read in place.

"PINCITE" NUL | head length, 8 bytes little-endian | head | arrays, each at a multiple of 64 bytes
"""

import math
import mmap
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakSet

import msgspec
import numpy as np
from numpy.typing import NDArray

from pincite.model.errors import UnavailableError

T = TypeVar("T")
_MAGIC = b"PINCITE\0"
_PREFIX = len(_MAGIC) + 8
_ALIGNMENT = 64
# A map holds a file descriptor, and many systems allow a process 1,024. Further files are read into memory.
_MOST_MAPS = 400
_maps: WeakSet[mmap.mmap] = WeakSet()


class _Head(msgspec.Struct):
    kind: str
    version: int
    arrays: dict[str, tuple[str, tuple[int, ...], int]]  # dtype, shape, offset
    data: msgspec.Raw


@dataclass(frozen=True, slots=True)
class Container:
    version: int
    arrays: dict[str, NDArray[Any]]
    raw: msgspec.Raw

    def data(self, kind: type[T]) -> T:
        return msgspec.json.decode(self.raw, type=kind)


def pack(kind: str, version: int, data: object, arrays: Mapping[str, NDArray[Any]]) -> bytes:
    index, parts, offset = {}, [], 0
    for name, array in arrays.items():
        index[name] = (array.dtype.str, array.shape, offset)
        parts += [array.tobytes(), bytes(-array.nbytes % _ALIGNMENT)]
        offset += array.nbytes + len(parts[-1])
    head = msgspec.json.encode(_Head(kind, version, index, msgspec.Raw(msgspec.json.encode(data))))
    head += b" " * (-(_PREFIX + len(head)) % _ALIGNMENT)
    return b"".join([_MAGIC, len(head).to_bytes(8, "little"), head, *parts])


def unpack(buffer: bytes | mmap.mmap, kind: str, name: str) -> Container:
    try:
        body = _PREFIX + int.from_bytes(buffer[len(_MAGIC) : _PREFIX], "little")
        head = msgspec.json.decode(buffer[_PREFIX:body], type=_Head)
        if buffer[: len(_MAGIC)] != _MAGIC or head.kind != kind:
            raise ValueError(f"not a {kind} file")
        arrays = {
            array: np.frombuffer(buffer, dtype, math.prod(shape), body + offset).reshape(shape)
            for array, (dtype, shape, offset) in head.arrays.items()
        }
    except (ValueError, msgspec.MsgspecError) as error:
        remedy = "Restore it from a backup, or run `pincite reparse`."
        raise UnavailableError("damaged_store", f"The stored file {name} is damaged ({error}).", remedy) from error
    return Container(head.version, arrays, head.data)


def open_mapped(path: Path, kind: str) -> Container:
    buffer: bytes | mmap.mmap
    with path.open("rb") as file:
        if len(_maps) < _MOST_MAPS and path.stat().st_size:
            _maps.add(buffer := mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        else:
            buffer = file.read()
    return unpack(buffer, kind, str(path))
