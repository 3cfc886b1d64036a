"""Turn the labelled questions into tokens, and the targets of training."""

from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import torch
from rapidfuzz import fuzz, process
from tokenizers import Tokenizer

from pincite.backends.reader import shape
from pincite.backends.reader.base_model import trimmed_tokenizer
from pincite.context.passages import shown
from pincite.language.folding import plain
from pincite.language.terms import is_character, is_pair, terms
from pincite.model.document import Span
from pincite.router.retrieval.ranking import rank
from pincite.shards.document import OpenDocument
from pincite.shards.keywords import term_keys
from training import restatements
from training.contrasts import contrasts
from training.corpus import Corpus, Example
from training.fit_retrieval import gold_passages, search_of

_LEAST_DOCUMENTS, _LEAST_ANSWERS = 3, 4
_SAME_WORDS, _SIMILAR_WORDS = 92, 70  # of 100


class _Tokenised:
    def __init__(self, document: OpenDocument, tokenizer: Tokenizer) -> None:
        self.document = document
        self.shown = [shown(document, passage) for passage in range(document.index.passage_count)]
        self.bodies = [own.body for own in self.shown]
        self.settings = [own.ids for own in tokenizer.encode_batch([own.setting for own in self.shown])]
        self.encoded = tokenizer.encode_batch(self.bodies)

    def tokens(self, passage: int, span: Span) -> Span | None:
        start, offsets = self.shown[passage].start, self.encoded[passage].offsets[: shape.MOST_BODY_TOKENS]
        inside = [at for at, (a, b) in enumerate(offsets) if start + a < span[1] and span[0] < start + b]
        return (inside[0], inside[-1] + 1) if inside else None

    def positive(self, passage: int, example: Example) -> dict[str, Any]:
        sentences = self.document.passage_sentences(passage)
        gold = [span for group in example.evidence for span in group]
        cited = [(s.start, s.end) for s in sentences if any(a < s.end and s.start < b for a, b in gold)]
        return {
            "passage": passage,
            "cited": [found for span in cited if (found := self.tokens(passage, span))],
            "values": [found for span in example.values if (found := self.tokens(passage, span))],
        }

    def repeats(self, example: Example, gold: set[int]) -> set[int]:
        """Tenders repeat themselves more often than the labels say. A likely repeat is taught as neither."""
        text, found = self.document.parse.text, set(gold)
        value = "".join(plain(text[slice(*example.values[0])]).split()) if example.values else None
        for span in example.evidence[0][:3] if example.evidence else ():
            words = plain(text[slice(*span)])
            for body, score, passage in process.extract(words, self.bodies, scorer=fuzz.ratio, score_cutoff=50):
                alike = fuzz.partial_ratio(words, body) if len(body) < 300 else score
                has_value = value is not None and value in "".join(body.split())
                if (has_value and alike >= _SIMILAR_WORDS) or (value is None and alike >= _SAME_WORDS):
                    found.add(passage)
        return found


def pack(corpus: Corpus, source: Path) -> dict[str, Any]:
    """Without the documents that are held out."""
    tokenizer, examples = trimmed_tokenizer(source)[0], corpus.examples()
    files = sorted({example.file for example in examples} - corpus.held_out)
    examples = [example for example in examples if example.file in files]
    documents = {file: _Tokenised(corpus.document(file), tokenizer) for file in files}
    vocabulary = _vocabulary(corpus, examples)
    drawn = [*restatements.subjects(examples), *restatements.repeats(corpus, examples)]
    return {
        "examples": [
            _packed(corpus, e, documents[e.file], tokenizer) | {"document": files.index(e.file)}
            for e in [*examples, *drawn]
        ],
        "passages": [[(a, b.ids) for a, b in zip(d.settings, d.encoded, strict=True)] for d in documents.values()],
        "postings": [_postings(document.document, vocabulary) for document in documents.values()],
        "terms": vocabulary,
        "contrasts": [
            [tokenizer.encode(plain(words)).ids for words in (example.question, *pair)]
            for example in examples
            for pair in contrasts(corpus, example)
        ],
    }


def _packed(corpus: Corpus, example: Example, tokenised: _Tokenised, tokenizer: Tokenizer) -> dict[str, Any]:
    document, question = tokenised.document, plain(example.question)
    scores = rank(search_of(example), [document]).scores[document]
    sought = example.evidence[:-1] if example.source == restatements.REPEAT else example.evidence
    groups = [dict.fromkeys(p for span in group for p in document.index.passages_in(*span)) for group in sought]
    return {
        "question": [tokenizer.encode(wording).ids for wording in (question, question.lower().rstrip("?"))],
        "source": example.source,
        "form": shape.FORMS.index(example.form) if example.form else -1,
        "operation": shape.OPERATIONS.index(example.operation) if example.operation else -1,
        "yes": example.yes,
        # A question that wants prose is taught to mark no value; of the others, only those with a labelled one.
        "marks_value": bool(example.values) or (example.form == "text" and example.source != "practice"),
        "groups": [[tokenised.positive(passage, example) for passage in group] for group in groups if group],
        "gold": sorted(gold_passages(corpus, example)),
        "repeats": sorted(tokenised.repeats(example, gold_passages(corpus, example))),
        "scores": scores.astype(np.float32),
    }


def _vocabulary(corpus: Corpus, examples: list[Example]) -> list[str]:
    """The terms that the model may add to a search: those in the answers of several documents."""
    spans = {(example.file, span) for example in examples for group in example.evidence[:1] for span in group}
    answers, holders = Counter[str](), set[tuple[str, str]]()
    for file, span in spans:
        own = {term for sentence in corpus.document(file).sentences(*span) for term in terms(sentence.folded)}
        answers.update(own)
        holders.update((term, file) for term in own)
    documents = Counter(term for term, _ in holders)
    return sorted(
        term
        for term, count in answers.items()
        if count >= _LEAST_ANSWERS and documents[term] >= _LEAST_DOCUMENTS
        if not (is_pair(term) or is_character(term) or term[0].isdigit())
    )


def _postings(document: OpenDocument, vocabulary: list[str]) -> tuple[torch.Tensor, ...]:
    """Terms, the passages that hold them, and what a weight of 1 on the term adds to the passage."""
    found, size = document.index.keywords.postings(term_keys(vocabulary)), document.index.passage_count
    rarity = np.log1p((size - found.counts + 0.5) / (found.counts + 0.5))
    rows = np.repeat(np.arange(len(vocabulary)), found.counts)
    columns = rows, found.passages.astype(np.int64), (found.weights * rarity[rows]).astype(np.float32)
    return tuple(map(torch.from_numpy, columns))
