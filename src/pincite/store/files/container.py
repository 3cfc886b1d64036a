"""The layout of parse and shard files: a versioned JSON head, then raw arrays that are read in place.

"PINCITE" NUL | head length, 8 bytes little-endian | head | arrays, each at a multiple of 64 bytes | CRC-32

The head says whether the checksum, of all that comes before it, is there: release 0.1.0 wrote none.
"""

import math
import mmap
import sys
import zlib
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
_MOST_MAPS = 400
_maps: WeakSet[mmap.mmap] = WeakSet()


class _Head(msgspec.Struct, omit_defaults=True):
    kind: str
    version: int
    arrays: dict[str, tuple[str, tuple[int, ...], int]]  # dtype, shape, offset
    data: msgspec.Raw
    checksummed: bool = False


class DamagedFileError(UnavailableError):
    """A stored file is not what was written."""


@dataclass(frozen=True, slots=True)
class Container:
    version: int
    arrays: dict[str, NDArray[Any]]
    raw: msgspec.Raw
    checksummed: bool

    def data(self, kind: type[T]) -> T:
        return msgspec.json.decode(self.raw, type=kind)


def pack(kind: str, version: int, data: object, arrays: Mapping[str, NDArray[Any]], *, checksum: bool = True) -> bytes:
    index, parts, offset = {}, [], 0
    for name, array in arrays.items():
        index[name] = (array.dtype.str, array.shape, offset)
        parts += [array.tobytes(), bytes(-array.nbytes % _ALIGNMENT)]
        offset += array.nbytes + len(parts[-1])
    head = msgspec.json.encode(_Head(kind, version, index, msgspec.Raw(msgspec.json.encode(data)), checksum))
    head += b" " * (-(_PREFIX + len(head)) % _ALIGNMENT)
    content = b"".join([_MAGIC, len(head).to_bytes(8, "little"), head, *parts])
    return content + _checksum(content) if checksum else content


def unpack(buffer: bytes | mmap.mmap, kind: str, name: str) -> Container:
    try:
        body = _PREFIX + int.from_bytes(buffer[len(_MAGIC) : _PREFIX], "little")
        head = msgspec.json.decode(buffer[_PREFIX:body], type=_Head)
        if buffer[: len(_MAGIC)] != _MAGIC or head.kind != kind:
            raise ValueError(f"not a {kind} file")
        if head.checksummed and _checksum(memoryview(buffer)[:-4]) != buffer[-4:]:
            raise ValueError("its checksum is wrong")
        arrays = {
            array: np.frombuffer(buffer, dtype, math.prod(shape), body + offset).reshape(shape)
            for array, (dtype, shape, offset) in head.arrays.items()
        }
    except (ValueError, TypeError, OverflowError, msgspec.MsgspecError) as error:
        raise damaged(name, error) from error
    return Container(head.version, arrays, head.data, head.checksummed)


def damaged(name: str, cause: Exception) -> DamagedFileError:
    remedy = "Restore it from a backup, or run `pincite reparse`."
    return DamagedFileError("damaged_store", f"The stored file {name} is damaged ({cause}).", remedy)


def open_mapped(path: Path, kind: str) -> Container:
    buffer: bytes | mmap.mmap
    with path.open("rb") as file:
        if len(_maps) < _most_maps() and path.stat().st_size:
            _maps.add(buffer := mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        else:
            buffer = file.read()
    return unpack(buffer, kind, str(path))


def _most_maps() -> int:
    """Further files are read into memory. A map holds a file descriptor, of which macOS allows a process 256."""
    if sys.platform == "win32":  # where a mapped file can be neither replaced nor deleted
        return 0
    import resource

    allowed = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return _MOST_MAPS if allowed == resource.RLIM_INFINITY else min(_MOST_MAPS, allowed // 4)


def _checksum(content: bytes | memoryview) -> bytes:
    return zlib.crc32(content).to_bytes(4, "little")
