"""Speed of comparisons, as ratios within one run.

    python benchmarks/compare_speed.py BASE [OTHER] [--peer 'COMMAND']

Times one comparison of two parsed documents against the peer's command, then a batch of 50 against a batch of 5. The
batch is made of copies of BASE with seeded edits, all parsed beforehand. Without OTHER, the first of them stands in.
"""

import argparse
import random
import shlex
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from compare_quality import Editor, lines_of, save

from pincite import Library


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("base", type=Path)
    parser.add_argument("other", type=Path, nargs="?")
    parser.add_argument("--peer", help="a command that handles one such document")
    parser.add_argument("--batch", type=int, default=50, help="the large batch; the small one is a tenth of it")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Library(Path(folder, "home")) as library:
        base, lines, copies = library.add(arguments.base), lines_of(library, arguments.base), []
        for number in range(arguments.batch):
            editor = Editor(lines, random.Random(number))
            editor.edit()
            copies.append(library.add(save(editor.lines, Path(folder, f"{number}.docx"))))
        other = library.add(arguments.other) if arguments.other else copies[0]
        library.compare(base, [other, *copies])  # builds the indexes, which a parsed document has in the service
        pair = seconds(lambda: library.compare(base, other))
        print(f"one pair: {pair:.3f} s, {len(library.compare(base, other).comparisons[0].changes)} changes")
        if arguments.peer:
            peer = seconds(lambda: subprocess.run(shlex.split(arguments.peer), check=True, capture_output=True))
            print(f"peer: {peer:.3f} s; pair / peer = {pair / peer:.2f}")
        few = copies[: max(1, arguments.batch // 10)]
        small, large = seconds(lambda: library.compare(base, few)), seconds(lambda: library.compare(base, copies))
        print(f"{len(few)}: {small:.2f} s; {len(copies)}: {large:.2f} s; ratio {large / small:.1f}")


if __name__ == "__main__":
    main()
