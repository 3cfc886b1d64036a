"""Rank a collection's documents for a question, by a fitted function of the terms that each holds."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import log

import numpy as np
from numpy.typing import NDArray

from pincite.backends import fitted
from pincite.router.query.descriptions import Clue
from pincite.shards.search_terms import FIELDS, Field

Numbers = NDArray[np.int64]
Key = tuple[Field, str]  # a term in a field
Holders = Mapping[Key, Numbers]  # the documents that hold it
Counts = Mapping[Key, int]  # and how many they are
Fits = dict[Clue, NDArray[np.float64]]  # how far each clue describes each document

FUNCTION = "collections/documents"
_DESCRIBING: tuple[Field, ...] = ("name", "opening")
_SHORTLIST = 200
MOST_READ = 12  # so many documents have their passages ranked
# As logits: how well a description must fit to be one, and how much worse than the best a document may fit it.
LEAST_FIT, MARGIN = 3.0, 1.5


@dataclass(frozen=True, slots=True)
class Ranked:
    number: int
    fit: float  # how well the question describes it, as a logit
    described: bool


@dataclass(frozen=True, slots=True)
class DocumentRanking:
    documents: list[Ranked]  # best first, and only those that hold some term
    descriptions: list[frozenset[str]]  # the terms of each description that the question gives


def keys_of(clues: Sequence[Clue]) -> list[Key]:
    return [(field, clue.term) for field in FIELDS for clue in clues if field in _fields_for(clue)]


def counted(holders: Holders) -> dict[Key, int]:
    return {key: len(numbers) for key, numbers in holders.items()}


def _fields_for(clue: Clue) -> Sequence[Field]:
    return FIELDS if clue.own else ("often", "anywhere")


def evidence(clues: Sequence[Clue], counts: Counts, total: int) -> Iterator[tuple[Clue, Field, dict[str, float]]]:
    """The signals that a document gains by holding a clue in a field."""
    for clue in clues:
        rarity = log((total + 1) / (counts["anywhere", clue.term] + 0.5))
        for field in _fields_for(clue):
            if not (count := counts[field, clue.term]):
                continue
            narrowing = log((total + 1) / (count + 0.5))
            kind = clue.kind if clue.own else "synonym"
            signals = {f"{field} {kind}": narrowing}
            if field in _DESCRIBING:
                signals[f"{field} {kind}"] = 1.0 if kind == "year" else rarity
                signals[f"{field} named"] = float(clue.named and kind == "word")
                signals[f"{field} named and rare"] = signals[f"{field} named"] * narrowing
                signals[f"{field} {kind} beside a noun"] = clue.beside_noun * (1.0 if kind == "year" else narrowing)
            yield clue, field, signals


def weights_of(clues: Sequence[Clue], counts: Counts, total: int) -> dict[Key, float]:
    return {(field, clue.term): fitted.logit(FUNCTION, own) for clue, field, own in evidence(clues, counts, total)}


def best_of(numbers: Numbers, holders: Holders, weights: Mapping[Key, float], count: int) -> Numbers:
    """Those of these documents whose terms weigh most. They come in order, and of two alike the later one wins."""
    keys = [key for key in weights if key in holders]
    held = np.concatenate([numbers, *(holders[key] for key in keys)])
    gains = np.repeat([0.0, *(weights[key] for key in keys)], [len(numbers), *(len(holders[key]) for key in keys)])
    scores = np.bincount(held - held.min(), gains)[numbers - held.min()]
    return numbers[np.argsort(scores, kind="stable")[::-1][:count]]


def rank_documents(
    clues: Sequence[Clue], holders: Holders, counts: Counts, total: int, among: Numbers
) -> DocumentRanking:
    """All `total` documents tell how rare a term is, though only those `among` them may be wanted."""
    weights = weights_of(clues, counts, total)
    held = np.concatenate([among[:0], *holders.values()])
    if not len(candidates := np.sort(among[np.isin(among, held)])):
        return DocumentRanking([], [])
    shortlist = best_of(candidates, holders, weights, _SHORTLIST)
    fits = {clue: np.zeros(len(shortlist)) for clue in clues}
    for clue, field in product(clues, _DESCRIBING):
        if (key := (field, clue.term)) in weights:
            fits[clue] += weights[key] * np.isin(shortlist, holders[key])
    whole = _fit(fits)
    described, descriptions = _described(fits)
    ranked = [Ranked(*own) for own in zip(shortlist.tolist(), whole.tolist(), described.tolist(), strict=True)]
    return DocumentRanking(ranked, descriptions)


def _fit(fits: Fits) -> NDArray[np.float64]:
    """A year chooses among the documents that the other words describe. It cannot outweigh a party's name."""
    years = sum(own for clue, own in fits.items() if clue.kind == "year")
    words = np.sum(list(fits.values()), axis=0) - years
    return np.asarray(words + years * (words > words.max(initial=0) - LEAST_FIT))


def _described(fits: Fits) -> tuple[NDArray[np.bool_], list[frozenset[str]]]:
    """The best fit and its near equals; then, since a question may name several, the same for the words left over."""
    described, descriptions = np.zeros(len(next(iter(fits.values()))), bool), []
    while fits and (fit := _fit(fits)).max(initial=0) >= LEAST_FIT:
        described |= fit > fit.max() - MARGIN
        used = frozenset(clue.term for clue, own in fits.items() if own[fit.argmax()])
        descriptions.append(used)
        # A year that is left over is one that the question asks about.
        fits = {clue: own for clue, own in fits.items() if clue.term not in used and clue.kind != "year"}
    return described, descriptions
