"""How the cost grows with pages, documents and workers, and what an archived shard costs to recall."""

import time
from argparse import Namespace
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from multiprocessing import get_context
from pathlib import Path
from statistics import median, quantiles

import psutil
import pymupdf

from benchmarks.processes import PINCITE, peak_megabytes, seconds
from benchmarks.results import Result
from pincite import Library
from pincite.model.settings import Settings
from tests.service.cluster import Cluster

CHARACTERS_A_DOCUMENT = 20_000
TIGHT_CAP_MB = 128


def pages(options: Namespace, folder: Path) -> Iterator[Result]:
    with pymupdf.open(options.pdf) as one, pymupdf.open() as ten:
        for _ in range(10):
            ten.insert_pdf(one)
        ten.save(folder / "ten.pdf", garbage=4)
    for name, measured, unit, target in (("time", seconds, "s", 11), ("memory", peak_megabytes, "MB", 3)):
        large, small = (
            measured([*PINCITE, "ask", options.question, file], folder / f"{name}-{file.stem}")
            for file in (folder / "ten.pdf", options.pdf)
        )
        yield Result(f"Ten times the pages: {name}", large, small, unit, target)


def documents(options: Namespace, folder: Path) -> Iterator[Result]:
    with Library(folder / "home") as library:
        text, ids = library.parse(options.pdf).text, []
        for number in range(500):
            start = number * 211 % (len(text) - CHARACTERS_A_DOCUMENT)
            (file := folder / f"{number}.txt").write_text(text[start : start + CHARACTERS_A_DOCUMENT], encoding="utf-8")
            ids.append(library.add(file).document_id)
    (few, _), (many, grown) = (_ask_all(folder / "home", options.lookup, ids[:count]) for count in (50, 500))
    tight, tight_grown = _ask_all(folder / "home", options.lookup, ids, memory_cap_mb=TIGHT_CAP_MB)
    detail = f"({tight:.3g} s and {tight_grown:.0f} MB when they outgrow a cap of {TIGHT_CAP_MB} MB)"
    yield Result("500 documents against 50: time", many, few, "s", 10, detail=detail)
    yield Result("500 documents: memory, against the cap", grown, Settings().memory_cap_mb, "MB", 1)


def _ask_all(home: Path, question: str, ids: list[str], **settings: int) -> tuple[float, float]:
    """In a process of its own, so that it cannot use memory that an earlier run freed."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_seconds_and_growth, home, question, ids, settings).result()


def _seconds_and_growth(home: Path, question: str, ids: list[str], settings: dict[str, int]) -> tuple[float, float]:
    with Library(home, **settings) as library:
        library.ask(question, ids[:1])
        before, runs = psutil.Process().memory_info().rss, []
        for _ in range(7):
            started = time.perf_counter()
            library.ask(question, ids)
            runs.append(time.perf_counter() - started)
        return median(runs), (psutil.Process().memory_info().rss - before) / 2**20


def workers(options: Namespace, folder: Path) -> Iterator[Result]:
    with pymupdf.open(options.pdf) as pdf:
        files, count = [pdf.tobytes() + b"%" * number for number in range(1, 10)], len(pdf)
    rates = []
    for number in (2, 1):
        with closing(Cluster(folder / str(number), parse_threads=number)) as cluster:
            api = cluster.start().client()
            api.add("first.pdf", files[0])
            started = time.perf_counter()
            for job in [api.upload("tender.pdf", file) for file in files[1:]]:
                api.result(job)
            rates.append(count * len(files[1:]) / (time.perf_counter() - started))
    yield Result("Two parse workers against one", *rates, "pages/s", 1.7, higher_is_better=True)


def archive(options: Namespace, folder: Path) -> Iterator[Result]:
    """Each recall starts with the document closed, so it includes mapping the file."""
    with Library(folder) as library:
        ref, shards = library._ref(options.pdf), library._pipeline.questions.shards
        (document,) = shards.open([ref])
        times = []
        for shard in range(len(document.index.shard_tokens)):
            shards.forget(ref.tenant, ref.parse_id)
            started = time.perf_counter()
            document.shard_sentences(shard)
            times.append(1000 * (time.perf_counter() - started))
    yield Result("Recall of an archived shard, P99", quantiles(times, n=100)[-1], 15, "ms allowed", 1)
