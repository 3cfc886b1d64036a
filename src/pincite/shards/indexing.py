"""From a parse to the bytes of its `.shard` file."""

from collections.abc import Callable

import numpy as np

from pincite.backends.embedders import Embedder
from pincite.language.folding import expand
from pincite.language.terms import SPELLED_WORD
from pincite.model.parse import Parse
from pincite.shards.grouping import group_shards
from pincite.shards.keywords import build_postings
from pincite.shards.shard_file import VERSION
from pincite.shards.splitting import split_passages
from pincite.shards.tree import Tree
from pincite.store.files import container


def build_shard_file(parse: Parse, embedder: Embedder | None, pulse: Callable[[], None] = lambda: None) -> bytes:
    """`pulse` is called between the phases, and may raise to stop the work."""
    tree = Tree(parse)
    passages = split_passages(tree)
    pulse()
    texts = [passage.text for passage in passages]
    arrays = build_postings(texts, [passage.context for passage in passages])
    pulse()
    if embedder:
        arrays["fitted"] = embedder.fit(texts)
        arrays["fingerprints"] = embedder.embed(texts, arrays["fitted"])
    pulse()
    shards = group_shards(tree, passages, arrays.get("fingerprints"))
    sentences = [(*span, number) for number, passage in enumerate(passages) for span in passage.sentences]
    archive = [
        passage.text[span.start - passage.sentences[0].start : span.end - passage.sentences[0].start].encode()
        for passage in passages
        for span in passage.sentences
    ]
    pages = [parse.geometry.pages(p.sentences[0].start, p.sentences[-1].end) for p in passages]
    spellings = sorted({word for text in texts for word in SPELLED_WORD.findall(expand(text))})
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
