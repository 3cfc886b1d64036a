"""Rank a collection's documents for a question, by a fitted function of the terms that each holds."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import log

import numpy as np
from numpy.typing import NDArray

from pincite.backends import fitted
from pincite.router.query.descriptions import Clue
from pincite.shards.search_terms import FIELDS, Field

Numbers = NDArray[np.int64]
Holders = Mapping[tuple[Field, str], Numbers]  # the documents that hold a term in a field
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


def fields_for(clue: Clue) -> Sequence[Field]:
    return FIELDS if clue.own else ("often", "anywhere")


def evidence(clues: Sequence[Clue], holders: Holders, total: int) -> Iterator[tuple[Clue, Field, dict[str, float]]]:
    """The signals that a document gains by holding a clue in a field."""
    for clue in clues:
        rarity = log((total + 1) / (len(holders["anywhere", clue.term]) + 0.5))
        for field in fields_for(clue):
            if not (count := len(holders[field, clue.term])):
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


def rank_documents(
    clues: Sequence[Clue], holders: Holders, total: int, among: Numbers | None = None
) -> DocumentRanking:
    """All `total` documents tell how rare a term is, though only those `among` them may be wanted."""
    weighed = [(clue, field, fitted.logit(FUNCTION, own)) for clue, field, own in evidence(clues, holders, total)]
    if not weighed:
        return DocumentRanking([], [])
    lists = [holders[field, clue.term] for clue, field, _ in weighed]
    held = np.concatenate(lists)
    first = int(held.min())
    scores = np.bincount(held - first, np.repeat([weight for *_, weight in weighed], list(map(len, lists))))
    candidates = np.flatnonzero(np.bincount(held - first))[::-1]  # of two alike, the later one comes first
    if among is not None:
        candidates = candidates[np.isin(candidates + first, among)]
    shortlist = candidates[np.argsort(-scores[candidates], kind="stable")[:_SHORTLIST]] + first

    fits = {clue: np.zeros(len(shortlist)) for clue in clues}
    for (clue, field, weight), numbers in zip(weighed, lists, strict=True):
        if field in _DESCRIBING:
            fits[clue] += weight * np.isin(shortlist, numbers)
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
