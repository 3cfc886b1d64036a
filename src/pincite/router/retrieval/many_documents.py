"""Rank many documents without reading the long lists of those that hold a common term.

A sample of the documents tells how common each term is. The lists that weigh most for their length are read, and
they choose candidates. The other terms are then looked for in the candidates alone, so every term still counts.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from pincite.router.query.descriptions import Clue
from pincite.router.retrieval.documents import (
    Counts,
    DocumentRanking,
    Holders,
    Key,
    Numbers,
    best_of,
    counted,
    keys_of,
    rank_documents,
    weights_of,
)

LookUp = Callable[[Sequence[Key], Numbers | None], Holders]  # among these documents, or among all

_FEW = 2000  # up to so many documents, reading every list whole is as quick
_SAMPLED, _CANDIDATES = 64, 128
_MOST_LISTED = 20_000  # holders in all the lists that are read, beside those of the rarest terms


def rank_many(clues: Sequence[Clue], look_up: LookUp, numbers: Numbers, stored: int, among: Numbers) -> DocumentRanking:
    """`numbers` tell how rare a term is, and those `among` them are wanted. The lists are those of all `stored`."""
    keys, total = keys_of(clues), len(numbers)
    if not keys or not len(among):
        return DocumentRanking([], [])
    if stored <= _FEW or total <= _SAMPLED + _CANDIDATES:
        holders = look_up(keys, None if stored <= _FEW else numbers)
        return rank_documents(clues, holders, counted(holders), total, among)
    sample = np.random.default_rng(0).choice(numbers, _SAMPLED, replace=False)
    counts = {key: count * total // _SAMPLED for key, count in counted(look_up(keys, sample)).items()}
    rarest = [key for key in keys if not counts[key]]
    worthiest = _worthiest(weights_of(clues, counts, total), counts, _MOST_LISTED * total / stored)
    whole = look_up([*rarest, *worthiest], None)
    counts |= counted(whole)
    candidates = best_of(np.sort(among), whole, weights_of(clues, counts, total), _CANDIDATES)
    rest = look_up([key for key in keys if key not in whole], candidates)
    return rank_documents(clues, {**whole, **rest}, counts, total, candidates)


def _worthiest(weights: Mapping[Key, float], counts: Counts, room: float) -> Iterator[Key]:
    for key in sorted(weights, key=lambda key: -abs(weights[key]) / counts[key]):
        yield key
        if (room := room - counts[key]) <= 0:
            return
