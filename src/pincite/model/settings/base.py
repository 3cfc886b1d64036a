"""How one setting is declared."""

from dataclasses import field
from typing import TypeVar

T = TypeVar("T")


def setting(default: T, meaning: str) -> T:
    """A field that `PINCITE_<NAME>` or the settings file may set. `meaning` is its line in the manual."""
    return field(default_factory=lambda: default, metadata={"meaning": meaning})
