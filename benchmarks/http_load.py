"""Warm questions over HTTP, all different: one at a time, and arriving at a fixed rate."""

import random
import time
from argparse import Namespace
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from statistics import quantiles

from benchmarks.results import Result
from pincite.language.folding import is_chinese
from tests.service.cluster import Cluster

RATE, SECONDS, ALONE = 28, 20, 100


def questions_about(text: str, count: int) -> list[str]:
    pick, chinese, found = random.Random(1), is_chinese(text), set[str]()
    while len(found) < count:
        words = text[(start := pick.randrange(len(text) - 60)) : start + 60].split()
        found.add(f"{''.join(words)[:14]}的期限是多久？" if chinese else f"How long for {' '.join(words[1:-1])}?")
    return pick.sample(sorted(found), count)


def p95(call: Callable[[str], object], questions: list[str], rate: float | None) -> float:
    """At a rate, time counts from when a question was due, so that a queue cannot hide."""
    begun = time.perf_counter()

    def timed(number: int) -> float:
        due = begun + number / rate if rate else time.perf_counter()
        time.sleep(max(0.0, due - time.perf_counter()))
        call(questions[number])
        return time.perf_counter() - due

    with ThreadPoolExecutor(64 if rate else 1) as pool:
        return quantiles(pool.map(timed, range(len(questions))), n=20)[-1]


def measure(options: Namespace, folder: Path) -> Iterator[Result]:
    with closing(Cluster(folder)) as cluster:
        api = cluster.start().client()
        document = api.add(options.pdf.name, options.pdf.read_bytes())
        questions = questions_about(api.get(f"/v1/documents/{document}").json()["text"], 20 + ALONE + RATE * SECONDS)

        def ask(question: str) -> None:
            api.result(api.ask(question, document))

        p95(ask, questions[:20], None)
        for name, part, rate, target in (
            ("HTTP P95, alone", questions[20 : 20 + ALONE], None, 0.3),
            (f"HTTP P95, {RATE} a second", questions[20 + ALONE :], RATE, 1.4),
        ):
            ours, health = p95(ask, part, rate), p95(lambda _: api.get("/healthz"), part[:ALONE], rate)
            yield Result(
                name,
                ours,
                target,
                "s allowed",
                1,
                detail=f"{ours / health:.0f} times /healthz ({1000 * health:.1f} ms)",
            )
