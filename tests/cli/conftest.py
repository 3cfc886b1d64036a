from pathlib import Path

import pytest

from pincite.cli.main import main
from tests.service.samples import CONTRACT


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    (folder := tmp_path / "work").mkdir()
    monkeypatch.chdir(folder)
    Path("supply.txt").write_text(CONTRACT)

    def run(*words):
        try:
            status = main(words)
        except SystemExit as exit:
            status = exit.code
        return status, *capsys.readouterr()

    return run
