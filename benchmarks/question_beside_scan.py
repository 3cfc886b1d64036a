"""Question latency over HTTP, idle and while OCR reads a scan, in one run. Needs the `ocr` extra.

Run `python -m benchmarks.question_beside_scan [--celery] [--document FILE --question TEXT]` in the checkout.
It exits 1 if P95 beside the scan is more than twice the idle P95.
"""

import argparse
import json
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import median, quantiles

import pymupdf

from tests.service.cluster import Api, Cluster
from tests.service.processes import Postgres, eventually
from tests.service.samples import CONTRACT, PAYMENT

SCAN_PAGES = 120
MOST_RATIO = 2.0


def long_contract() -> str:
    filler = "{0}. Lot {0}\n\n{0}.1 The Supplier shall store the goods of lot {0} in warehouse {1} and insure them.\n\n"
    return CONTRACT + "\n" + "".join(filler.format(number, number % 17) for number in range(4, 999))


def scan() -> bytes:
    printed = pymupdf.open().new_page()
    printed.insert_textbox((60, 60, 535, 780), " ".join(CONTRACT.split() * 9), fontsize=11)
    picture, document = printed.get_pixmap(dpi=200).tobytes("jpeg"), pymupdf.open()
    for _ in range(SCAN_PAGES):
        page = document.new_page()
        page.insert_image(page.rect, stream=picture)
    return document.tobytes(garbage=4)


def latencies(api: Api, question: str, document: str, count: int) -> list[float]:
    found = []
    for _ in range(count):
        started = time.perf_counter()
        api.result(api.ask(question, document))
        found.append((time.perf_counter() - started) * 1000)
        time.sleep(0.05)
    return found


def summary(times: list[float]) -> dict[str, float]:
    return {"p50_ms": round(median(times), 1), "p95_ms": round(quantiles(times, n=20)[-1], 1)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--celery", action="store_true", help="Postgres, Redis and workers instead of one process")
    parser.add_argument("--document", type=Path, help="default: a generated contract of 1,000 clauses")
    parser.add_argument("--question", default=PAYMENT)
    parser.add_argument("--count", type=int, default=200, help="questions in each state")
    arguments = parser.parse_args()
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        postgres = stack.enter_context(closing(Postgres())) if arguments.celery else None
        api = stack.enter_context(closing(Cluster(home, postgres))).start().client()
        file = arguments.document
        document = api.add(file.name, file.read_bytes()) if file else api.add("contract.txt", long_contract())
        latencies(api, arguments.question, document, 10)
        idle = summary(latencies(api, arguments.question, document, arguments.count))
        job = api.upload("scan.pdf", scan())
        eventually(lambda: api.job(job)["progress"]["pages_ocred"] or api.job(job)["error"], 300)
        busy = summary(latencies(api, arguments.question, document, arguments.count))
        reading = api.job(job)
    if reading["status"] != "running":
        sys.exit(f"The scan was not being read throughout: {reading['error'] or 'it finished; lower --count'}")
    ratio = round(busy["p95_ms"] / idle["p95_ms"], 2)
    pages = reading["progress"]["pages_ocred"]
    print(json.dumps({"idle": idle, "beside_scan": busy, "p95_ratio": ratio, "pages_read": pages}, indent=2))
    return int(ratio > MOST_RATIO)


if __name__ == "__main__":
    sys.exit(main())
