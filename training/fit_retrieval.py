"""Fit the functions that rank passages and sentences without a model."""

import random
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from pincite.language.folding import fold
from pincite.router.query.search import build_search
from pincite.router.retrieval.ranking import passage_signals, rank
from pincite.router.route import Evidence, Search
from training import linear
from training.corpus import Corpus, Example

_QUESTIONS, _CONTENDERS = 2000, 300


def search_of(example: Example, learned: Mapping[str, float] | None = None) -> Search:
    return build_search(" ".join(fold(example.question).split()), learned=learned)


def gold_passages(corpus: Corpus, example: Example) -> set[int]:
    index = corpus.document(example.file).index
    return {passage for group in example.evidence for span in group for passage in index.passages_in(*span)}


def is_gold(example: Example, found: Evidence) -> bool:
    sentence = found.sentence
    return any(start < sentence.end and sentence.start < end for group in example.evidence for start, end in group)


def sample(examples: Sequence[Example], count: int) -> list[Example]:
    chosen = random.Random(0).sample(examples, min(count, len(examples)))
    return sorted(chosen, key=lambda example: example.file)


def fit_passages(corpus: Corpus, examples: Sequence[Example], searches: Sequence[Search], function: str) -> None:
    groups, names = [], []
    for example, search in zip(examples, searches, strict=True):
        signals, _, (size,) = passage_signals(search, [corpus.document(example.file)])
        names = names or list(signals)
        right = np.isin(np.arange(size), list(gold_passages(corpus, example)))
        groups.append((np.stack([signals.get(name, np.zeros(size)) for name in names], 1).astype(np.float32), right))
    weights = linear.fit_choice([_contenders(*group) for group in groups], names)
    print(function, weights, {depth: round(linear.recall(groups, weights, depth), 3) for depth in (1, 8, 16, 24, 32)})
    linear.store(function, weights)


def _contenders(signals: NDArray[np.float32], right: NDArray[np.bool_]) -> linear.Group:
    """Passages that are weak on every signal teach little, and are most of the work."""
    kept = right.copy()
    kept[np.argsort(-(signals / (signals.std(0) + 1e-6)).sum(1))[:_CONTENDERS]] = True
    return signals[kept], right[kept]


def fit_sentences(corpus: Corpus, examples: Sequence[Example]) -> None:
    rows = []
    for example in examples:
        hits = rank(search_of(example), [corpus.document(example.file)]).best(count=24)
        found = [evidence for hit in hits for evidence in hit.evidence]
        rows.append(([evidence.signals for evidence in found], np.array([is_gold(example, e) for e in found])))
    names = list(rows[0][0][0])
    groups = [(linear.table(signals, names), right) for signals, right in rows]
    weights = linear.fit_choice(groups, names)
    print("sentences", weights, {depth: round(linear.recall(groups, weights, depth), 3) for depth in (1, 3)})
    linear.store("sentences", weights)


def fit_retrieval(corpus: Corpus) -> None:
    examples = sample([example for example in corpus.examples() if example.evidence], _QUESTIONS)
    fit_passages(corpus, examples, [search_of(example) for example in examples], "passages")
    fit_sentences(corpus, examples)
