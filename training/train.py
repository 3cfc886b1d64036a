"""Train the reader on the CPU: first its reading of passages, then the heads that hear a question alone."""

import json
import os
import random
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import save_file
from torch import Tensor
from torch.nn import functional

from pincite.backends.reader import shape
from training.descent import descend
from training.losses import answer_loss, ranking_loss
from training.network import Network

Example = dict[str, Any]  # as `training.pack` writes it
_QUESTION_EPOCHS, _QUESTION_BATCH, _SPARSITY = 2, 48, 0.01
_BATCH, _GROUP, _MOST_RIGHT, _HARDEST = 8, 4, 2, 12
_MORE_POLARITIES, _MORE_VALUES = 6, 1  # right passages alone, at a quarter of a group's cost
_CONTRASTS = 4
_ALREADY_KNOWN = 0.06  # a wrong passage with a smaller gradient is not worth the way back through the layers


class Trainer:
    def __init__(self, data: dict[str, Any], source: Path, work: Path) -> None:
        random.seed(0)
        torch.manual_seed(0)
        torch.set_num_threads(1)
        self.data, self.work, self.network = data, work, Network(source, data["terms"])
        self.examples = [own for own in data["examples"] if own["source"] != "topic" or random.random() < 0.6]
        random.shuffle(self.examples)
        random.shuffle(data["contrasts"])
        answerable = [own for own in reversed(self.examples) if own["groups"] and own["source"] != "topic"]
        self._polar = [own for own in answerable if own["yes"] is not None]
        self._valued = [own for own in answerable if own["yes"] is None and own["groups"][0][0]["values"]]
        # Threads that each take whole questions wait less for each other than threads within one product of matrices.
        self._threads = ThreadPoolExecutor(os.cpu_count(), initializer=torch.set_flush_denormal, initargs=(True,))

    def train(self, steps: int, target: Path) -> None:
        own, base = self.network.own, self.network.base
        heard = {name for name in own if name.startswith(("terms.", "form.", "operation.", "question_cues."))}
        # What the public model already had moves more slowly than what is new.
        rates = {name: 3e-4 if name in base else 6e-4 for name in own if name not in heard}
        rates |= {name: 1.5e-3 for name in own if name.startswith(("cues.", "yes."))}
        self._descend("passages", steps, rates, self._reading)
        self.network.serve()
        rates = {name: 1e-2 if name in ("terms.own", "terms.bias") else 2e-3 for name in heard}
        self._descend("questions", _QUESTION_EPOCHS * len(self.examples) // _QUESTION_BATCH, rates, self._hearing)
        terms = {"terms": json.dumps(self.data["terms"], ensure_ascii=False)}
        save_file({name: weights.detach().half() for name, weights in own.items()}, target, terms)

    def _descend(self, phase: str, steps: int, rates: dict[str, float], learn: Callable[[int], Tensor]) -> None:
        own = {self.network.own[name]: rate for name, rate in sorted(rates.items())}
        descend(self.network, own, steps, learn, self.work / f"{phase}.checkpoint")

    def _hearing(self, step: int) -> Tensor:
        """The terms that it adds must raise the evidence among all the passages of its document."""
        batch = _taken(self.examples, step, _QUESTION_BATCH)
        questions = [[shape.START, *e["question"][0][: shape.MOST_QUESTION_TOKENS], shape.SEPARATOR] for e in batch]
        forms, operations, terms = self.network.question(questions)
        loss = _SPARSITY * terms.sum()
        for example, own in ((example, own) for example, own in zip(batch, terms, strict=True) if example["gold"]):
            scores = 0.7 * torch.from_numpy(example["scores"]) + own @ self.data["postings"][example["document"]]
            loss = loss + scores.logsumexp(0) - scores[example["gold"]].logsumexp(0)
        for logits, name in ((forms, "form"), (operations, "operation")):
            wanted = torch.tensor([example[name] for example in batch])
            loss = loss + functional.cross_entropy(logits, wanted, ignore_index=-1, reduction="sum")
        (loss := loss / len(batch)).backward()
        return loss.detach()

    def _reading(self, step: int) -> Tensor:
        tasks = []
        for example in _taken(self.examples, step, _BATCH):
            group = random.choice(example["groups"]) if example["groups"] else []
            group = group if len(group) <= _MOST_RIGHT else random.sample(group, _MOST_RIGHT)
            tasks.append((example, group, self._wrong(example)[: _GROUP - len(group)]))
        for example in [*_taken(self._polar, step, _MORE_POLARITIES), *_taken(self._valued, step, _MORE_VALUES)]:
            tasks.append((example, example["groups"][0][:1], []))
        wordings = [example["question"][random.random() < 0.2] for example, *_ in tasks]
        losses = self._threads.map(self._learn, wordings, *zip(*tasks, strict=True))
        contrasts = self._threads.map(self._contrast, _taken(self.data["contrasts"], step, _CONTRASTS))
        return torch.cat([torch.stack(list(own)).sum(0) for own in (losses, contrasts)])

    def _contrast(self, texts: list[list[int]]) -> Tensor:
        question, *sentences = texts
        logits = torch.cat([self.network.pair(shape.joined(question, [], own))[1] for own in sentences])
        (loss := functional.binary_cross_entropy_with_logits(logits, torch.tensor([0.97, 0.03])) / _BATCH).backward()
        return loss.detach()[None]

    def _learn(self, question: list[int], example: Example, right: list[Example], wrong: list[int]) -> Tensor:
        """Adds the gradients of one question. Returns its shares of the step's losses of ranking and of answering."""
        passages = self.data["passages"][example["document"]]
        chosen = [passages[at] for at in [*(positive["passage"] for positive in right), *wrong]]
        read = [self.network.pair(shape.joined(question, *passage)) for passage in chosen]
        stages = torch.stack([own.detach() for own, *_ in read]).requires_grad_()
        ranking = ranking_loss(stages, len(right)) if wrong else stages.sum() * 0
        (slopes,) = torch.autograd.grad(ranking, stages)
        answering = torch.zeros(())
        for at, (own, yes, tokens) in enumerate(read):
            loss = (own * slopes[at]).sum() / _BATCH
            if at < len(right):
                size = min(len(chosen[at][1]), shape.MOST_BODY_TOKENS)
                tokens = tokens[[0, *range(len(tokens) - 1 - size, len(tokens) - 1)]]
                answer = answer_loss(yes, tokens, example, right[at], at == 0) / (2 * _BATCH)
                loss, answering = loss + answer, answering + answer.detach()
            if at < len(right) or slopes[at].abs().sum() > _ALREADY_KNOWN:
                loss.backward()
        return torch.stack([ranking.detach() / _BATCH, answering])

    def _wrong(self, example: Example) -> list[int]:
        """Passages to be taught as wrong: the better ranked more often first, and at times the evidence's neighbour."""
        ranked = np.argsort(-example["scores"])[:_HARDEST].tolist()
        drawn = [passage for _, passage in sorted((random.expovariate(1) * (at + 4), p) for at, p in enumerate(ranked))]
        if example["gold"] and random.random() < 0.4:
            drawn.insert(0, random.choice(example["gold"]) + random.choice((-2, -1, 1, 2)))
        count = len(example["scores"])
        return [
            passage for passage in dict.fromkeys(drawn) if 0 <= passage < count and passage not in example["repeats"]
        ]


def _taken(examples: list[Any], step: int, count: int) -> list[Any]:
    return [examples[(step * count + at) % len(examples)] for at in range(count)]
