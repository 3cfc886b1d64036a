"""Fingerprints without a neural network: the rarity-weighted mean of a text's rows in an embedding table."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, chain, count, pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pincite.backends.static_table import DIMENSIONS
from pincite.language.folding import HAN, expand

_RUN = re.compile(f"[a-z]{{1,40}}|[{HAN}]{{1,200}}")
_UNKNOWN_SCORE = -30.0


class StaticEmbedder:
    def __init__(self, name: str, table: Path) -> None:
        self.name = name
        self._vectors = np.load(table / "vectors.npy", mmap_mode="r").view(np.ndarray)
        self._scores = np.load(table / "scores.npy").data
        self._chinese, self._latin = ((table / name).read_bytes() for name in ("chinese.txt", "latin.txt"))
        self._split = lru_cache(maxsize=30_000)(self._likeliest_pieces)

    @cached_property
    def _chinese_rows(self) -> dict[str, int]:
        return dict(zip(self._chinese.decode().split(), count()))

    @cached_property
    def _latin_rows(self) -> dict[str, int]:
        pieces = self._latin.decode().split()
        return dict(zip(pieces, count(len(self._scores) - len(pieces))))

    def knows(self, word: str) -> bool:
        return len(self._split(word)) == 1

    def fit(self, texts: Sequence[str]) -> NDArray[np.float32]:
        pieces, counts = np.unique([row for text in texts for row in set(self._pieces(text))], return_counts=True)
        # The last column is the weight of a piece that the document does not hold.
        rarity = np.log1p(len(texts) / np.append(counts, 1))
        return np.array([np.append(pieces, len(self._scores)), rarity], np.float32)

    def embed(self, texts: Sequence[str], fitted: NDArray[np.float32]) -> NDArray[np.float32]:
        found = [self._pieces(text) for text in texts]
        rows = np.fromiter(chain.from_iterable(found), np.int32)
        used, row_of = np.unique(rows, return_inverse=True)
        places = np.searchsorted(fitted[0], used.astype(np.float32))
        weights = np.where(fitted[0][places] == used, fitted[1][places], fitted[1][-1])[row_of]
        table = self._vectors[used].astype(np.float32)
        vectors = np.zeros((len(texts), DIMENSIONS), np.float32)
        for vector, (start, end) in zip(vectors, pairwise(accumulate(map(len, found), initial=0)), strict=True):
            vector[:] = weights[start:end] @ table[row_of[start:end]]
        vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
        return vectors

    def _pieces(self, folded: str) -> list[int]:
        return list(chain.from_iterable(map(self._split, _RUN.findall(expand(folded)))))

    def _likeliest_pieces(self, run: str) -> tuple[int, ...]:
        """Unigram segmentation. The tokenizer libraries need 0.6 to 1.3 s to load this vocabulary, on every start."""
        text, longest, rows = ("▁" + run, 16, self._latin_rows) if run.isascii() else (run, 4, self._chinese_rows)
        scores = self._scores
        best: list[tuple[float, int, int]] = [(0.0, 0, -1)]  # score, start and row of the last piece
        for end in range(1, len(text) + 1):
            choice = (best[-1][0] + _UNKNOWN_SCORE, end - 1, -1)
            for start in range(max(0, end - longest), end):
                row = rows.get(text[start:end])
                if row is not None and (score := best[start][0] + scores[row]) > choice[0]:
                    choice = (score, start, row)
            best.append(choice)
        pieces, end = [], len(text)
        while end:
            _, end, row = best[end]
            if row >= 0:
                pieces.append(row)
        return tuple(reversed(pieces))
