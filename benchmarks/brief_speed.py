"""Time of a brief as a ratio to a peer, each as a whole command.

    python benchmarks/brief_speed.py TENDER --peer 'COMMAND'

Each brief starts from an empty home, so it includes reading and indexing the tender. Times are of the processor, summed
over all processes and threads, which a busy machine changes least.
"""

import argparse
import os
import shlex
import statistics
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from processes import PINCITE, environment
from results import Result

TARGET = 10


def processor_seconds(command: Sequence[str | Path]) -> float:
    with tempfile.TemporaryDirectory() as home:
        before = os.times()
        subprocess.run(command, env=environment(Path(home)), check=True, capture_output=True)
        after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tender", type=Path)
    parser.add_argument("--peer", required=True, help="a command that answers one question about the same tender")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    ours, peer = (
        statistics.median(processor_seconds(command) for _ in range(arguments.repeats))
        for command in ([*PINCITE, "brief", arguments.tender, "--json"], shlex.split(arguments.peer))
    )
    print(Result("brief of a new tender", ours, peer, "s", TARGET))


if __name__ == "__main__":
    main()
