"""How ids, names, times and structured values are kept in rows."""

import re
import secrets
from datetime import UTC, datetime
from typing import TypeVar

import msgspec

from pincite.model.errors import InputError

T = TypeVar("T")

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def new_id(kind: str) -> str:
    return f"{kind}_{secrets.token_hex(12)}"


def is_id(kind: str, text: str) -> bool:
    return re.fullmatch(kind + "_[0-9a-f]{24}", text) is not None


def storable(text: str) -> str:
    """Postgres takes no NUL, and UTF-8 none of the surrogates that stand for a file name's undecodable bytes."""
    return _UNSTORABLE.sub("\ufffd", text)


def checked_tenant(name: str) -> str:
    """A tenant's name is also its folder's, on file systems that ignore case too."""
    if not re.fullmatch("[a-z0-9][a-z0-9_-]{0,62}", name):
        remedy = "Use up to 63 lower-case letters, digits, hyphens and underscores."
        raise InputError("bad_tenant", f"{name!r} cannot name a tenant.", remedy)
    return name


def checked_collection(name: str) -> str:
    """A collection's name is also a segment of its URL."""
    if not re.fullmatch(r"(?!\.\.?\Z)(?!\s)[^/\x00-\x1f\x7f-\x9f\ud800-\udfff]{1,100}(?<!\s)", name):
        remedy = "Use 1 to 100 characters, with no slash, and no space at either end."
        raise InputError("bad_name", f"{storable(name[:100])!r} cannot name a collection.", remedy)
    return name


def dump(value: object) -> str:
    return msgspec.json.encode(value).decode()


def load(text: str, kind: type[T]) -> T:
    return msgspec.json.decode(text, type=kind)


def moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(round(seconds, 3), UTC)
