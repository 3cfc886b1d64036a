"""The speed benchmarks, each beside its peer in one run. Exits 1 if a target is missed.

    python -m benchmarks.speed TENDER.pdf [--baseline baseline.py] [--only NAME...] [--rooms FOLDER] [--plot FILE.png]

Give it a PDF of about 150 pages, on an idle machine. It needs the `test` and `benchmark` dependency groups.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks import cold_start, http_load, scaling, search, warm_questions
from benchmarks.results import plot

BENCHMARKS = {
    "cold": cold_start.measure,
    "warm": warm_questions.measure,
    "http": http_load.measure,
    "archive": scaling.archive,
    "pages": scaling.pages,
    "documents": scaling.documents,
    "workers": scaling.workers,
    "search": search.embedded,
    "search-postgres": search.shared,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pdf", type=Path)
    parser.add_argument("--question", default="第三章第二节提到的付款节点是否与附件五的表格一致？")
    parser.add_argument("--lookup", default="预付款占合同总价的多少？", help="a question that needs the reader")
    parser.add_argument("--baseline", type=Path, help="the peer's script, run as: SCRIPT SET bm25|hybrid")
    parser.add_argument("--peer-python", default=sys.executable, help="a Python with the peer's packages")
    parser.add_argument("--hybrid-python", help="one that also has sentence-transformers")
    parser.add_argument("--only", nargs="+", choices=BENCHMARKS, default=list(BENCHMARKS))
    parser.add_argument("--rooms", type=Path, help="keep the documents of the search benchmarks here, for later runs")
    parser.add_argument("--plot", type=Path)
    options, results = parser.parse_args(), []
    for name in options.only:
        if name in ("cold", "warm") and not options.baseline:
            print(f"left out: {name}, which needs --baseline")
            continue
        with tempfile.TemporaryDirectory() as folder:
            for result in BENCHMARKS[name](options, Path(folder)):
                results.append(result)
                print(result, flush=True)
    if options.plot:
        plot(results, options.plot)
    return int(any(result.used > 1 for result in results))


if __name__ == "__main__":
    sys.exit(main())
