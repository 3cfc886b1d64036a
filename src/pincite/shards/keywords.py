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

from pincite.language.terms import split_scripts, terms

_SATURATION, _LENGTH_NORMALISATION = 1.2, 0.6  # BM25's k1 and b
_CONTEXT_WEIGHT = 0.6


def term_keys(words: Iterable[str]) -> NDArray[np.uint64]:
    return np.array([crc32(data) << 32 | adler32(data) for data in map(str.encode, words)], np.uint64)


def build_postings(texts: Sequence[str], contexts: Sequence[str]) -> dict[str, NDArray[Any]]:
    size = max(1, len(texts))
    words, word_of, passages = _occurrences(texts)
    own = np.bincount(passages, minlength=len(texts))
    numbers: dict[str, int] = defaultdict(count(len(words)).__next__)
    numbered = cache(lambda text: np.array([numbers[term] for term in set(terms(text))], np.int64))
    inherited = [numbered(text) for text in contexts]
    keys, term_of = np.unique(term_keys([*words, *numbers]), return_inverse=True)
    heirs = np.repeat(np.arange(len(texts)), np.array([len(field) for field in inherited], np.int64))
    in_body, counts = np.unique(term_of[word_of] * size + passages, return_counts=True)
    in_context = term_of[np.concatenate([*inherited, word_of[:0]])] * size + heirs
    pairs, pair_of = np.unique(np.concatenate([in_body, in_context]), return_inverse=True)

    # Very short passages are mostly form fields and headings: a floor keeps one word in them from winning.
    relative = np.maximum(own / max(1.0, own.sum() / size), 0.4)
    body_weights = 1 / (1 - _LENGTH_NORMALISATION + _LENGTH_NORMALISATION * relative)
    weights = np.concatenate([counts * body_weights[in_body % size], np.full(len(in_context), _CONTEXT_WEIGHT)])
    frequencies = np.bincount(pair_of, weights, len(pairs))
    return {
        "term_keys": keys,
        "term_starts": np.searchsorted(pairs // size, np.arange(len(keys) + 1)).astype(np.int32),
        "posting_passages": (pairs % size).astype(np.int32),
        "posting_weights": (frequencies * (_SATURATION + 1) / (frequencies + _SATURATION)).astype(np.float16),
    }


def _occurrences(texts: Sequence[str]) -> tuple[list[str], NDArray[np.int64], NDArray[np.int64]]:
    """The distinct `terms` of the texts, and for each use of one, its number and its text's."""
    scripts = [split_scripts(text) for text in texts]
    numbers: dict[str, int] = defaultdict(count().__next__)
    word_of = np.array([numbers[term] for _, others in scripts for term in others], np.int64)
    owners = np.repeat(np.arange(len(texts)), np.array([len(others) for _, others in scripts], np.int64))

    # Chinese has two terms a character, so they are counted as numbers: a pair is two code points side by side.
    chinese = ["\0".join(runs) + "\0" for runs, _ in scripts]
    codes = np.frombuffer("".join(chinese).encode("utf-32-le"), np.uint32).astype(np.int64)
    text_of = np.repeat(np.arange(len(texts)), np.array([len(text) for text in chinese], np.int64))
    singles = np.flatnonzero(codes)
    pairs = singles[codes[singles + 1] != 0]
    found, found_of = np.unique(np.append(codes[singles], codes[pairs] | codes[pairs + 1] << 32), return_inverse=True)
    words = [*numbers, *found.astype("<i8").view("<U2").tolist()]
    return (
        words,
        np.append(word_of, found_of + len(numbers)),
        np.concatenate([owners, text_of[singles], text_of[pairs]]),
    )


@dataclass(frozen=True, slots=True)
class Postings:
    """Where a query's terms occur in one document."""

    counts: NDArray[np.int64]  # passages that hold each term
    passages: NDArray[np.int32]
    weights: NDArray[np.float32]

    def scores(self, term_weights: NDArray[np.float64], passage_count: int) -> NDArray[np.float64]:
        weighted = self.weights * np.repeat(term_weights, self.counts)
        return np.bincount(self.passages, weighted, passage_count).astype(np.float64)

    def weakest(self, terms: Sequence[int], passage_count: int) -> NDArray[np.float32]:
        """In each passage, the least weight of these terms, and so 0 unless it holds them all."""
        weights = np.zeros((len(terms), passage_count), np.float32)
        for row, term in zip(weights, terms, strict=True):
            own = slice(start := self.counts[:term].sum(), start + self.counts[term])
            row[self.passages[own]] = self.weights[own]
        return np.asarray(weights.min(0))


class KeywordIndex:
    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._keys, self._starts = arrays["term_keys"], arrays["term_starts"]
        self._passages, self._weights = arrays["posting_passages"], arrays["posting_weights"]

    def terms(self) -> tuple[NDArray[np.uint64], NDArray[np.int32]]:
        """Every term's key, and how many passages hold it."""
        return self._keys, np.diff(self._starts)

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
