"""The `.shard` file: a parse's sentences, passages, shards, keyword index and fingerprints. It is a cache."""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pincite.backends.embedders import Embedder
from pincite.language.folding import expand
from pincite.model.parse import Parse
from pincite.shards.grouping import group_shards
from pincite.shards.keywords import KeywordIndex, build_postings
from pincite.shards.sentence import Sentence
from pincite.shards.splitting import split_passages
from pincite.shards.tree import Tree
from pincite.shards.vectors import VectorIndex
from pincite.store import container

# Part of the file's name. Raise it with any change to splitting, grouping, terms or this layout.
VERSION = 1
_SPELLED_WORD = re.compile("[a-z]{4,24}")
_UNTICKED_OPTION = re.compile("☐[^☑☐\t\n]*")


def build_shard_file(parse: Parse, embedder: Embedder | None) -> bytes:
    tree = Tree(parse)
    passages = split_passages(tree)
    texts = [passage.text for passage in passages]
    arrays = build_postings(texts, [passage.context for passage in passages])
    if embedder:
        arrays["fitted"] = embedder.fit(texts)
        arrays["fingerprints"] = embedder.embed(texts, arrays["fitted"])
    shards = group_shards(tree, passages, arrays.get("fingerprints"))
    sentences = [(*span, number) for number, passage in enumerate(passages) for span in passage.sentences]
    archive = [
        passage.text[span.start - passage.sentences[0].start : span.end - passage.sentences[0].start].encode()
        for passage in passages
        for span in passage.sentences
    ]
    pages = [parse.geometry.pages(p.sentences[0].start, p.sentences[-1].end) for p in passages]
    spellings = sorted({word for text in texts for word in _SPELLED_WORD.findall(expand(text))})
    arrays |= {
        "sentences": np.array(sentences, np.int32).reshape(-1, 6),
        "archive": np.frombuffer(b"".join(archive), np.uint8),
        "archive_starts": np.cumsum([0, *map(len, archive)], dtype=np.int64),
        "passage_sentences": np.cumsum([0, *(len(passage.sentences) for passage in passages)], dtype=np.int32),
        "passage_spans": np.array([(p.sentences[0].start, p.sentences[-1].end) for p in passages], np.int32).reshape(
            -1, 2
        ),
        "passage_pages": np.array([(on[0], on[-1]) if on else (0, 0) for on in pages], np.int32).reshape(-1, 2),
        "passage_clauses": np.array([passage.clause for passage in passages], np.int32),
        "passage_headings": np.array([p.anchor and tree.is_heading(p.sentences[0].section) for p in passages], bool),
        "shard_passages": np.array([*(shard.first_passage for shard in shards), len(passages)], np.int32),
        "shard_tokens": np.array([shard.tokens for shard in shards], np.int32),
        "shard_anchors": np.array([shard.anchor for shard in shards], bool),
        "spellings": np.frombuffer(" ".join(spellings).encode(), np.uint8),
    }
    return container.pack("shard", VERSION, None, arrays)


class ShardFile:
    """Reads the file in place: only the pages that a question touches come into memory."""

    def __init__(self, path: Path) -> None:
        self._arrays = arrays = container.open_mapped(path, "shard").arrays
        self.size = sum(array.nbytes for array in arrays.values())
        self.keywords = KeywordIndex(arrays)
        self.fitted: NDArray[np.float32] | None = arrays.get("fitted")
        self.sentence_table: NDArray[np.int32] = arrays["sentences"]  # start, end, section, row, unticked, passage
        self.passage_sentences: NDArray[np.int32] = arrays["passage_sentences"]
        self.passage_spans: NDArray[np.int32] = arrays["passage_spans"]
        self.passage_clauses: NDArray[np.int32] = arrays["passage_clauses"]
        self.passage_headings: NDArray[np.bool_] = arrays["passage_headings"]
        self.shard_passages: NDArray[np.int32] = arrays["shard_passages"]
        self.shard_tokens: NDArray[np.int32] = arrays["shard_tokens"]
        self.shard_anchors: NDArray[np.bool_] = arrays["shard_anchors"]
        self.passage_count = len(self.passage_spans)

    # Lists for what a question looks up hundreds of times: a numpy search also hands the GIL to another thread.
    @cached_property
    def _shard_starts(self) -> list[int]:
        return list(self.shard_passages.tolist())

    @cached_property
    def _edges(self) -> tuple[list[int], list[int]]:
        return self.passage_spans[:, 0].tolist(), self.passage_spans[:, 1].tolist()

    def shard_of(self, passage: int) -> int:
        return bisect_right(self._shard_starts, passage) - 1

    def shard_span(self, shard: int) -> tuple[int, int]:
        return self._edges[0][self._shard_starts[shard]], self._edges[1][self._shard_starts[shard + 1] - 1]

    def passages_in(self, start: int, end: int) -> range:
        return range(bisect_right(self._edges[1], start), bisect_left(self._edges[0], end))

    def pages_of(self, passage: int) -> tuple[int, ...]:
        first, last = self._arrays["passage_pages"][passage].tolist()
        return tuple(range(first, last + 1)) if first else ()

    def recall(self, shard: int) -> tuple[Sentence, ...]:
        first, after = self.passage_sentences[self.shard_passages[shard : shard + 2]].tolist()
        offsets = self._arrays["archive_starts"][first : after + 1].tolist()
        sentences = []
        for order, (start, end, section, row, unticked, passage) in enumerate(
            self.sentence_table[first:after].tolist()
        ):
            folded = self._arrays["archive"][offsets[order] : offsets[order + 1]].tobytes().decode()
            if "☑" in folded:
                folded = _UNTICKED_OPTION.sub(lambda option: " " * len(option[0]), folded)
            sentences.append(Sentence(first + order, start, end, section, row, bool(unticked), passage, folded))
        return tuple(sentences)

    def spellings(self) -> list[str]:
        return self._arrays["spellings"].tobytes().decode().split()

    @cached_property
    def vectors(self) -> VectorIndex:
        return VectorIndex(self._arrays["fingerprints"])
