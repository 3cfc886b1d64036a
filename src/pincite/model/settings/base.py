"""How one setting is declared."""

from dataclasses import dataclass, field
from typing import TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True, kw_only_default=True)
def group(cls: type[T]) -> type[T]:
    """Declares fields for `Settings` to inherit. A group is never made alone, so no methods are generated for it."""
    return dataclass(cls, init=False, repr=False, eq=False, frozen=True, kw_only=True)


def setting(default: T, meaning: str) -> T:
    """A field that `PINCITE_<NAME>` or the settings file may set. `meaning` is its line in the manual."""
    return field(default_factory=lambda: default, metadata={"meaning": meaning})
