"""Train the reader on the CPU: its reading of passages and its hearing of a question alone, together."""

import json
import os
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save_file
from torch import Tensor
from torch.nn import functional

from pincite.backends.reader import shape
from training.descent import descend
from training.losses import answer_loss, ranking_loss
from training.network import Network

Example = dict[str, Any]  # as `training.pack` writes it
_BATCH, _GROUP, _MOST_RIGHT, _HARDEST = 16, 3, 2, 10
_POLARITIES, _CONTRASTS = 3, 2  # in each step: right passages alone, and pairs of them
_THREADS = (os.cpu_count() or 1) + 1  # one is mostly waiting for Python
_DEEP = 0.25  # the share of the questions that teach the lowest layers too, which costs a quarter more
_HEARING, _SPARSITY = 0.5, 0.01  # weights in the loss


class Trainer:
    def __init__(self, data: dict[str, Any], source: Path, work: Path) -> None:
        random.seed(0)
        torch.manual_seed(0)
        torch.set_num_threads(1)
        self.data, self.work, self.network = data, work, Network(source, data["terms"])
        self.examples = _in_turns(
            [own for own in data["examples"] if own["groups"] or own["source"] != "topic" or _half()]
        )
        random.shuffle(data["contrasts"])
        answerable = [own for own in reversed(self.examples) if own["groups"] and own["source"] != "topic"]
        self._polar = [own for own in answerable if own["yes"] is not None]
        # Threads that each take whole questions wait less for each other than threads within one product of matrices.
        self._threads = ThreadPoolExecutor(_THREADS, initializer=torch.set_flush_denormal, initargs=(True,))

    def train(self, steps: int, target: Path) -> None:
        own, base = self.network.own, self.network.base
        # What the public model already had moves more slowly than what is new.
        rates = {name: 3e-4 if name in base else 6e-4 for name in own}
        rates |= {name: 1e-3 for name in own if name.startswith(("cues.", "yes."))}
        rates |= {"terms.own": 4e-3, "terms.bias": 4e-3}
        in_order = {own[name]: rate for name, rate in sorted(rates.items())}
        descend(self.network, in_order, steps, self._step, self.work / "reader.checkpoint")
        terms = {"terms": json.dumps(self.data["terms"], ensure_ascii=False)}
        save_file({name: weights.detach().half() for name, weights in own.items()}, target, terms)

    def _step(self, step: int) -> Tensor:
        """A question is heard a step before it is read, so that it is read beside the passages that it now finds."""
        self.network.round()
        if "found" not in (batch := _taken(self.examples, step, _BATCH))[0]:
            self._hearing(batch)
        heard = self._threads.submit(self._hearing, _taken(self.examples, step + 1, _BATCH))
        polar = self._threads.submit(self._polarities, step)
        read = torch.stack(list(self._threads.map(self._reading, batch))).sum(0)
        return torch.cat([read, torch.stack([polar.result(), heard.result()])])

    def _hearing(self, batch: list[Example]) -> Tensor:
        """The terms that it adds must raise the evidence among all the passages of its document."""
        questions = [[shape.START, *_wording(own)[: shape.MOST_QUESTION_TOKENS], shape.SEPARATOR] for own in batch]
        forms, operations, terms = self.network.questions(questions)
        loss = _SPARSITY * terms.sum()
        for example, own in zip(batch, terms, strict=True):
            held, passages, weights = self.data["postings"][example["document"]]
            scores = (0.7 * torch.from_numpy(example["scores"])).index_add(0, passages, own[held] * weights)
            example["found"] = scores.argsort(descending=True)[:_HARDEST].tolist()
            if example["gold"]:
                loss = loss + scores.logsumexp(0) - scores[example["gold"]].logsumexp(0)
        for logits, name in ((forms, "form"), (operations, "operation")):
            wanted = torch.tensor([example[name] for example in batch])
            loss = loss + functional.cross_entropy(logits, wanted, ignore_index=-1, reduction="sum")
        (_HEARING * loss / len(batch)).backward()
        return loss.detach() / len(batch)

    def _reading(self, example: Example) -> Tensor:
        """Adds the gradients of one question. Returns its shares of the step's losses of ranking and of answering."""
        group = random.choice(example["groups"]) if example["groups"] else []
        right = group if len(group) <= _MOST_RIGHT else random.sample(group, _MOST_RIGHT)
        chosen = [*(positive["passage"] for positive in right), *_wrong(example)[: _GROUP - 1]]
        read = self.network.pairs([self._pair(example, passage) for passage in chosen], random.random() < _DEEP)
        ranking = ranking_loss(torch.stack([own for own, *_ in read]), len(right)) / _BATCH
        answering = torch.zeros(())
        for at, positive in enumerate(right):
            answering = answering + self._answering(example, positive, *read[at][1:], leads=at == 0)
        (ranking + answering).backward()
        return torch.stack([ranking, answering]).detach()

    def _polarities(self, step: int) -> Tensor:
        examples = _taken(self._polar, step, _POLARITIES)
        pairs = [self._pair(example, example["groups"][0][0]["passage"]) for example in examples]
        for question, *sentences in _taken(self.data["contrasts"], step, _CONTRASTS):
            pairs += [shape.joined(question, [], sentence) for sentence in sentences]
        read = self.network.pairs(pairs)
        logits = torch.cat([yes for _, yes, _ in read[len(examples) :]])
        wanted = torch.tensor([0.97, 0.03] * _CONTRASTS)
        loss = functional.binary_cross_entropy_with_logits(logits, wanted) * _CONTRASTS / _BATCH
        for example, (_, yes, tokens) in zip(examples, read, strict=False):
            loss = loss + self._answering(example, example["groups"][0][0], yes, tokens, leads=True)
        loss.backward()
        return loss.detach()

    def _pair(self, example: Example, passage: int) -> list[int]:
        return shape.joined(_wording(example), *self.data["passages"][example["document"]][passage])

    def _answering(self, example: Example, positive: Example, yes: Tensor, tokens: Tensor, leads: bool) -> Tensor:
        _, body = self.data["passages"][example["document"]][positive["passage"]]
        size = min(len(body), shape.MOST_BODY_TOKENS)
        tokens = tokens[[0, *range(len(tokens) - 1 - size, len(tokens) - 1)]]
        return answer_loss(yes, tokens, example, positive, leads) / (2 * _BATCH)


def _in_turns(examples: list[Example]) -> list[Example]:
    """Shuffled, but with each piece of evidence once before any comes again: a short run then meets the most."""
    seen, turns = Counter[tuple[int, ...]](), []
    for own in random.sample(examples, len(examples)):
        key = own["document"], own["form"], *own["gold"]
        turns.append((seen[key] if own["gold"] else _half(), own))
        seen[key] += 1
    return [own for _, own in sorted(turns, key=lambda turn: turn[0])]


def _half() -> bool:
    return random.random() < 0.5


def _wording(example: Example) -> list[int]:
    """One in five is typed without capitals or a question mark."""
    return example["question"][sum(example["question"][0]) % 5 == 0]


def _wrong(example: Example) -> list[int]:
    """Passages to be taught as wrong: the better ranked more often first, and at times the evidence's neighbour."""
    drawn = [p for _, p in sorted((random.expovariate(1) * (at + 2), p) for at, p in enumerate(example["found"]))]
    if example["gold"] and random.random() < 0.25:
        drawn.insert(0, random.choice(example["gold"]) + random.choice((-2, -1, 1, 2)))
    count = len(example["scores"])
    drawn += random.sample(range(count), min(count, _HARDEST))  # where all that it finds is right
    return [passage for passage in dict.fromkeys(drawn) if 0 <= passage < count and passage not in example["repeats"]]


def _taken(examples: list[Any], step: int, count: int) -> list[Any]:
    return [examples[(step * count + at) % len(examples)] for at in range(count)]
