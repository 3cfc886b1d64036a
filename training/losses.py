"""What the reader is taught about a question beside its passages."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

NEVER = -1e4


def ranking_loss(stages: Tensor, right: int) -> Tensor:
    """`stages` is passages × stages, with the right passages first.

    Each stands against the wrong ones and a logit of 0, which means "the document is silent".
    """
    wrong = functional.softplus(stages[right:].logsumexp(0))
    # With its evidence taken away a question is mostly unanswerable, but repeats make that less sure.
    each = functional.softplus(wrong - stages[:right]).mean(0) + 0.15 * wrong if right else 0.7 * wrong
    return each[-1] + 0.3 * each[:-1].sum()


def answer_loss(yes: Tensor, tokens: Tensor, example: dict[str, Any], positive: dict[str, Any], leads: bool) -> Tensor:
    """On a right passage: which sentences to cite, where the value starts and ends, and yes or no.

    `tokens` holds the first token, which stands for "no value", and then those of the passage.
    """
    entropy, cited, edges = (
        functional.binary_cross_entropy_with_logits,
        torch.zeros(len(tokens)),
        torch.zeros(len(tokens), 2),
    )
    for first, last in positive["cited"]:
        cited[first + 1 : last + 1] = 1
    loss = entropy(tokens[1:, 0], cited[1:]) if len(tokens) > 1 else tokens.sum() * 0
    if example["marks_value"]:
        for first, last in positive["values"] or [(-1, 0)]:
            edges[[first + 1, last], [0, 1]] += 1 / max(1, len(positive["values"]))
        loss = loss - 0.35 * (edges * tokens[:, 1:].log_softmax(0)).sum()
    if example["yes"] is not None and leads:
        loss = loss + 2 * entropy(yes[0], torch.tensor(0.03 + 0.94 * example["yes"]))
    return loss
