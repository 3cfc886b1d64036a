"""What the reader is taught about a question beside its passages."""

from typing import Any

import numpy as np
import torch
from torch.nn import functional

NEVER = -1e4


def ranking_loss(stages: torch.Tensor, right: torch.Tensor) -> torch.Tensor:
    """Each right passage against the wrong ones and a logit of 0, which stands for "the document is silent"."""
    wrong = functional.softplus(stages.masked_fill(right[..., None], NEVER).logsumexp(1, keepdim=True))
    count = right.sum(1, keepdim=True)
    found = (functional.softplus(wrong - stages) * right[..., None]).sum(1) / count.clamp(min=1)
    # With its evidence taken away a question is mostly unanswerable, but repeats make that less sure.
    each = (found + wrong[:, 0] * torch.where(count > 0, 0.15, 0.7)).mean(0)
    taught = stages[..., -1:].detach().softmax(1)
    distilled = -(taught * stages[..., :-1].log_softmax(1)).sum(1).mean()
    return each[-1] + 0.2 * each[:-1].sum() + 0.3 * distilled


def answer_loss(yes: torch.Tensor, tokens: torch.Tensor, bodies: Any, positives: list[Any]) -> torch.Tensor:
    """On right passages only: which sentences to cite, where the value starts and ends, and yes or no."""
    rows = [row for row, *_ in positives]
    inside, cited = np.zeros((2, len(rows), tokens.shape[1]), np.float32)
    edges, polarity = np.zeros((len(rows), tokens.shape[1], 2), np.float32), np.zeros((2, len(rows)), np.float32)
    for at, (row, order, example, positive) in enumerate(positives):
        start, end = bodies[row]
        inside[at, start:end] = 1
        for first, last in positive["cited"]:
            cited[at, start + first : start + last] = 1
        for first, last in positive["values"] if example["marks_value"] else ():
            edges[at, [start + first, start + last - 1], [0, 1]] += 1 / len(positive["values"])
        edges[at, 0] = example["marks_value"] and not positive["values"]
        if example["yes"] is not None and order == 0:
            polarity[:, at] = 0.03 + 0.94 * example["yes"], 1
    inside, cited, edges, polarity = (torch.from_numpy(own) for own in (inside, cited, edges, polarity))
    tokens, entropy = tokens[rows], functional.binary_cross_entropy_with_logits
    citing = (entropy(tokens[..., 0], cited, reduction="none") * inside).sum(1) / inside.sum(1).clamp(min=1)
    outside = inside == 0
    outside[:, 0] = False  # the first token stands for "no value"
    marking = -(edges * tokens[..., 1:].masked_fill(outside[..., None], NEVER).log_softmax(1)).sum() / 2
    return citing.sum() + 0.7 * marking + 2 * entropy(yes[rows], polarity[0], polarity[1], reduction="sum")
