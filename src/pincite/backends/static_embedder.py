"""Fingerprints without a neural network: the rarity-weighted mean of a text's rows in an embedding table."""

import re
from collections.abc import Iterable, Sequence, Set
from functools import cache, cached_property
from itertools import accumulate, chain, combinations, count, pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pincite.backends.static_table import DIMENSIONS
from pincite.language.folding import HAN, expand

_RUN = re.compile(f"[a-z]{{1,40}}|[{HAN}]{{1,200}}")
_LONGEST_PIECE, _LONGEST_QUESTION = 16, 40
_UNKNOWN = ("<unk>", -20.0)


class StaticEmbedder:
    def __init__(self, name: str, table: Path) -> None:
        self.name = name
        self._vectors = np.load(table / "vectors.npy", mmap_mode="r").view(np.ndarray)
        self._scores = np.load(table / "scores.npy").data
        self._chinese, self._latin = ((table / name).read_bytes() for name in ("chinese.txt", "latin.txt"))
        self._last_split: dict[str, list[int]] = {}

    @cached_property
    def _chinese_rows(self) -> dict[str, int]:
        return dict(zip(self._chinese.decode().split(), count()))

    @cached_property
    def _chinese_pieces(self) -> "_Vocabulary":
        return _Vocabulary(self._chinese_rows, self._scores)

    @cached_property
    def _latin_rows(self) -> dict[str, int]:
        pieces = self._latin.decode().split()
        return dict(zip(pieces, count(len(self._scores) - len(pieces))))

    def knows(self, word: str) -> bool:
        return len(self._split({word})[word]) == 1

    def fit(self, texts: Sequence[str]) -> NDArray[np.float32]:
        pieces, counts = np.unique([row for rows in self._pieces(texts) for row in set(rows)], return_counts=True)
        # The last column is the weight of a piece that the document does not hold.
        rarity = np.log1p(len(texts) / np.append(counts, 1))
        return np.array([np.append(pieces, len(self._scores)), rarity], np.float32)

    def embed(self, texts: Sequence[str], fitted: NDArray[np.float32]) -> NDArray[np.float32]:
        found = self._pieces(texts)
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

    def _pieces(self, folded: Sequence[str]) -> list[list[int]]:
        runs = [_RUN.findall(expand(text)) for text in folded]
        known, wanted = self._last_split, set(chain.from_iterable(runs))
        split = {run: known[run] for run in wanted & known.keys()} | self._split(wanted - known.keys())
        self._last_split = split  # indexing embeds the texts that it has just fitted
        return [[row for run in each for row in split[run]] for each in runs]

    def _split(self, runs: Set[str]) -> dict[str, list[int]]:
        latin, split = {run: "▁" + run for run in runs if run.isascii()}, dict[str, list[int]]()
        if chinese := runs - latin.keys():
            is_short = sum(map(len, chinese)) <= _LONGEST_QUESTION
            pieces = self._usable(self._chinese_rows, chinese) if is_short else self._chinese_pieces
            split |= {run: pieces.rows(run) for run in chinese}
        if latin:
            pieces = self._usable(self._latin_rows, latin.values())
            split |= {run: pieces.rows(word) for run, word in latin.items()}
        return split

    def _usable(self, rows: dict[str, int], words: Iterable[str]) -> "_Vocabulary":
        """Loading all 67,000 Latin pieces takes 0.15 s, on every start. These words can use only their substrings."""
        parts = {word[start:end] for word in words for start, end in _spans(len(word))}
        return _Vocabulary({part: rows[part] for part in rows.keys() & parts}, self._scores)


@cache
def _spans(length: int) -> list[tuple[int, int]]:
    return [(start, end) for start, end in combinations(range(length + 1), 2) if end - start <= _LONGEST_PIECE]


class _Vocabulary:
    def __init__(self, rows: dict[str, int], scores: memoryview) -> None:
        from tokenizers import models  # the package first: another thread may be importing it for the reader

        self._rows = list(rows.values())
        self._model = models.Unigram([*((piece, scores[row]) for piece, row in rows.items()), _UNKNOWN], len(rows))

    def rows(self, text: str) -> list[int]:
        """The table's rows for the likeliest pieces of a text. Unknown characters have none."""
        return [self._rows[token.id] for token in self._model.tokenize(text) if token.id < len(self._rows)]
