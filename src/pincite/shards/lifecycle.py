"""What stays in memory. Everything here can be read again from disk, so no expiry changes an answer."""

import threading
from collections import Counter, OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import get_args

from pincite.model.answer import Turn
from pincite.model.parse import Parse
from pincite.model.shard import Tier
from pincite.shards.sentence import Sentence
from pincite.shards.shard_file import ShardFile
from pincite.shards.tree import Tree

Clock = Callable[[], float]
Key = tuple[str, str, str]  # tenant, parse, index name

CONTEXT_SECONDS, BUFFER_SECONDS = 30 * 60, 5 * 60
_BUFFER_TURN_CHARACTERS = 330  # three turns then fit in 1K tokens
_MOST_BUFFERED_TURNS = 3000
# Measured on tenders and contracts, with term sets and quantities filled in.
_BYTES_PER_SHARD_TOKEN, _BYTES_PER_SECTION, _BYTES_PER_CHARACTER = 250, 700, 24


@dataclass(eq=False)
class Resident:
    """An open document. Its parse is read only when a question needs more than its index."""

    file: ShardFile
    used: float
    size: int
    parsed: tuple[Parse, Tree] | None = None
    shards: dict[int, tuple[tuple[Sentence, ...], float]] = field(default_factory=dict)


class Lifecycle:
    def __init__(self, cap_bytes: int, clock: Clock) -> None:
        self._cap, self._clock = cap_bytes, clock
        self._lock = threading.RLock()
        self._open: OrderedDict[Key, Resident] = OrderedDict()
        self._buffer: OrderedDict[tuple[str, Turn], tuple[str, float]] = OrderedDict()
        self._counts: Counter[tuple[Tier, str]] = Counter()
        self.size = 0

    def resident(self, key: Key, read: Callable[[], ShardFile]) -> Resident:
        with self._lock:
            if found := self._open.get(key):
                found.used = self._clock()
                self._open.move_to_end(key)
                return found
        file = read()
        with self._lock:
            found = self._open.setdefault(key, Resident(file, self._clock(), 0))
            self._grow(key, found, 0 if found.size else file.size)
            return found

    def parsed(self, key: Key, resident: Resident, read: Callable[[], Parse]) -> tuple[Parse, Tree]:
        if resident.parsed is None:
            parse = read()
            with self._lock:
                if resident.parsed is None:
                    resident.parsed = parse, Tree(parse)
                    size = len(parse.text) * _BYTES_PER_CHARACTER + len(parse.sections) * _BYTES_PER_SECTION
                    self._grow(key, resident, size)
        return resident.parsed

    def shard(self, key: Key, resident: Resident, shard: int) -> tuple[Sentence, ...]:
        with self._lock:
            tier = _home_tier(resident, shard)
            held = resident.shards.get(shard)
            self._counts[tier, "hits" if held else "misses"] += 1
            sentences = held[0] if held else resident.file.recall(shard)
            resident.shards[shard] = sentences, self._clock()
            if not held:
                self._counts["archive", "hits"] += 1
                self._grow(key, resident, _shard_size(resident, shard))
            return sentences

    def tier(self, resident: Resident, shard: int) -> Tier:
        home = _home_tier(resident, shard)
        return home if home == "anchor" or shard in resident.shards else "archive"

    def buffered(self, tenant: str, turn: Turn) -> str:
        """A turn as a prompt shows it. It is found by its content, so that no worker's copy can be stale."""
        with self._lock:
            held = self._buffer.pop((tenant, turn), None)
            self._counts["buffer", "hits" if held else "misses"] += 1
            question = turn.question[: _BUFFER_TURN_CHARACTERS // 3]
            text = held[0] if held else f"Q: {question}\nA: {turn.answer}"[:_BUFFER_TURN_CHARACTERS]
            self._buffer[tenant, turn] = text, self._clock()
            if len(self._buffer) > _MOST_BUFFERED_TURNS:
                self._drop_oldest_turn()
            return text

    def sweep(self) -> None:
        with self._lock:
            now = self._clock()
            while self._buffer and now - next(iter(self._buffer.values()))[1] >= BUFFER_SECONDS:
                self._drop_oldest_turn()
            for key, resident in list(self._open.items()):
                if now - resident.used >= CONTEXT_SECONDS:
                    self._close(key)
                    continue
                for shard, (_, used) in list(resident.shards.items()):
                    if now - used >= CONTEXT_SECONDS and _home_tier(resident, shard) == "context":
                        del resident.shards[shard]
                        self._counts["context", "evictions"] += 1
                        self._grow(key, resident, -_shard_size(resident, shard))

    def forget(self, tenant: str, parse_id: str) -> None:
        with self._lock:
            for key in [key for key in self._open if key[:2] == (tenant, parse_id)]:
                self._close(key)
            self._buffer.clear()

    def stats(self) -> dict[str, dict[str, int]]:
        with self._lock:
            held = Counter(_home_tier(r, shard) for r in self._open.values() for shard in r.shards)
            held["archive"] = sum(len(r.file.shard_tokens) - len(r.shards) for r in self._open.values())
            held["buffer"] = len(self._buffer)
            return {
                tier: {name: self._counts[tier, name] for name in ("hits", "misses", "evictions")}
                | {"resident": held[tier]}
                for tier in get_args(Tier)
            }

    def _grow(self, key: Key, resident: Resident, size: int) -> None:
        if self._open.get(key) is not resident:
            return
        resident.size += size
        self.size += size
        # The newest document stays even if it alone is over the cap: a question is reading it.
        while len(self._open) > 1 and self.size > self._cap:
            self._close(next(iter(self._open)))

    def _close(self, key: Key) -> None:
        resident = self._open.pop(key)
        self.size -= resident.size
        self._counts.update((_home_tier(resident, shard), "evictions") for shard in resident.shards)

    def _drop_oldest_turn(self) -> None:
        self._buffer.popitem(last=False)
        self._counts["buffer", "evictions"] += 1


def _home_tier(resident: Resident, shard: int) -> Tier:
    return "anchor" if resident.file.shard_anchors[shard] else "context"


def _shard_size(resident: Resident, shard: int) -> int:
    return int(resident.file.shard_tokens[shard]) * _BYTES_PER_SHARD_TOKEN
