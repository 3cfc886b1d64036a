"""The `.shard` file: a parse's sentences, passages, shards, keyword index and fingerprints. It is a cache."""

import re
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
    spellings = sorted({word for text in texts for word in _SPELLED_WORD.findall(expand(text))})
    arrays |= {
        "sentences": np.array(sentences, np.int32).reshape(-1, 6),
        "archive": np.frombuffer(b"".join(archive), np.uint8),
        "archive_starts": np.cumsum([0, *map(len, archive)], dtype=np.int64),
        "passage_sentences": np.cumsum([0, *(len(passage.sentences) for passage in passages)], dtype=np.int32),
        "passage_spans": np.array([(p.sentences[0].start, p.sentences[-1].end) for p in passages], np.int32).reshape(
            -1, 2
        ),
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

    def shard_of(self, passage: int) -> int:
        return int(self.shard_passages.searchsorted(passage, "right")) - 1

    def shard_span(self, shard: int) -> tuple[int, int]:
        first, after = self.shard_passages[shard : shard + 2]
        return int(self.passage_spans[first, 0]), int(self.passage_spans[after - 1, 1])

    def passages_in(self, start: int, end: int) -> range:
        return range(self.passage_spans[:, 1].searchsorted(start, "right"), self.passage_spans[:, 0].searchsorted(end))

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
