"""Questions to a process that has the document open, beside the CPU time of the do-it-yourself pipeline."""

import json
import resource
import time
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from statistics import mean, median, quantiles

from benchmarks.processes import seconds
from benchmarks.results import Result
from pincite import Library
from pincite.compare.checklists import questions_of
from pincite.model.settings import Settings


def measure(options: Namespace, folder: Path) -> Iterator[Result]:
    line = {"id": "q", "question": options.question, "docs": [str(options.pdf.resolve())]}
    (folder / "questions.jsonl").write_text(json.dumps(line), encoding="utf-8")
    peer, spent, waited = [], [], []
    with Library(folder / "home") as library:
        document = library.add(options.pdf)
        library.ask(options.lookup, document)
        for number, question in enumerate(2 * list(questions_of("tender", Settings.load()))):
            if number % 12 == 0:  # in turns, since the machine's speed drifts
                before = _children_seconds()
                seconds([options.peer_python, options.baseline, folder, "bm25"], folder)
                peer.append(_children_seconds() - before)
            cpu, clock = time.process_time(), time.perf_counter()
            library.ask(question, document)
            spent.append(time.process_time() - cpu)
            waited.append(time.perf_counter() - clock)
    yield Result("Warm question, mean CPU time, against BM25", mean(spent), median(peer), "s", 0.25)
    yield Result("Warm question, P95, against 1.4 s", quantiles(waited, n=20)[-1], 1.4, "s", 1.0)


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
