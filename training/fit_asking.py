"""Fit whether a question asks which documents. It needs no document and no model."""

import json
import random
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pincite.answer.matching.asking import ASKS, asks, documents_in, shape_signals
from pincite.language.folding import fold
from training import linear
from training.corpus import LABELS

_QUESTIONS = Path(__file__).with_name("asks.txt")
_LEAST_SEEN, _PENALTY, _LEAST_WEIGHT = 3, 0.6, 0.05
_DRAWN = 900
_OPEN = re.compile(
    "who|where|.?谁.?"
)  # of one document these are look-ups, which tells nothing of what they ask of many

Case = tuple[str, str]  # a question, and what it asks for


def cases() -> list[Case]:
    found, kind = [], ""
    for line in _QUESTIONS.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            kind = line[1 : line.index("]")]
        elif line and not line.startswith("#"):
            found.append((line, kind))
    return found


def look_ups() -> list[Case]:
    """Labelled questions about one document that could be taken for the others."""
    lines = (line for path in sorted(LABELS.glob("*.jsonl")) for line in path.read_bytes().splitlines()[1:])
    labels = (label for label in map(json.loads, lines) if label["kind"] in ("value", "text", "list"))
    questions = random.Random(0).sample([own for label in labels for own in label["questions"]], _DRAWN)
    named = ((question, documents_in(fold(question))) for question in questions)
    return [(question, "other") for question, words in named if words and not _OPEN.fullmatch(words[0])]


def fit_asking() -> None:
    every, others = cases(), look_ups()
    _store([case for own in (every, others) for at, case in enumerate(own) if at % 3])
    taken = np.mean([asks(question)["which"] >= 0.5 for question, _ in others[::3]])
    print(f"held back, look-ups that might mislead ({len(others[::3])} of {_DRAWN // 3}): matches for {taken:.3f}")
    for kind in ASKS:
        chances = [asks(question) for question, own in every[::3] if own == kind]
        few, many = (np.mean([own["which"] + own["any"] * count >= 0.5 for own in chances]) for count in (0, 1))
        print(f"held back, {kind} ({len(chances)}): matches for {few:.3f} of few documents, and {many:.3f} of many")
    _store(every + others)


def _store(taught: Sequence[Case]) -> None:
    rows = [shape_signals(question) for question, _ in taught]
    seen = Counter(name for row in rows for name in row)
    names = sorted(name for name, count in seen.items() if count >= _LEAST_SEEN)
    right = np.array([[own == kind for own in ASKS] for _, kind in taught])
    for kind, weights in zip(ASKS, linear.fit_classes(rows, right, names, _PENALTY), strict=False):
        linear.store(f"asking/{kind}", {name: own for name, own in weights.items() if abs(own) >= _LEAST_WEIGHT})
