"""Rules for all tests: no outside settings, seeded property tests, and what happens when a need is missing."""

import importlib.util
import os
import shutil
import subprocess
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import pytest
from hypothesis import HealthCheck, settings

if TYPE_CHECKING:
    from tests.asking import Desk

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

for name in [name for name in os.environ if name.startswith("PINCITE_")]:
    if not name.startswith(("PINCITE_TEST_", "PINCITE_MODEL_DIR", "PINCITE_READER_FOLDER", "PINCITE_JUDGE_FOLDER")):
        del os.environ[name]
# Tests rank on keywords alone unless they ask for the model, so that most need no download.
os.environ["PINCITE_EMBEDDER"] = "none"


def _importable(*modules: str) -> bool:
    return all(importlib.util.find_spec(module) for module in modules)


def _has_postgres() -> bool:
    return bool(list(Path("/usr/lib/postgresql").glob("*/bin/initdb")) or shutil.which("initdb"))


def _has_compose() -> bool:
    if shutil.which("docker-compose"):
        return True
    command = ["docker", "compose", "version"]
    return bool(shutil.which("docker")) and subprocess.run(command, capture_output=True).returncode == 0


def _has_model() -> bool:
    from pincite.backends.embedders import load_embedder
    from pincite.backends.reader.loading import ReaderLoader
    from pincite.model.settings import Settings

    settings = Settings.load(embedder="static")
    (reader := ReaderLoader(settings)).fetch()
    return load_embedder(settings).embedder is not None and reader.is_ready


NEEDS: dict[str, tuple[str, Callable[[], object]]] = {
    "ocr": ("the ocr extra", lambda: _importable("rapidocr")),
    "paddle": ("the paddle extra", lambda: _importable("paddleocr")),
    "neural": ("the neural extra", lambda: _importable("torch", "transformers")),
    "model": ("the fingerprint model and the reader's", _has_model),
    "libreoffice": ("LibreOffice", lambda: shutil.which("soffice")),
    "services": (
        "the server extra, Postgres and Redis",
        lambda: _importable("celery", "psycopg") and _has_postgres() and shutil.which("redis-server"),
    ),
    "s3": ("the server extra and SeaweedFS", lambda: _importable("s3fs") and shutil.which("weed")),
    "browser": ("Chromium", lambda: _importable("playwright") and shutil.which("chromium")),
    "firefox": ("Firefox ESR", lambda: shutil.which("firefox-esr")),
    "compose": ("docker compose", _has_compose),
    "vllm": ("a vLLM server at PINCITE_TEST_LLM_URL", lambda: os.environ.get("PINCITE_TEST_LLM_URL")),
}


@cache
def _is_met(need: str) -> bool:
    return bool(NEEDS[need][1]())


def pytest_runtest_setup(item: pytest.Item) -> None:
    for need in (mark.name for mark in item.iter_markers() if mark.name in NEEDS):
        if not _is_met(need):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"left out: needs {NEEDS[need][0]}")


@pytest.fixture(autouse=True)
def _own_home(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("PINCITE_HOME", str(tmp_path / "home"))


@pytest.fixture
def desk(tmp_path: Path) -> "Desk":
    from tests.asking import Desk

    return Desk(tmp_path)


@pytest.fixture(scope="session")
def reading_desk(tmp_path_factory: pytest.TempPathFactory) -> "Desk":
    """With the default models, loaded once. A test that takes it is marked `model`."""
    from tests.asking import Desk

    return Desk(tmp_path_factory.mktemp("reading"), embedder="static")


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs `pincite WORDS` in an empty folder, and gives its exit status, standard output and standard error."""
    from pincite.cli.main import main

    (folder := tmp_path / "work").mkdir()
    monkeypatch.chdir(folder)

    def run(*words):
        try:
            status = main(words)
        except SystemExit as exit:
            status = exit.code
        return status, *capsys.readouterr()

    return run
