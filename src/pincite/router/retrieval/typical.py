"""How much each passage reads like the types of clause that a question asks for."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from pincite.backends import fitted
from pincite.language.folding import is_chinese
from pincite.router.query.clause_types import BIAS
from pincite.shards.document import OpenDocument
from pincite.shards.keywords import term_keys

Scores = NDArray[np.float64]
OF_A_TYPE = ("type_asked", "type_chance", "type_logit", "sure_type_logit", "type_anywhere")
_OPENING_PASSAGES, _OPENING_CHARACTERS = 8, 2000
_FAR = 8.0  # a logit below which a passage is simply of another type


def type_signals(types: Mapping[str, float], documents: Sequence[OpenDocument]) -> dict[str, Scores]:
    """For all the documents' passages in a row."""
    return dict(zip(OF_A_TYPE, np.concatenate([_signals(types, own) for own in documents], 1), strict=True))


def _signals(types: Mapping[str, float], document: OpenDocument) -> Scores:
    signals = np.zeros((len(OF_A_TYPE), document.index.passage_count))
    if not types or is_chinese("".join(own.folded for own in document.sentences(0, _OPENING_CHARACTERS))):
        return signals
    for name, asked in types.items():
        logits = type_logits(fitted.weights(f"clause_types/is {name}"), document)
        chances, bounded = 1 / (1 + np.exp(-logits)), 1 + logits.clip(-_FAR, _FAR) / _FAR
        # An even chance of a type is worth less than half of a certainty.
        own = [1.0, chances, bounded, asked * bounded, chances.max(initial=0)]
        signals += asked * np.stack(np.broadcast_arrays(*own))
    return signals


def type_logits(weights: Mapping[str, float], document: OpenDocument) -> Scores:
    found = document.index.keywords.postings(term_keys(list(weights)))
    logits = found.scores(np.array(list(weights.values())), document.index.passage_count)
    return logits + sum(weights.get(name, 0.0) * own for name, own in shape_of(document).items())


def shape_of(document: OpenDocument) -> dict[str, Scores]:
    """What a passage shows besides its terms. The brackets keep these names apart from them."""
    index = document.index
    return {
        BIAS: np.ones(index.passage_count),
        "(opening)": (np.arange(index.passage_count) < _OPENING_PASSAGES).astype(float),
        "(heading)": index.passage_headings.astype(float),
        "(length)": np.log1p(index.passage_lengths) - 5,
    }
