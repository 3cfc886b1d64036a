"""Tune the reader: low-rank changes to every layer, and its heads. It needs only torch, and uses a GPU if there is one.

python -m training.train PACK OUT.safetensors [--hold-out FOLD]
"""

import argparse
import json
import lzma
import pickle
import random
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import save_file
from torch.nn import functional

from pincite.backends.reader import shape
from training.network import DEVICE, Network

Example = dict[str, Any]
_CANDIDATES, _MOST_POSITIVES, _CHUNKS, _CHECKPOINT_STEPS = 32, 3, 3, 500
_NEVER = -1e4


class Trainer:
    def __init__(self, data: dict[str, Any], options: argparse.Namespace) -> None:
        self.data, self.options = data, options
        self.network = Network(data, options.rank).to(DEVICE)
        self.most_passages = max(map(len, data["passages"]))
        self.postings = [self._matrix(*own, len(p)) for own, p in zip(data["postings"], data["passages"], strict=True)]
        self.piece_rows = np.zeros(data["used_pieces"].max() + 1, np.int64)
        self.piece_rows[data["used_pieces"]] = np.arange(len(data["used_pieces"]))

    def _matrix(self, counts: Any, passages: Any, weights: Any, size: int) -> torch.Tensor:
        matrix = np.zeros((len(counts), size), np.float16)
        matrix[np.repeat(np.arange(len(counts)), counts), passages] = weights
        return torch.from_numpy(matrix).to(DEVICE).float()

    def _padded(self, sequences: list[list[int]]) -> torch.Tensor:
        ids = np.full((len(sequences), -(-max(map(len, sequences)) // 16) * 16), shape.PAD)
        for row, sequence in zip(ids, sequences, strict=True):
            row[: len(sequence)] = sequence
        return torch.from_numpy(self.piece_rows[ids]).to(DEVICE)

    def understand(self, batch: list[Example], questions: list[list[int]], weights: Any) -> tuple[Any, Any, Any]:
        """The loss of the heads that see the question alone, and every passage's logit with and without them."""
        ids = self._padded([[shape.START, *own[: shape.MOST_QUESTION_TOKENS], shape.SEPARATOR] for own in questions])
        forms, operations, terms = self.network.question(ids, weights)
        plain = np.full((len(batch), self.most_passages), _NEVER, np.float32)
        gold = np.zeros(plain.shape, bool)
        for row, example in enumerate(batch):
            scores = np.frombuffer(example["scores"], np.float16)
            plain[row, : len(self.data["passages"][example["document"]])] = scores[-1] - 1
            plain[row, np.frombuffer(example["ranked"], np.int16)] = scores
            gold[row, example["gold"]] = True
        with torch.autocast(DEVICE, enabled=False):
            added = [own @ self.postings[example["document"]] for own, example in zip(terms, batch, strict=True)]
        added = torch.stack([functional.pad(own, (0, self.most_passages - len(own))) for own in added])
        scores = 0.7 * torch.from_numpy(plain).to(DEVICE) + added
        right = torch.from_numpy(gold).to(DEVICE)
        found = (scores.logsumexp(1) - scores.masked_fill(~right, _NEVER).logsumexp(1)) * right.any(1)
        loss = found.mean() + self.options.sparsity * terms.sum(1).mean()
        for logits, name in ((forms, "form"), (operations, "operation")):
            wanted = torch.tensor([example[name] for example in batch], device=DEVICE)
            loss = loss + functional.cross_entropy(logits, wanted, ignore_index=-1, reduction="sum") / len(batch)
        return loss, scores.detach(), plain

    def read(self, pairs: list[tuple[list[int], int, int]], weights: Any) -> tuple[Any, Any, Any, Any]:
        """For each (question, document, passage): the stages' logits, the logit of yes, and the tokens' logits."""
        passages = self.data["passages"]
        sequences = [shape.joined(question, *passages[document][passage]) for question, document, passage in pairs]
        lengths = np.array([len(own) for own in sequences])
        sizes = np.array([min(len(passages[d][p][1]), shape.MOST_BODY_TOKENS) for _, d, p in pairs])
        order = np.argsort(lengths)
        parts = [
            self.network.pair(self._padded([sequences[at] for at in chunk]), weights)
            for chunk in np.array_split(order, _CHUNKS)
        ]
        width, back = parts[-1][2].shape[1], torch.from_numpy(np.argsort(order)).to(DEVICE)
        tokens = torch.cat([functional.pad(part[2], (0, 0, 0, width - part[2].shape[1])) for part in parts])
        stages, yes = (torch.cat([part[column] for part in parts])[back] for column in (0, 1))
        return stages, yes, tokens[back], np.stack([lengths - 1 - sizes, lengths - 1], 1)

    def loss(self, batch: list[Example]) -> torch.Tensor:
        weights, size = self.network.merged(), self.options.group
        questions = [example["question"][random.random() < 0.2] for example in batch]
        loss, scores, plain = self.understand(batch, questions, weights)
        pairs, positives = [], []
        for example, question, ranked, own in zip(
            batch, questions, scores.topk(40).indices.tolist(), plain, strict=True
        ):
            group = random.choice(example["groups"]) if example["groups"] else []
            group = group if len(group) <= _MOST_POSITIVES else random.sample(group, _MOST_POSITIVES)
            wrong = self._wrong(example, ranked if random.random() < 0.6 else np.argsort(-own)[:40].tolist())
            positives += [(len(pairs) + at, at, example, positive) for at, positive in enumerate(group)]
            chosen = [*(positive["passage"] for positive in group), *(wrong * size)][:size]
            pairs += [(question, example["document"], passage) for passage in chosen]
        stages, yes, tokens, bodies = self.read(pairs, weights)
        right = np.zeros(len(pairs), bool)
        right[[row for row, *_ in positives]] = True
        ranking = _ranking_loss(stages.view(len(batch), size, -1), torch.from_numpy(right).to(DEVICE).view(-1, size))
        return loss + ranking + _answer_loss(yes, tokens, bodies, positives) / len(batch)

    def _wrong(self, example: Example, ranked: list[int]) -> list[int]:
        """Passages to be taught as wrong, the better ranked more often first, and one neighbour of the evidence."""
        count = len(self.data["passages"][example["document"]])
        drawn = [p for _, p in sorted((random.expovariate(1) * (at + 4), p) for at, p in enumerate(ranked))]
        beside = [random.choice(example["gold"]) + random.choice((-2, -1, 1, 2))] if example["gold"] else []
        return [p for p in dict.fromkeys([*beside, *drawn]) if 0 <= p < count and p not in example["repeats"]]

    def train(self, examples: list[Example]) -> None:
        options = self.options
        steps = int(options.epochs * len(examples) / options.batch)
        optimiser = torch.optim.AdamW(self.network.parameter_groups(options.rate), weight_decay=0.01, fused=True)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda s: min((s + 1) / (0.06 * steps), 1.02 - s / steps)
        )
        checkpoint, first, began = options.out.with_suffix(".checkpoint"), 0, time.monotonic()
        if checkpoint.exists():
            first, *states = torch.load(checkpoint)
            for part, state in zip((self.network, optimiser, schedule), states, strict=True):
                part.load_state_dict(state)
        order = [e for _ in range(int(options.epochs) + 1) for e in random.sample(examples, len(examples))]
        self.network.train()
        for step in range(first, steps):
            with torch.autocast(DEVICE, torch.bfloat16, enabled=DEVICE == "cuda"):
                loss = self.loss(order[step * options.batch : (step + 1) * options.batch])
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            if step % 200 == 0:
                print(
                    f"{options.out.stem} step {step}/{steps} loss {loss:.2f} {time.monotonic() - began:.0f} s",
                    flush=True,
                )
            if (step + 1) % _CHECKPOINT_STEPS == 0:
                torch.save([step + 1, *(p.state_dict() for p in (self.network, optimiser, schedule))], checkpoint)
        checkpoint.unlink(missing_ok=True)

    @torch.no_grad()
    def test(self, examples: list[Example]) -> None:
        self.network.eval()
        marks: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
        for first in range(0, len(examples), 32):
            batch = examples[first : first + 32]
            with torch.autocast(DEVICE, torch.bfloat16, enabled=DEVICE == "cuda"):
                weights, questions = self.network.merged(), [example["question"][0] for example in batch]
                _, scores, plain = self.understand(batch, questions, weights)
                top = scores.topk(_CANDIDATES).indices.cpu().numpy()
                pairs = [(q, e["document"], p) for q, e, own in zip(questions, batch, top, strict=True) for p in own]
                stages, yes = (own.cpu().numpy() for own in self.read(pairs, weights)[:2])
            stages, yes = stages.reshape(len(batch), _CANDIDATES, -1), yes.reshape(len(batch), -1)
            for example, found, own, said, before in zip(batch, top, stages, yes, plain, strict=True):
                mark, right = marks[example["source"]], np.isin(found, example["repeats"])
                mark["silent when so" if not example["gold"] else "silent when not"].append(own[:, -1].max() < 0)
                if example["gold"]:
                    mark["plain@24"].append(np.isin(np.argsort(-before)[:24], example["repeats"]).any())
                    for depth in (1, 24):
                        mark[f"retrieved@{depth}"].append(right[:depth].any())
                    for stage, depth in ((0, 10), (1, 5), (2, 1), (2, 2)):
                        mark[f"stage{stage}@{depth}"].append(right[np.argsort(-own[:, stage])[:depth]].any())
                if example["yes"] is not None and right[best := own[:, -1].argmax()]:
                    mark[f"polarity of {shape.FORMS[example['form']]}"].append((said[best] > 0) == example["yes"])
        for source, own in marks.items():
            print(self.options.out.stem, source, *(f"{name}={np.mean(own[name]):.3f}" for name in sorted(own)))


def _ranking_loss(stages: torch.Tensor, right: torch.Tensor) -> torch.Tensor:
    """Each right passage against the wrong ones and a logit of 0, which stands for "the document is silent"."""
    wrong = functional.softplus(stages.masked_fill(right[..., None], _NEVER).logsumexp(1, keepdim=True))
    count = right.sum(1, keepdim=True)
    found = (functional.softplus(wrong - stages) * right[..., None]).sum(1) / count.clamp(min=1)
    # With its evidence taken away a question is mostly unanswerable, but repeats make that less sure.
    each = (found + wrong[:, 0] * torch.where(count > 0, 0.15, 0.7)).mean(0)
    taught = stages[..., -1:].detach().softmax(1)
    distilled = -(taught * stages[..., :-1].log_softmax(1)).sum(1).mean()
    return each[-1] + 0.2 * each[:-1].sum() + 0.3 * distilled


def _answer_loss(yes: torch.Tensor, tokens: torch.Tensor, bodies: Any, positives: list[Any]) -> torch.Tensor:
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
    inside, cited, edges, polarity = (torch.from_numpy(own).to(DEVICE) for own in (inside, cited, edges, polarity))
    tokens, entropy = tokens[rows], functional.binary_cross_entropy_with_logits
    citing = (entropy(tokens[..., 0], cited, reduction="none") * inside).sum(1) / inside.sum(1).clamp(min=1)
    outside = inside == 0
    outside[:, 0] = False  # the first token stands for "no value"
    marking = -(edges * tokens[..., 1:].masked_fill(outside[..., None], _NEVER).log_softmax(1)).sum() / 2
    return citing.sum() + 0.7 * marking + 2 * entropy(yes[rows], polarity[0], polarity[1], reduction="sum")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pack", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--hold-out", type=int, default=-1, help="a fold of documents to test on, and not train on")
    defaults = {"epochs": 3.0, "batch": 48, "group": 8, "rank": 64, "rate": 8e-4, "sparsity": 0.02}
    for name, default in defaults.items():
        parser.add_argument(f"--{name}", type=type(default), default=default)
    options = parser.parse_args()
    torch.backends.cuda.enable_cudnn_sdp(False)  # it plans anew for every length
    random.seed(0)
    torch.manual_seed(0)
    data = pickle.loads(lzma.decompress(options.pack.read_bytes()))  # our own file, from `training.pack`
    trainer = Trainer(data, options)
    held = [example for example in data["examples"] if data["folds"][example["document"]] == options.hold_out]
    trainer.train([example for example in data["examples"] if data["folds"][example["document"]] != options.hold_out])
    save_file(trainer.network.changes(), options.out, {"terms": json.dumps(data["terms"], ensure_ascii=False)})
    trainer.test([example for at, example in enumerate(held) if at % 3 == 0 or example["source"] == "practice"])


if __name__ == "__main__":
    main()
