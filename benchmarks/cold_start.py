"""A question in a new process, on an empty store and again, beside the do-it-yourself pipeline."""

import json
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.processes import PINCITE, seconds
from benchmarks.results import Result

ROUNDS = 5


def measure(options: Namespace, folder: Path) -> Iterator[Result]:
    line = {"id": "q", "question": options.question, "docs": [str(options.pdf.resolve())]}
    (folder / "questions.jsonl").write_text(json.dumps(line), encoding="utf-8")
    ours = [*PINCITE, "ask", options.question, options.pdf]
    theirs = [options.peer_python, options.baseline, folder]
    rounds = []
    for number in range(ROUNDS + 1):
        home = folder / f"home{number}"
        read = seconds([*PINCITE, "ask", options.lookup, options.pdf], folder / f"other{number}")
        rounds.append((seconds(ours, home), seconds(ours, home), read, seconds([*theirs, "bm25"], home)))
    first, again, read, bm25 = map(median, zip(*rounds[1:], strict=True))  # the first round only warms the disk cache
    yield Result("First question, against BM25", first, bm25, "s", 1.0)
    yield Result("First question that needs the reader, against BM25", read, bm25, "s", 1.5)
    yield Result("Same question again, against BM25", again, bm25, "s", 0.4)
    if options.hybrid_python:
        hybrid = seconds([options.hybrid_python, options.baseline, folder, "hybrid"], folder)
        yield Result("First question, against hybrid", first, hybrid, "s", 1 / 25)
