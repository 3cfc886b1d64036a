"""An inverted index as flat arrays, so that a mapped file is searched with nothing to load."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import count
from typing import Any
from zlib import adler32, crc32

import numpy as np
from numpy.typing import NDArray

from pincite.language.terms import terms

_SATURATION, _LENGTH_NORMALISATION = 1.2, 0.6  # BM25's k1 and b
_CONTEXT_WEIGHT = 0.6


def term_keys(words: Iterable[str]) -> NDArray[np.uint64]:
    return np.array([crc32(data) << 32 | adler32(data) for data in map(str.encode, words)], np.uint64)


def build_postings(texts: Sequence[str], contexts: Sequence[str]) -> dict[str, NDArray[Any]]:
    numbers: dict[str, int] = defaultdict(count().__next__)

    def numbered(text: str) -> list[int]:
        return list(map(numbers.__getitem__, terms(text)))

    numbered_context = cache(lambda text: sorted(set(numbered(text))))
    fields = [np.array(numbered(text), np.int32) for text in texts]
    fields += [np.array(numbered_context(text), np.int32) for text in contexts]
    keys, term_of = np.unique(term_keys(numbers), return_inverse=True)
    lengths = np.array([len(field) for field in fields], np.int64)
    size = max(1, len(texts))
    passages = np.repeat(np.tile(np.arange(len(texts)), 2), lengths)
    occurrences = term_of[np.concatenate([*fields, np.zeros(0, np.int32)])] * size + passages
    pairs, pair_of = np.unique(occurrences, return_inverse=True)

    own = lengths[: len(texts)]
    # Very short passages are mostly form fields and headings: a floor keeps one word in them from winning.
    relative = np.maximum(own / max(1.0, own.sum() / size), 0.4)
    body_weights = 1 / (1 - _LENGTH_NORMALISATION + _LENGTH_NORMALISATION * relative)
    weights = np.repeat(np.concatenate([body_weights, np.full(len(texts), _CONTEXT_WEIGHT)]), lengths)
    frequencies = np.bincount(pair_of, weights, len(pairs))
    return {
        "term_keys": keys,
        "term_starts": np.searchsorted(pairs // size, np.arange(len(keys) + 1)).astype(np.int32),
        "posting_passages": (pairs % size).astype(np.int32),
        "posting_weights": (frequencies * (_SATURATION + 1) / (frequencies + _SATURATION)).astype(np.float16),
    }


@dataclass(frozen=True, slots=True)
class Postings:
    """Where a query's terms occur in one document."""

    counts: NDArray[np.int64]  # passages that hold each term
    passages: NDArray[np.int32]
    weights: NDArray[np.float32]

    def scores(self, term_weights: NDArray[np.float64], passage_count: int) -> NDArray[np.float64]:
        weighted = self.weights * np.repeat(term_weights, self.counts)
        return np.bincount(self.passages, weighted, passage_count).astype(np.float64)


class KeywordIndex:
    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._keys, self._starts = arrays["term_keys"], arrays["term_starts"]
        self._passages, self._weights = arrays["posting_passages"], arrays["posting_weights"]

    def counts(self, keys: NDArray[np.uint64]) -> NDArray[np.int64]:
        first, last = self._ranges(keys)
        return last - first

    def postings(self, keys: NDArray[np.uint64]) -> Postings:
        first, last = self._ranges(keys)
        counts = last - first
        picked = np.arange(counts.sum()) + np.repeat(last - np.cumsum(counts), counts)
        return Postings(counts, self._passages[picked], self._weights[picked].astype(np.float32))

    def _ranges(self, keys: NDArray[np.uint64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        first, last = (self._starts[np.searchsorted(self._keys, keys, side)] for side in ("left", "right"))
        return first.astype(np.int64), last.astype(np.int64)
