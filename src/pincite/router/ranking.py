"""Rank passages: keywords and fingerprints together, then structure, then a closer look at the best."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pincite.router.query import Hit, Search, Target
from pincite.router.scoring import SentenceScorer
from pincite.shards.document import OpenDocument
from pincite.shards.keywords import term_keys

Scores = NDArray[np.float64]

_KEYWORD_SHARE = 0.7
ANCHOR_BOOST = 0.3
_NEIGHBOUR_PULL = 0.3
_HEADING_ALONE = 0.6  # a heading says where the answer is, and is rarely the answer
_CANDIDATES, _OPENING_PASSAGES = 60, 12
_MOST_SCANNED_FOR_HEADINGS = 8


@dataclass(frozen=True)
class Ranking:
    """The score of every passage for one search, from which any place's best can be drawn."""

    scores: dict[OpenDocument, Scores]
    scorer: SentenceScorer

    def best(
        self, within: Sequence[Target] = (), preferred: Sequence[Target] = (), count: int = _CANDIDATES
    ) -> list[Hit]:
        candidates: list[tuple[float, int, int, OpenDocument]] = []
        for order, (document, scores) in enumerate(self.scores.items()):
            scores = scores + ANCHOR_BOOST * _mask(document, preferred, len(scores))
            passages = np.flatnonzero(_mask(document, within, len(scores))) if within else np.arange(len(scores))
            top = passages[np.argsort(-scores[passages], kind="stable")[:count]]
            candidates += [
                (-score, order, p, document) for score, p in zip(scores[top].tolist(), top.tolist(), strict=True)
            ]
        chosen = heapq.nsmallest(count, candidates, key=lambda entry: entry[:3])
        # Inside a place, its own best passage sets the scale.
        scale = max(-chosen[0][0], 0.3) if within and chosen else 1.0
        hits = [self.scorer.hit(document, passage, -score / scale, within) for score, _, passage, document in chosen]
        return sorted(hits, key=lambda hit: -hit.score)


def rank(search: Search, documents: Sequence[OpenDocument]) -> Ranking:
    keys = term_keys(search.weights)
    postings, cosines, sizes, structure = [], [], [], []
    for document in documents:
        index = document.index
        postings.append(index.keywords.postings(keys))
        sizes.append(index.passage_count)
        structure.append((index.passage_clauses.copy(), index.passage_headings.copy()))
        if document.embedder and index.fitted is not None:
            cosines.append(index.vectors.cosines(document.embedder.embed([_described(search)], index.fitted)[0]))
    counts = np.sum([found.counts for found in postings], axis=0)
    rarity = np.log1p((sum(sizes) - counts + 0.5) / (counts + 0.5))
    held = {term: float(value) for term, value, count in zip(search.weights, rarity, counts, strict=True) if count}
    # A synonym is worth as much as the word itself where the documents lack that word.
    promoted = {
        other for term, others in search.stand_ins.items() if term not in held and len(term) > 1 for other in others
    }
    promoted -= search.own.keys()
    weights = rarity * [weight * (1.6 if term in promoted else 1) for term, weight in search.weights.items()]
    fused = _standardised(np.concatenate([found.scores(weights, n) for found, n in zip(postings, sizes, strict=True)]))
    if cosines:
        fused = _KEYWORD_SHARE * fused + (1 - _KEYWORD_SHARE) * _standardised(np.concatenate(cosines))
    if len(fused):
        fused = (fused - fused.min()) / max(float(np.ptp(fused)), 1e-9)

    scores = {}
    for document, own, (clauses, headings) in zip(
        documents, np.split(fused, np.cumsum(sizes)[:-1]), structure, strict=True
    ):
        own = _pulled_to_neighbours(own, clauses) * np.where(headings, _HEADING_ALONE, 1.0)
        if len(documents) <= _MOST_SCANNED_FOR_HEADINGS:
            own += ANCHOR_BOOST * _mask(document, _under_topic_headings(search, document), len(own))
        if any(topic.opening for topic in search.topics):
            own[:_OPENING_PASSAGES] += 2 * ANCHOR_BOOST
        scores[document] = own
    return Ranking(scores, SentenceScorer(search, held))


def _described(search: Search) -> str:
    return " ".join([search.text, *(topic.words for topic in search.topics if topic.is_clause)])


def _standardised(scores: Scores) -> Scores:
    return (scores - scores.mean()) / max(float(scores.std()), 1e-9) if len(scores) else scores


def _pulled_to_neighbours(scores: Scores, clauses: NDArray[np.int32]) -> Scores:
    same = clauses[1:] == clauses[:-1]
    better = scores.copy()
    better[1:] = np.maximum(better[1:], scores[:-1] * same)
    better[:-1] = np.maximum(better[:-1], scores[1:] * same)
    return scores + _NEIGHBOUR_PULL * (better - scores)


def _under_topic_headings(search: Search, document: OpenDocument) -> list[Target]:
    topics = [topic for topic in search.topics if topic.heading]
    if not topics:
        return []
    tree = document.tree
    return [
        Target(
            document,
            tree.sections[section].start,
            min(tree.sections[section].subtree_end, tree.sections[section].end + 6000),
            section,
        )
        for section, title in tree.titles.items()
        if any(topic.heads(title) for topic in topics)
    ]


def _mask(document: OpenDocument, targets: Sequence[Target], size: int) -> NDArray[np.bool_]:
    mask = np.zeros(size, bool)
    for target in targets:
        if target.document is document:
            passages = document.index.passages_in(target.start, target.end)
            mask[passages.start : passages.stop] = True
    return mask
