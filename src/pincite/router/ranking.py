"""Rank passages: keywords and fingerprints together, then structure, then a closer look at the best."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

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
_CLOSELY_READ, _CLOSELY_READ_FOR_TOPIC, _MOST_SHOWN = 24, 60, 1000
LEAST_CHARACTERS = 8000  # of the passages in an answer
_OPENING_PASSAGES = 12
_MOST_SCANNED_FOR_HEADINGS = 8


@dataclass(frozen=True)
class Ranking:
    """The score of every passage for one search, from which any place's best can be drawn."""

    scores: dict[OpenDocument, Scores]
    scorer: SentenceScorer

    def best(
        self,
        within: Sequence[Target] = (),
        preferred: Sequence[Target] = (),
        count: int | None = None,
        least_read: int = 0,
    ) -> list[Hit]:
        """Without a `count`, enough passages to show; only the first of those get the closer look."""
        # A clause that is known by its pattern may rank low on its words.
        close = count or max(least_read, _CLOSELY_READ_FOR_TOPIC if self.scorer.search.topics else _CLOSELY_READ)
        rest = self._top(within, preferred, count or _MOST_SHOWN)
        read = list(islice(rest, close))
        # Inside a place, its own best passage sets the scale.
        scale = max(read[0][0], 0.3) if within and read else 1.0
        hits = [self.scorer.hit(document, passage, score / scale, within) for score, document, passage in read]
        hits.sort(key=lambda hit: -hit.score)
        characters = sum(document.index.passage_length(passage) for _, document, passage in read)
        for score, document, passage in rest:
            if characters > 1.2 * LEAST_CHARACTERS:  # some of them are white space
                break
            hits.append(Hit(document, passage, min(score, hits[-1].score)))
            characters += document.index.passage_length(passage)
        return hits

    def _top(
        self, within: Sequence[Target], preferred: Sequence[Target], count: int
    ) -> Iterator[tuple[float, OpenDocument, int]]:
        documents = list(self.scores)
        starts = np.cumsum([0, *map(len, self.scores.values())])
        scores = np.concatenate([own + ANCHOR_BOOST * _mask(d, preferred, len(own)) for d, own in self.scores.items()])
        allowed = np.arange(len(scores))
        if within:
            allowed = allowed[np.concatenate([_mask(d, within, len(own)) for d, own in self.scores.items()])]
        top = allowed[np.argsort(-scores[allowed], kind="stable")[:count]]
        owners = np.searchsorted(starts, top, "right") - 1
        columns = scores[top].tolist(), owners.tolist(), (top - starts[owners]).tolist()
        return ((score, documents[owner], passage) for score, owner, passage in zip(*columns, strict=True))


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
