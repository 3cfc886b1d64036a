"""Rank all passages, by a fitted function of keywords, fingerprints and structure."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pincite.backends import fitted
from pincite.language.terms import is_character, is_pair
from pincite.language.terms import terms as terms_of
from pincite.router.retrieval.sentences import SentenceScorer
from pincite.router.retrieval.typical import OF_A_TYPE, Scores, type_signals
from pincite.router.route import Hit, Search, Target
from pincite.shards.document import OpenDocument
from pincite.shards.keywords import term_keys

CLOSELY_READ, _MOST_SHOWN = 32, 1000
LEAST_CHARACTERS = 8000  # of the passages in an answer
_OPENING_PASSAGES = 12


@dataclass(frozen=True)
class Ranking:
    """The logit of every passage for one search, from which any place's best can be drawn."""

    scores: dict[OpenDocument, Scores]
    scorer: SentenceScorer

    def best(self, within: Sequence[Target] = (), count: int | None = None, least_read: int = 0) -> list[Hit]:
        """Without a `count`, enough passages to show; only the first of those have their sentences scored."""
        rest = self._top(within, count or _MOST_SHOWN)
        # A clause that is known by its signs may rank low on its words.
        read = list(islice(rest, count or max(least_read, CLOSELY_READ * (2 if self.scorer.search.topics else 1))))
        hits = [self.scorer.hit(document, passage, score - read[0][0], within) for score, document, passage in read]
        hits.sort(key=lambda hit: -hit.score)
        characters = sum(document.index.passage_length(passage) for _, document, passage in read)
        for _, document, passage in rest:
            if characters > 1.2 * LEAST_CHARACTERS:  # some of them are white space
                break
            hits.append(Hit(document, passage, hits[-1].score))
            characters += document.index.passage_length(passage)
        return hits

    def hit(self, document: OpenDocument, passage: int) -> Hit:
        """A passage that something else has found, as this search scores it."""
        scores = self.scores[document]
        best = max(own.max(initial=scores[passage]) for own in self.scores.values())
        return self.scorer.hit(document, passage, float(scores[passage] - best))

    def _top(self, within: Sequence[Target], count: int) -> Iterator[tuple[float, OpenDocument, int]]:
        documents = list(self.scores)
        starts = np.cumsum([0, *map(len, self.scores.values())])
        scores = np.concatenate(list(self.scores.values()))
        allowed = np.arange(len(scores))
        if within:
            allowed = allowed[np.concatenate([_mask(d, within, len(own)) for d, own in self.scores.items()])]
        top = allowed[np.argsort(-scores[allowed], kind="stable")[:count]]
        owners = np.searchsorted(starts, top, "right") - 1
        columns = scores[top].tolist(), owners.tolist(), (top - starts[owners]).tolist()
        return ((score, documents[owner], passage) for score, owner, passage in zip(*columns, strict=True))


def rank(search: Search, documents: Sequence[OpenDocument]) -> Ranking:
    signals, rarity, sizes = passage_signals(search, documents)
    scores = np.zeros(sum(sizes))
    for name, weight in fitted.weights("passages_with_model" if search.learned else "passages").items():
        scores += weight * signals.get(name, 0.0)

    def by_document(values: Scores) -> dict[OpenDocument, Scores]:
        return dict(zip(documents, np.split(values, np.cumsum(sizes)[:-1]), strict=True))

    typical = {name: by_document(signals[name]) for name in OF_A_TYPE if name in signals}
    return Ranking(by_document(scores), SentenceScorer(search, rarity, typical))


def passage_signals(
    search: Search, documents: Sequence[OpenDocument]
) -> tuple[dict[str, Scores], dict[str, float], list[int]]:
    """Each signal for all the documents' passages in a row, the rarity of each term held, and the passage counts."""
    usual = {term for topic in search.topics for term in terms_of(topic.words) if not is_character(term)}
    meant = {term for meaning in search.meanings for wording in meaning.wordings for term in wording}
    terms = list(dict.fromkeys([*search.own, *search.related, *search.learned, *sorted(usual | meant)]))
    keys = term_keys(terms)
    postings, cosines, sizes, structure = [], [], [], []
    for document in documents:
        index = document.index
        postings.append(index.keywords.postings(keys))
        sizes.append(index.passage_count)
        structure.append((index.passage_clauses.copy(), index.passage_headings.copy(), index.passage_lengths))
        if document.embedder and index.fitted is not None:
            cosines.append(index.vectors.cosines(document.embedder.embed([search.text], index.fitted)[0]))
    counts = np.sum([found.counts for found in postings], axis=0)
    rarity = _rarity(counts, sum(sizes))

    def bm25(weights: Sequence[float]) -> Scores:
        return np.concatenate([found.scores(rarity * weights, n) for found, n in zip(postings, sizes, strict=True)])

    own = set(search.own)
    is_word = [term in own and not is_character(term) and not is_pair(term) for term in terms]
    words, related = bm25(is_word), bm25([term in search.related for term in terms])
    scale = max(float((words + related).max(initial=0)), 1e-9)
    clauses, headings, lengths = (np.concatenate(column) for column in zip(*structure, strict=True))
    signals = {
        "words": words / scale,
        "words_strength": np.sqrt(words),
        "characters": _scaled(bm25([term in own and is_character(term) for term in terms])),
        "pairs": np.sqrt(bm25([term in own and is_pair(term) for term in terms])),
        "related": related / scale,
        "neighbours": _better_neighbour(words / scale, clauses),
        "heading": headings.astype(float),
        "length": np.log1p(lengths),
        "opening": np.concatenate([np.arange(size) < _OPENING_PASSAGES for size in sizes]).astype(float),
    }
    signals["topic_words"] = _scaled(bm25([term in usual for term in terms])) if usual else np.zeros(sum(sizes))
    signals["topic_opening"] = signals["opening"] * any(topic.opening for topic in search.topics)
    if cosines and sum(sizes):
        cosine = np.concatenate(cosines)
        signals["cosine"] = (cosine - cosine.mean()) / max(float(cosine.std()), 1e-9)
    if search.learned:
        signals["learned"] = bm25([search.learned.get(term, 0.0) for term in terms])
        signals["learned_share"] = _scaled(signals["learned"])
        signals |= type_signals(search.types, documents)
    held = {term: float(value) for term, value, count in zip(terms, rarity, counts, strict=True) if count}
    numbers = {term: at for at, term in enumerate(terms)}

    def holding(wording: frozenset[str]) -> Scores:
        own = [numbers[term] for term in wording]
        return np.concatenate([found.weakest(own, n) for found, n in zip(postings, sizes, strict=True)], dtype=float)

    signals |= _meaning_signals(search, holding, held, sum(sizes))
    return signals, held, sizes


def _meaning_signals(
    search: Search, holding: Callable[[frozenset[str]], Scores], held: Mapping[str, float], size: int
) -> dict[str, Scores]:
    """A meaning is weighed by the rarity of all its wordings together, of each, and of the rarest that is there."""
    signals = {name: np.zeros(size) for name in ("meant", "meant_unknown", "meant_often", "meant_rarest")}
    for meaning in search.meanings:
        if not (weights := [holding(wording) for wording in meaning.wordings if held.keys() >= wording]):
            continue
        best = np.max(weights, 0)
        rarity = _rarity(np.count_nonzero(best), size)
        signals["meant"] += rarity * best
        each = np.array(weights) * _rarity(np.count_nonzero(weights, axis=1), size)[:, None]
        signals["meant_rarest"] += each.max(0)
        signals["meant_often"] += np.sqrt(each.sum(0))
        words = [term for term in meaning.asked if not (is_pair(term) or is_character(term))]
        signals["meant_unknown"] += each.max(0) * (not all(term in held for term in words))
    return signals | {"meant_share": _scaled(signals["meant"])}


def _rarity(counts: Any, size: int) -> Scores:
    return np.asarray(np.log1p((size - counts + 0.5) / (counts + 0.5)))


def _scaled(scores: Scores) -> Scores:
    return scores / max(float(scores.max(initial=0)), 1e-9)


def _better_neighbour(scores: Scores, clauses: NDArray[np.int32]) -> Scores:
    """By how much the passage before or after, in the same clause, does better."""
    same = clauses[1:] == clauses[:-1]
    better = scores.copy()
    better[1:] = np.maximum(better[1:], scores[:-1] * same)
    better[:-1] = np.maximum(better[:-1], scores[1:] * same)
    return better - scores


def _mask(document: OpenDocument, targets: Sequence[Target], size: int) -> NDArray[np.bool_]:
    mask = np.zeros(size, bool)
    for target in targets:
        if target.document is document:
            passages = document.index.passages_in(target.start, target.end)
            mask[passages.start : passages.stop] = True
    return mask
