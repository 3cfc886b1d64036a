"""Fit what each type of clause reads like, and which types a question asks for. Held-out documents are left out."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from pincite.backends import fitted
from pincite.language.everyday import meanings
from pincite.language.folding import fold, has_han
from pincite.language.terms import terms
from pincite.language.topics import topics_of
from pincite.router.query.clause_types import BIAS, SELDOM, asking_signals, words_of
from pincite.router.retrieval.typical import shape_of, type_logits
from pincite.shards.document import OpenDocument
from pincite.shards.keywords import term_keys
from training.corpus import TAUGHT, Corpus, Example, topic_wordings
from training.fit_retrieval import gold_passages

_LEAST_DOCUMENTS, _LEAST_QUESTIONS = 3, 2  # that hold a term
_TERMS_OF_A_CLAUSE, _TERMS_OF_A_QUESTION = 200, 300
_CLAUSE_PENALTY, _QUESTION_PENALTY = 1.0, 0.003
_OF_THE_TYPE, _OF_ANY = 5, 0.1  # weights: of a passage of the type, and of a question that is no topic's wording


def fit_clause_types(corpus: Corpus) -> None:
    examples = [own for own in corpus.examples() if own.file not in corpus.held_out and own.evidence]
    clauses = _clauses(corpus, [own for own in examples if own.source == "topic"])
    asked = [own for own in examples if own.source != "topic" and not has_han(own.question)]
    functions = {f"is {name}": own for name, own in clauses.items()}
    functions |= _questions(corpus, asked, clauses)
    lines = (f"{json.dumps(name)}: {json.dumps(own, ensure_ascii=False)}" for name, own in functions.items())
    fitted.place_of("clause_types/")[0].write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def _clauses(corpus: Corpus, examples: Sequence[Example]) -> dict[str, dict[str, float]]:
    names, gold = list(topic_wordings()), defaultdict(set)
    topic_of = {wording["question"]: at for at, own in enumerate(topic_wordings().values()) for wording in own}
    said: dict[str, set[str]] = defaultdict(set)
    for own in examples:
        gold[own.file] |= {(passage, topic_of[own.question]) for passage in gold_passages(corpus, own)}
        text = corpus.document(own.file).parse.text
        said[own.file].update(*(terms(fold(text[slice(*span)])) for span in own.evidence[0]))
    counts = Counter(term for own in said.values() for term in own)
    vocabulary = sorted(term for term, count in counts.items() if count >= _LEAST_DOCUMENTS)
    tables = [_table(corpus.document(file), vocabulary) for file in gold]
    truths = [torch.zeros(len(table), len(names)) for table in tables]
    for truth, own in zip(truths, gold.values(), strict=True):
        truth[tuple(torch.tensor(sorted(own)).T)] = 1
    truth, signals = torch.cat(truths), [*shape_of(corpus.document(examples[0].file)), *vocabulary]
    weights = _pruned(torch.cat(tables), truth, 1 + (_OF_THE_TYPE - 1) * truth, _CLAUSE_PENALTY, _TERMS_OF_A_CLAUSE)
    return _named(weights, signals, names)


def _table(document: OpenDocument, vocabulary: Sequence[str]) -> Tensor:
    """Passages × signals."""
    found = document.index.keywords.postings(term_keys(vocabulary))
    places = np.stack([found.passages, np.repeat(np.arange(len(vocabulary)), found.counts)])
    held = torch.sparse_coo_tensor(places, found.weights, (document.index.passage_count, len(vocabulary)))
    return torch.cat([torch.from_numpy(np.stack(list(shape_of(document).values()), 1)).float().to_sparse(), held], 1)


def _questions(
    corpus: Corpus, examples: Sequence[Example], clauses: dict[str, dict[str, float]]
) -> dict[str, dict[str, float]]:
    """A topic's wordings ask for its type. Any other question asks for the types that its evidence reads like."""
    logits = {
        file: np.stack([type_logits(own, corpus.document(file)) for own in clauses.values()], 1) - np.log(_OF_THE_TYPE)
        for file in {own.file for own in examples}
    }
    rows = [(own.question, logits[own.file][sorted(gold_passages(corpus, own))].max(0), _OF_ANY) for own in examples]
    for name, wordings in topic_wordings().items():
        sure = np.array([10.0 if other == name else -10.0 for other in clauses])
        rows += [(own["question"], sure, 1.0) for own in wordings[TAUGHT] if not has_han(own["question"])]
    said = [words_of(folded := fold(question), meanings(folded), topics_of(folded)) for question, *_ in rows]
    counts = Counter(word for own in said for word in (BIAS, *own))
    questions = {word: count for word, count in sorted(counts.items()) if count > SELDOM}
    numbers = {word: at for at, (word, count) in enumerate(counts.most_common()) if count >= _LEAST_QUESTIONS}
    each = (asking_signals(own, questions) for own in said)
    held = {(at, numbers[word]): own[word] for at, own in enumerate(each) for word in own if word in numbers}
    table = torch.sparse_coo_tensor(torch.tensor(list(held)).T, list(held.values()), (len(rows), len(numbers)))
    truth = _shares(torch.from_numpy(np.stack([own for _, own, _ in rows])).float())
    counted = torch.tensor([[count] for *_, count in rows])
    weights = _pruned(table, truth, counted, _QUESTION_PENALTY, _TERMS_OF_A_QUESTION, exclusive=True)
    return {"questions": questions, **_named(weights, list(numbers), [f"asks {name}" for name in clauses])}


def _shares(logits: Tensor) -> Tensor:
    """Of each type, against the others and against none."""
    return functional.pad(logits, (0, 1)).softmax(1)[:, :-1]


def _pruned(
    table: Tensor, truth: Tensor, counted: Tensor, penalty: float, most: int, exclusive: bool = False
) -> Tensor:
    """A logistic regression for each column of `truth`, fitted again on the signals that do most in it."""
    rows, columns = table.coalesce().to_sparse_csr(), table.T.coalesce().to_sparse_csr()
    weights = torch.zeros(table.shape[1], truth.shape[1], requires_grad=True)
    penalties, kept = torch.full((len(weights), 1), penalty), torch.ones_like(weights)
    penalties[0] = 0  # the bias
    # Signals that are often there get shorter steps, or else the search would take many more.
    scale = (penalty + 0.02 * (columns * columns) @ torch.ones(len(table), 1)) ** -0.5

    @torch.no_grad()
    def loss() -> Tensor:
        logits = rows @ (own := weights * scale * kept)
        chances = _shares(logits) if exclusive else logits.sigmoid()
        weights.grad = (columns @ (counted * (chances - truth)) + 2 * penalties * own) * scale * kept
        if exclusive:
            misfit = counted[:, 0] @ (functional.pad(logits, (0, 1)).logsumexp(1) - (truth * logits).sum(1))
        else:
            misfit = functional.binary_cross_entropy_with_logits(logits, truth, counted, reduction="sum")
        return misfit + (penalties * own.square()).sum()

    def fit() -> Tensor:
        torch.optim.LBFGS([weights], max_iter=80, history_size=10, line_search_fn="strong_wolfe").step(loss)
        return (weights * scale * kept).detach()

    effect = fit().abs() * (1 + (columns @ truth).abs()) ** 0.25
    effect[0] = torch.inf
    kept = torch.zeros_like(kept).scatter(0, effect.topk(most, 0).indices, 1.0)
    return fit()


def _named(weights: Tensor, signals: Sequence[str], names: Sequence[str]) -> dict[str, dict[str, float]]:
    return {
        name: {signal: round(weight, 2) for signal, weight in zip(signals, own, strict=True) if weight}
        for name, own in zip(names, weights.T.tolist(), strict=True)
    }
