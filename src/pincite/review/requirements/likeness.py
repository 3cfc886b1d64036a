"""How like each piece of a bid is to a requirement, and whether it is more like another."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from math import fsum, log

import numpy as np
from numpy.typing import NDArray

from pincite.language.folding import HAN
from pincite.language.terms import word_terms

_CHARACTER = re.compile(f"[{HAN}]")


class Likeness:
    """Cosines, by words and by Chinese characters, of which a rewording keeps more. All texts are folded."""

    def __init__(self, requirements: Sequence[str], pieces: Sequence[str]) -> None:
        held = list(map(_grains, pieces))
        self._counts = Counter(grain for grains in (*held, *map(_grains, requirements)) for grain in grains)
        self._texts, postings = len(pieces) + len(requirements), defaultdict[str, list[int]](list)
        for at, grains in enumerate(held):
            for grain in grains:
                postings[grain].append(at)
        self._postings = {grain: np.array(own) for grain, own in postings.items()}
        self._lengths, self.greatest = np.array(list(map(self._length, held))), np.zeros(len(pieces))
        for requirement in requirements:
            self.greatest = np.maximum(self.greatest, self.to(requirement))

    def to(self, requirement: str) -> NDArray[np.float64]:
        grains, shared = _grains(requirement), np.zeros(len(self._lengths))
        for grain in sorted(grains & self._postings.keys()):
            shared[self._postings[grain]] += self._weight(grain)
        return np.asarray(shared / self._lengths / self._length(grains))

    def _weight(self, grain: str) -> float:
        return log((self._texts + 2) / (self._counts[grain] + 1))

    def _length(self, grains: frozenset[str]) -> float:
        return float(fsum(map(self._weight, grains)) ** 0.5) or 1.0


def _grains(folded: str) -> frozenset[str]:
    return word_terms(folded).union(_CHARACTER.findall(folded))
