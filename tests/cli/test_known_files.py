"""`ask` about files that were read before skips the library, and must not be told apart from it."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

from pincite import Library
from pincite.model.progress import ignore_progress
from pincite.pipeline.shortcut import ask_known
from pincite.store import known_files, schema
from tests.service.processes import PINCITE
from tests.service.samples import CONTRACT, PAYMENT


def known(*files):
    return ask_known(PAYMENT, files, ignore_progress)


def sql(home, statement):
    with closing(sqlite3.connect(home / "pincite.db")) as connection, connection:
        return connection.execute(statement).fetchall()


def test_the_queries_were_written_for_the_current_schema():
    assert known_files.REVISION == schema.HEAD


def test_the_answer_is_the_librarys_and_counts_as_a_use(run, tmp_path):
    Path("old").mkdir()
    Path("old/supply.txt").write_text(CONTRACT.replace("45 days", "60 days"))
    files = ["supply.txt", "old/supply.txt", "./supply.txt"]
    assert known(*files) is None
    with Library() as library:
        expected = library.ask(PAYMENT, files)
    untimed = [msgspec.to_builtins(answer) | {"timings_ms": None} for answer in (expected, known(*files))]
    assert untimed[0] == untimed[1]
    assert sql(tmp_path / "home", "SELECT uses FROM documents") == [(2,), (2,)]


def test_a_second_command_loads_no_sqlalchemy(run):
    run("ask", PAYMENT, "supply.txt")
    command = [sys.executable, "-X", "importtime", *PINCITE[1:], "ask", PAYMENT, "supply.txt", "--json"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert "45 days" in json.loads(done.stdout)["answer"] and "sqlalchemy" not in done.stderr


def test_an_edited_file_is_read_again(run):
    run("ask", PAYMENT, "supply.txt")
    Path("supply.txt").write_text(CONTRACT.replace("45 days", "60 days"))
    assert known("supply.txt") is None and "60 days" in run("ask", PAYMENT, "supply.txt")[1]
    Path("supply.txt").write_text(CONTRACT)
    assert "45 days" in known("supply.txt").answer


@pytest.mark.parametrize("change", ["deleted", "files lost", "setting", "newer store", "damaged store"])
def test_anything_unusual_is_left_to_the_library(run, tmp_path, monkeypatch, change):
    run("ask", PAYMENT, "supply.txt")
    assert known("supply.txt")
    if change == "deleted":
        run("delete", "supply.txt")
    elif change == "files lost":
        shutil.rmtree(tmp_path / "home/files")
    elif change == "setting":
        monkeypatch.setenv("PINCITE_LABEL_PATTERNS", r"clause=Term (\d+)")
    elif change == "newer store":
        sql(tmp_path / "home", "UPDATE alembic_version SET version_num = '9999'")
    else:
        (tmp_path / "home/pincite.db").write_bytes(b"not a database" * 100)
    assert known("supply.txt") is None
    assert run("ask", PAYMENT, "supply.txt")[0] == int(change.endswith("store"))
