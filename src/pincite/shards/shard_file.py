"""The `.shard` file: a parse's sentences, passages, shards, keyword index and fingerprints. It is a cache."""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pincite.shards.keywords import KeywordIndex
from pincite.shards.sentence import Sentence
from pincite.shards.vectors import VectorIndex
from pincite.store.files import container

# Part of the file's name. Raise it with any change to splitting, grouping, terms or this layout.
VERSION = 4
_UNTICKED_OPTION = re.compile("☐[^☑☐\t\n]*")


class ShardFile:
    """Reads the file in place: only the pages that questions touch need to stay in memory."""

    def __init__(self, path: Path) -> None:
        self._arrays = arrays = container.open_mapped(path, "shard").arrays
        self.size = sum(array.nbytes for array in arrays.values())
        self.keywords = KeywordIndex(arrays)
        self.fitted: NDArray[np.float32] | None = arrays.get("fitted")
        self.sentence_table: NDArray[np.int32] = arrays["sentences"]  # start, end, section, row, unticked, passage
        self.passage_sentences: NDArray[np.int32] = arrays["passage_sentences"]
        self._passage_spans: NDArray[np.int32] = arrays["passage_spans"]
        self.passage_clauses: NDArray[np.int32] = arrays["passage_clauses"]
        self.passage_headings: NDArray[np.bool_] = arrays["passage_headings"]
        self.shard_passages: NDArray[np.int32] = arrays["shard_passages"]
        self.shard_tokens: NDArray[np.int32] = arrays["shard_tokens"]
        self.shard_anchors: NDArray[np.bool_] = arrays["shard_anchors"]
        self.passage_count = len(self._passage_spans)

    # Lists for what a question looks up hundreds of times: a numpy search also hands the GIL to another thread.
    @cached_property
    def _shard_starts(self) -> list[int]:
        return list(self.shard_passages.tolist())

    @cached_property
    def _edges(self) -> tuple[list[int], list[int]]:
        return self._passage_spans[:, 0].tolist(), self._passage_spans[:, 1].tolist()

    def shard_of(self, passage: int) -> int:
        return bisect_right(self._shard_starts, passage) - 1

    def shard_span(self, shard: int) -> tuple[int, int]:
        return self._edges[0][self._shard_starts[shard]], self._edges[1][self._shard_starts[shard + 1] - 1]

    def passage_span(self, passage: int) -> tuple[int, int]:
        return self._edges[0][passage], self._edges[1][passage]

    def passage_length(self, passage: int) -> int:
        return self._edges[1][passage] - self._edges[0][passage]

    @property
    def passage_lengths(self) -> NDArray[np.int32]:
        return self._passage_spans[:, 1] - self._passage_spans[:, 0]

    def passages_in(self, start: int, end: int) -> range:
        return range(bisect_right(self._edges[1], start), bisect_left(self._edges[0], end))

    def pages_of(self, passage: int) -> tuple[int, ...]:
        first, last = self._arrays["passage_pages"][passage].tolist()
        return tuple(range(first, last + 1)) if first else ()

    def recall(self, shard: int) -> tuple[Sentence, ...]:
        first, after = self.passage_sentences[self.shard_passages[shard : shard + 2]].tolist()
        offsets = self._arrays["archive_starts"][first : after + 1].tolist()
        sentences = []
        for order, (start, end, section, row, unticked, passage) in enumerate(
            self.sentence_table[first:after].tolist()
        ):
            folded = self._arrays["archive"][offsets[order] : offsets[order + 1]].tobytes().decode()
            if "☑" in folded:
                folded = _UNTICKED_OPTION.sub(lambda option: " " * len(option[0]), folded)
            sentences.append(Sentence(first + order, start, end, section, row, bool(unticked), passage, folded))
        return tuple(sentences)

    def spellings(self) -> list[str]:
        return self._arrays["spellings"].tobytes().decode().split()

    @cached_property
    def vectors(self) -> VectorIndex:
        return VectorIndex(self._arrays["fingerprints"])
