"""Train the reader on the CPU: first the heads that hear a question alone, then its reading of passages."""

import json
import random
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import save_file
from torch import Tensor
from torch.nn import functional

from pincite.backends.reader import shape
from training.losses import answer_loss, ranking_loss
from training.network import Network

Example = dict[str, Any]  # as `training.pack` writes it
_QUESTION_EPOCHS, _QUESTION_BATCH, _SPARSITY = 3, 48, 0.01
_BATCH, _GROUP, _MOST_RIGHT, _HARDEST, _CHUNKS = 9, 4, 2, 16, 5
_MORE_POLARITIES, _MORE_VALUES = 7, 3  # right passages alone, at a quarter of a group's cost
_CHECKPOINT_STEPS = 25


class Trainer:
    def __init__(self, data: dict[str, Any], source: Path, work: Path) -> None:
        random.seed(0)
        torch.manual_seed(0)
        torch.set_flush_denormal(True)
        self.data, self.work, self.network = data, work, Network(source, data["terms"])
        self.examples = [own for own in data["examples"] if own["source"] != "topic" or random.random() < 0.6]
        random.shuffle(self.examples)

    def train(self, steps: int, target: Path) -> None:
        own, base = self.network.own, self.network.base
        heard = {name for name in own if name.startswith(("terms.", "form.", "operation."))}
        rates = {name: 1e-2 if name in ("terms.own", "terms.bias") else 2e-3 for name in heard}
        self._descend("questions", _QUESTION_EPOCHS * len(self.examples) // _QUESTION_BATCH, rates, self._hearing)
        # What the public model already had moves more slowly than what is new.
        rates = {name: 3e-4 if name in base else 1.2e-3 for name in own if name not in heard}
        self._descend("passages", steps, rates, self._reading)
        terms = {"terms": json.dumps(self.data["terms"], ensure_ascii=False)}
        save_file({name: weights.detach().half() for name, weights in own.items()}, target, terms)

    def _descend(self, phase: str, steps: int, rates: dict[str, float], loss: Callable[[int], Tensor]) -> None:
        """A run that was stopped goes on from its last checkpoint."""
        groups = [{"params": [self.network.own[name]], "lr": rate} for name, rate in sorted(rates.items())]
        optimiser = torch.optim.AdamW(groups, weight_decay=0.01)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda at: min((at + 1) / 8, 1, 1.27 - 1.25 * at / steps)
        )
        parts, checkpoint, first = (self.network, optimiser, schedule), self.work / f"{phase}.checkpoint", 0
        if checkpoint.exists():
            first, *states = torch.load(checkpoint)
            for part, state in zip(parts, states, strict=True):
                part.load_state_dict(state)
        for step in range(first, steps):
            optimiser.zero_grad()
            (value := loss(step)).backward()
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            if (step + 1) % _CHECKPOINT_STEPS == 0 or step + 1 == steps:
                torch.save([step + 1, *(part.state_dict() for part in parts)], checkpoint)
                print(f"{phase}: step {step + 1} of {steps}, loss {value:.2f}", flush=True)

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
        return loss / len(batch)

    def _reading(self, step: int) -> Tensor:
        pairs, positives = [], []
        for example in _taken(self.examples, step, _BATCH):
            question = example["question"][random.random() < 0.2]
            group = random.choice(example["groups"]) if example["groups"] else []
            group = group if len(group) <= _MOST_RIGHT else random.sample(group, _MOST_RIGHT)
            positives += [(len(pairs) + at, at, example, positive) for at, positive in enumerate(group)]
            chosen = [*(positive["passage"] for positive in group), *(self._wrong(example) * _GROUP)][:_GROUP]
            pairs += [(question, example["document"], passage) for passage in chosen]
        right = torch.zeros(len(pairs), dtype=torch.bool)
        right[[row for row, *_ in positives]] = True
        answerable = [
            example for example in reversed(self.examples) if example["groups"] and example["source"] != "topic"
        ]
        polar = [example for example in answerable if example["yes"] is not None]
        valued = [example for example in answerable if example["yes"] is None and example["groups"][0][0]["values"]]
        for example in [*_taken(polar, step, _MORE_POLARITIES), *_taken(valued, step, _MORE_VALUES)]:
            positives.append((len(pairs), 0, example, example["groups"][0][0]))
            pairs.append((example["question"][0], example["document"], example["groups"][0][0]["passage"]))
        stages, yes, tokens, bodies = self._read(pairs)
        ranking = ranking_loss(stages[: len(right)].view(_BATCH, _GROUP, -1), right.view(_BATCH, _GROUP))
        return ranking + answer_loss(yes, tokens, bodies, positives) / len(positives)

    def _read(self, pairs: list[tuple[list[int], int, int]]) -> tuple[Tensor, Tensor, Tensor, Any]:
        """For each question, document and passage, the network's logits, and where the passage's tokens stand."""
        passages = self.data["passages"]
        sequences = [shape.joined(question, *passages[document][passage]) for question, document, passage in pairs]
        ends = np.array([len(own) - 1 for own in sequences])
        sizes = np.array([min(len(passages[d][p][1]), shape.MOST_BODY_TOKENS) for _, d, p in pairs])
        order = np.argsort(ends)  # like lengths together, to waste little on padding
        parts = [self.network.pair([sequences[at] for at in chunk]) for chunk in np.array_split(order, _CHUNKS)]
        width, back = parts[-1][2].shape[1], torch.from_numpy(np.argsort(order))
        tokens = torch.cat([functional.pad(part[2], (0, 0, 0, width - part[2].shape[1])) for part in parts])
        stages, yes = (torch.cat([part[column] for part in parts])[back] for column in (0, 1))
        return stages, yes, tokens[back], np.stack([ends - sizes, ends], 1)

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


def _taken(examples: list[Example], step: int, count: int) -> list[Example]:
    return [examples[(step * count + at) % len(examples)] for at in range(count)]
