"""A finished page as bytes, so that a parse that was interrupted goes on where it stopped."""

from typing import Any

import msgspec
import numpy as np

from pincite.docparser.layout import PageLayout

_VERSION = 1


def encode_layout(layout: PageLayout) -> bytes:
    return msgspec.msgpack.encode((_VERSION, layout), enc_hook=_plain)


def decode_layout(data: bytes) -> PageLayout | None:
    """None for what is damaged or from another release: that page is simply read again."""
    try:
        version, layout = msgspec.msgpack.decode(data, type=tuple[int, PageLayout], dec_hook=_array)
    except (msgspec.MsgspecError, ValueError):
        return None
    return layout if version == _VERSION else None


def _plain(value: Any) -> Any:
    return value.tolist()


def _array(kind: type, rows: Any) -> Any:
    return np.array(rows, np.float32)
