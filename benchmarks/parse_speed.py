"""DocParser against pymupdf4llm's default on text PDFs, and its memory as a document grows.

Usage: python benchmarks/parse_speed.py [--peer-pages N] [--memory] FILE.pdf...

Times are CPU seconds, and DocParser's include starting its child process. pymupdf4llm is timed on N evenly spaced
pages, after its model has loaded. --memory repeats the first file ten times and compares peak resident memory.
Needs `pip install pymupdf4llm psutil`.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import psutil
import pymupdf

from pincite.docparser.parser import DocParser, OcrNeededError
from pincite.docparser.source import source_of
from pincite.model.settings import Settings

PARSE = """
import sys, pathlib
from pincite.docparser.parser import DocParser, Settings
from pincite.docparser.source import source_of
DocParser(Settings()).parse(source_of([pathlib.Path(sys.argv[1])]))
"""


def cpu_seconds() -> float:
    return sum(os.times()[:4])


def compare(path: Path, peer_pages: int) -> None:
    import pymupdf4llm

    started, clock = cpu_seconds(), time.perf_counter()
    try:
        pages = len(DocParser(Settings()).parse(source_of([path]), allow_ocr=False).pages)
    except OcrNeededError:
        print(f"{path.name}: left out, since it needs OCR")
        return
    ours, wall = cpu_seconds() - started, time.perf_counter() - clock
    sample = list(range(0, pages, max(1, pages // peer_pages)))
    pymupdf4llm.to_markdown(str(path), pages=[0])
    started = cpu_seconds()
    pymupdf4llm.to_markdown(str(path), pages=sample)
    theirs = (cpu_seconds() - started) / len(sample)
    print(
        f"{path.name}: {pages} pages in {ours:.2f} s ({wall:.2f} s on the clock), {1000 * ours / pages:.1f} ms a page; "
        f"pymupdf4llm {1000 * theirs:.0f} ms a page; {theirs * pages / ours:.0f} times as fast"
    )


def peak_megabytes(path: Path) -> float:
    """Of the caller and its child together."""
    peak = 0
    with subprocess.Popen([sys.executable, "-c", PARSE, str(path)]) as run:
        caller = psutil.Process(run.pid)
        while run.poll() is None:
            try:
                peak = max(peak, sum(each.memory_info().rss for each in [caller, *caller.children()]))
            except psutil.Error:
                continue
            time.sleep(0.005)
    return peak / 2**20


def compare_memory(path: Path) -> None:
    with tempfile.TemporaryDirectory() as folder, pymupdf.open(path) as one, pymupdf.open() as ten:
        for _ in range(10):
            ten.insert_pdf(one)
        ten.save(Path(folder) / "ten.pdf", garbage=4)
        small, large = peak_megabytes(path), peak_megabytes(Path(folder) / "ten.pdf")
        print(f"memory: {small:.0f} MB at {len(one)} pages, {large:.0f} MB at {len(ten)}; {large / small:.1f} times")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--peer-pages", type=int, default=20)
    parser.add_argument("--memory", action="store_true")
    options = parser.parse_args()
    if options.memory:
        compare_memory(options.files[0])
    else:
        for file in options.files:
            compare(file, options.peer_pages)
