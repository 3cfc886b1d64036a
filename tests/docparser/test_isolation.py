import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from pincite.docparser.process.isolation import Limits, call, started_ahead, stream
from pincite.model.errors import InputError, UnavailableError

WORK = "tests.docparser.misbehaving"
PATIENT = Limits(seconds=60)


def test_values_arrive_whatever_the_child_prints() -> None:
    assert list(stream(f"{WORK}:chatter", name="a.pdf", limits=PATIENT)) == [0, 1, 2]


def test_a_hang_ends_at_the_deadline() -> None:
    with pytest.raises(InputError, match=r"a\.pdf made no progress"):
        call(f"{WORK}:hang", name="a.pdf", limits=Limits(seconds=0.5))


def test_a_crash_is_an_error_that_names_the_file() -> None:
    with pytest.raises(UnavailableError, match=r"a\.pdf") as caught:
        call(f"{WORK}:crash", name="a.pdf", limits=PATIENT)
    assert caught.value.code == "parser_crashed"


@pytest.mark.skipif(sys.platform != "linux", reason="memory is capped on Linux only")
def test_memory_is_capped() -> None:
    with pytest.raises(InputError, match="more memory"):
        call(f"{WORK}:eat_memory", name="a.pdf", limits=Limits(60, memory_mb=200))


def test_an_exception_while_waiting_kills_the_child() -> None:
    pids: list[int] = []

    def cancel() -> None:
        if pids:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        for pid in stream(f"{WORK}:hang", name="a.pdf", limits=PATIENT, on_wait=cancel):
            pids.append(pid)
    assert not psutil.pid_exists(pids[0])


def test_the_child_dies_with_its_parent() -> None:
    script = (
        "from pincite.docparser.process.isolation import Limits, stream\n"
        f"for pid in stream('{WORK}:hang', name='a', limits=Limits(600)): print(pid, flush=True)"
    )
    root = Path(__file__).parents[2]
    with subprocess.Popen(
        [sys.executable, "-c", script], stdout=subprocess.PIPE, env={"PYTHONPATH": str(root)}
    ) as parent:
        assert parent.stdout
        child = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    _, alive = psutil.wait_procs([child], timeout=5)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)


def test_a_child_started_ahead_serves_one_call_or_is_ended() -> None:
    before = set(psutil.Process().children())
    with started_ahead(WORK):
        (child,) = set(psutil.Process().children()) - before
        with closing(stream(f"{WORK}:hang", name="a.pdf", limits=PATIENT)) as pids:
            assert next(pids) == child.pid
    with started_ahead(WORK):
        pass
    assert set(psutil.Process().children()) <= before


def test_for_many_calls_a_child_always_waits_and_none_is_left() -> None:
    before = set(psutil.Process().children())
    with started_ahead(WORK, each_time=True):
        for _ in range(2):
            (child,) = set(psutil.Process().children()) - before
            with closing(stream(f"{WORK}:hang", name="a.pdf", limits=PATIENT)) as pids:
                assert next(pids) == child.pid
    assert set(psutil.Process().children()) <= before


@pytest.mark.skipif(sys.platform != "linux", reason="pages are shared on Linux only")
@pytest.mark.parametrize("failure", [None, "in a fork"])
def test_shared_work_arrives_whole_and_in_order(failure: str | None) -> None:
    numbers, pids = zip(*call(f"{WORK}:share", failure, name="a.pdf", limits=PATIENT), strict=True)
    assert numbers == tuple(range(12)) and len(set(pids)) == 3


def test_a_failure_in_shared_work_is_reported_as_any_other() -> None:
    with pytest.raises(InputError, match="more memory"):
        call(f"{WORK}:share", "everywhere", name="a.pdf", limits=PATIENT)


def test_a_killed_child_leaves_no_temporary_files() -> None:
    with closing(stream(f"{WORK}:litter", name="a.doc", limits=PATIENT)) as folders:
        assert (folder := Path(next(folders))).is_dir()
    assert not folder.exists()


def test_no_read_waits_on_the_childs_standard_input() -> None:
    assert call(f"{WORK}:standard_input", name="a.pdf", limits=PATIENT) == b""
