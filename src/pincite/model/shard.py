"""A shard as users see it."""

from dataclasses import dataclass
from typing import Literal

from pincite.model.document import Box

Tier = Literal["anchor", "context", "buffer", "archive"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Shard:
    shard_id: str
    tier: Tier
    start: int
    end: int
    tokens: int
    text: str
    section_path: tuple[str, ...]
    boxes: tuple[Box, ...]
