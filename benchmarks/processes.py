"""Time whole commands."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import psutil

PINCITE = [sys.executable, "-m", "pincite"]


def environment(home: Path) -> dict[str, str]:
    variables = os.environ | {"PINCITE_HOME": str(home)}
    variables.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    return variables


def seconds(command: Sequence[str | Path], home: Path) -> float:
    started = time.perf_counter()
    subprocess.run(command, env=environment(home), check=True, capture_output=True)
    return time.perf_counter() - started


def peak_megabytes(command: Sequence[str | Path], home: Path) -> float:
    """Resident memory of the command and its children together."""
    peak = 0
    with subprocess.Popen(command, env=environment(home), stdout=subprocess.DEVNULL) as run:
        parent = psutil.Process(run.pid)
        while run.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in [parent, *parent.children(recursive=True)]))
            time.sleep(0.01)
    if run.returncode:
        raise subprocess.CalledProcessError(run.returncode, command)
    return peak / 2**20
