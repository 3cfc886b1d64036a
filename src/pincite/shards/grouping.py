"""Gather passages into shards: headings and signature blocks into anchors, the rest into context."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pincite.language.tokens import estimate_tokens
from pincite.shards.splitting import PassageDraft
from pincite.shards.tree import Tree

_ANCHOR_TOKENS, _CONTEXT_TOKENS, _POSITIONAL_TOKENS = 500, 4000, 1000
_LEAST_COSINE = 0.75
_LEAST_ENTROPY = 2.0
_MOST_PINNED_SIGNATURES = 10


@dataclass
class ShardDraft:
    first_passage: int
    tokens: int
    anchor: bool


def group_shards(
    tree: Tree, passages: Sequence[PassageDraft], fingerprints: NDArray[np.float32] | None
) -> list[ShardDraft]:
    shards: list[ShardDraft] = []
    signatures, last_home, last_end = 0, -2, 0
    for position, passage in enumerate(passages):
        first = passage.sentences[0]
        is_signature = tree.sections[first.section].section_type == "signature"
        signatures += is_signature
        anchor = passage.anchor and not (is_signature and signatures > _MOST_PINNED_SIGNATURES)
        home = -3 if anchor else next(iter(tree.headings_over(first.section)), -1)
        tokens = estimate_tokens(passage.text)
        adjoins = home == last_home and not tree.text[last_end : first.start].strip()
        if adjoins and shards[-1].tokens + tokens <= _room(passages, fingerprints, position, anchor):
            shards[-1].tokens += tokens
        else:
            shards.append(ShardDraft(position, tokens, anchor))
        last_home, last_end = home, passage.sentences[-1].end
    return shards


def _room(
    passages: Sequence[PassageDraft], fingerprints: NDArray[np.float32] | None, position: int, anchor: bool
) -> int:
    """How large the last shard may grow by taking this passage."""
    before, passage = passages[position - 1], passages[position]
    if anchor:
        return _ANCHOR_TOKENS
    if fingerprints is None or _is_monotonous(passage.text):
        return _POSITIONAL_TOKENS
    if fingerprints[position - 1] @ fingerprints[position] > _LEAST_COSINE:
        return _CONTEXT_TOKENS
    # A clause or a table stays together even where its subject drifts: its parts explain each other.
    together = before.clause == passage.clause or before.sentences[0].section == passage.sentences[0].section
    return _POSITIONAL_TOKENS if together else 0


def _is_monotonous(text: str) -> bool:
    counts = Counter(text).values()
    if math.log2(len(text) / max(counts)) >= _LEAST_ENTROPY:  # a lower bound, which settles nearly every passage
        return False
    return -sum(count * math.log2(count / len(text)) for count in counts) / len(text) < _LEAST_ENTROPY
