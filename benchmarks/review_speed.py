"""A review of a 50-page bid against a 150-page tender, beside the do-it-yourself pipeline on that tender.

    python -m benchmarks.review_speed TENDER.pdf --baseline baseline.py [--bid FILE]

Both start cold, and are measured in CPU time. Without --bid, one is made from the tender: a response table that
rewords each requirement, so that the reader has to read it, and then other text of the tender as its prose.
"""

import argparse
import json
import os
import random
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import docx

from benchmarks.processes import PINCITE, seconds
from benchmarks.results import Result
from pincite import Library

_CHARACTERS = 50 * 800


def cpu_seconds(command: Sequence[str | Path], home: Path) -> float:
    before = os.times()
    seconds(command, home)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def made_bid(tender: Path, folder: Path) -> tuple[Path, int]:
    (blank := folder / "blank.txt").write_text("-\n" + "_" * 40 + " x", encoding="utf-8")
    with Library(folder / "making", reader="none") as library:
        asked = [result.label for result in library.review(tender, blank).rows[0].results]
        paragraphs = library.parse(tender, fingerprints=False).text.replace("\t", " ").splitlines()
    bid, chance = docx.Document(), random.Random(0)
    table = bid.add_table(0, 3)
    reworded = ("我方" + "".join(char for char in words if chance.random() > 0.15) for words in asked)
    rows = [("招标要求", "投标响应", "偏离情况"), *zip(asked, reworded, ["无偏离"] * len(asked), strict=True)]
    for row in rows:
        for cell, words in zip(table.add_row().cells, row, strict=True):
            cell.text = words
    length = sum(len("".join(row)) for row in rows)
    for paragraph in chance.sample(paragraphs, len(paragraphs)):
        if (length := length + len(paragraph)) < _CHARACTERS:
            bid.add_paragraph(paragraph)
    bid.save(str(folder / "bid.docx"))
    return folder / "bid.docx", len(asked)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tender", type=Path)
    parser.add_argument("--baseline", type=Path, required=True, help="the peer's script, run as: SCRIPT SET bm25")
    parser.add_argument("--peer-python", default=sys.executable, help="a Python with the peer's packages")
    parser.add_argument("--bid", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        bid, count = (options.bid, 0) if options.bid else made_bid(options.tender, folder)
        line = {"id": "q", "question": "质保期是多久？", "docs": [str(options.tender.resolve())]}
        (folder / "questions.jsonl").write_text(json.dumps(line), encoding="utf-8")
        peer = min(cpu_seconds([options.peer_python, options.baseline, folder, "bm25"], folder) for _ in range(2))
        ours = cpu_seconds([*PINCITE, "review", options.tender, bid, "--json"], folder / "home")
    result = Result("Review, against BM25", ours, peer, "s of CPU", 40, detail=f"{count} requirements" * bool(count))
    print(result)
    return int(result.used > 1)


if __name__ == "__main__":
    sys.exit(main())
