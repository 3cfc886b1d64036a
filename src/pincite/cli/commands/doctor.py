"""Say what is installed and reachable, what is missing, and how to get it."""

import argparse
import shutil
import sqlite3
import uuid
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Literal

from pincite.cli import options
from pincite.cli.output.terminal import one_line, print_json, styled
from pincite.model.errors import PinciteError, SetupError, UnavailableError
from pincite.model.settings import Settings

State = Literal["ok", "off", "failed"]  # `off` is an optional part that is not there
_COLOURS = {"ok": "green", "off": "yellow", "failed": "red"}
_OLDEST_SQLITE = (3, 35)  # RETURNING
_LOW_DISK_MB = 500


@dataclass(frozen=True, slots=True)
class Finding:
    part: str
    state: State
    message: str


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    settings, findings = Settings.load(), []
    for part, examine in _PARTS.items():
        try:
            finding = Finding(part, *examine(settings))
        except PinciteError as error:
            finding = Finding(part, "failed", str(error))
        findings.append(finding)
        if not arguments.json:
            print(styled(f"{finding.state:<7}", _COLOURS[finding.state]), f"{part:<15}", one_line(finding.message))
    if arguments.json:
        print_json({"checks": findings})
    return int(any(finding.state == "failed" for finding in findings))


def _database(settings: Settings) -> tuple[State, str]:
    from pincite.store import schema
    from pincite.store.database import Database
    from pincite.store.rows import keys

    with closing(Database(settings)) as database:
        if database.is_sqlite and sqlite3.sqlite_version_info < _OLDEST_SQLITE:
            raise SetupError("old_sqlite", f"SQLite {sqlite3.sqlite_version} is too old.", "Use a Python with 3.35.")
        schema.ensure_current(database)
        with database.read() as connection:
            access = "API keys are required" if keys.any_made(connection) else "no API keys, so loopback only"
    return "ok", f"{database.name} ({access})"


def _files(settings: Settings) -> tuple[State, str]:
    from pincite.store.files.blobs import disk_errors
    from pincite.store.files.opening import open_blobs

    blobs, folder = open_blobs(settings), f".doctor-{uuid.uuid4().hex}"
    blobs.write(f"{folder}/probe", b"probe")
    blobs.delete_folder(folder)
    with disk_errors(settings.home):
        settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        free_mb = shutil.disk_usage(settings.home).free >> 20
    if free_mb < _LOW_DISK_MB:
        raise UnavailableError("disk_full", f"Only {free_mb} MB are free in {settings.home}.", "Free some space.")
    return "ok", f"{settings.blob_url or settings.home / 'files'} ({free_mb / 1024:,.1f} GB free in the home)"


def _jobs(settings: Settings) -> tuple[State, str]:
    from pincite.workers import on_celery as broker
    from pincite.workers import webhooks

    webhooks.check_settings(settings)
    if not settings.broker_url:
        return "ok", "run by `pincite serve` itself"
    with closing(broker.CeleryWaker(settings)) as waker:
        if not waker.is_healthy():
            return "failed", "Redis does not answer. Check that it runs, and PINCITE_BROKER_URL."
    return "ok", "Redis answers; `pincite worker` runs the jobs"


def _fingerprints(settings: Settings) -> tuple[State, str]:
    from pincite.backends.downloads import model_folder
    from pincite.backends.embedders import model_is_ready

    if settings.embedder == "none":
        return "off", "Ranking uses keywords alone. Unset PINCITE_EMBEDDER to add the model."
    if settings.embedder == "neural" or settings.reranker:
        _require_neural()
    if model_is_ready(settings):
        return "ok", f"{settings.embedder}, in {model_folder(settings)}"
    return "off", "The first question fetches the model. Offline, name a copy in PINCITE_EMBEDDER_FOLDER."


def _reader(settings: Settings) -> tuple[State, str]:
    from pincite.backends.reader.loading import ReaderLoader

    loader = ReaderLoader(settings)
    if loader.engine == "none":
        return "off", "Answers come from words alone, and are less often right. Set PINCITE_READER=onnx."
    if loader() and loader.judge():
        return "ok", loader.engine
    if loader():
        return (
            "off",
            "The next question fetches its judge. Offline, name a copy in PINCITE_JUDGE_FOLDER.",
        )
    return "off", "The first question fetches the model. Offline, name a copy in PINCITE_READER_FOLDER."


def _require_neural() -> None:
    from importlib.util import find_spec

    from pincite.model.errors import missing_extra

    if not (find_spec("torch") and find_spec("transformers")):
        raise missing_extra("neural", "Neural ranking")


def _ocr(settings: Settings) -> tuple[State, str]:
    from pincite.docparser.ocr.engines import engine_name, why_unavailable

    if not (error := why_unavailable(settings)):
        return "ok", engine_name(settings)
    return "off" if settings.ocr_engine in (None, "none") else "failed", str(error)


def _libreoffice(_: Settings) -> tuple[State, str]:
    from pincite.docparser.readers.word.libreoffice import libreoffice_available

    if libreoffice_available():
        return "ok", "found"
    return "off", "It reads .doc, .rtf and .odt, and draws Word pages. Install it: apt install libreoffice-writer"


def _language_model(settings: Settings) -> tuple[State, str]:
    if not settings.llm_url:
        return "off", "Answers are extractive. For a language model, set PINCITE_LLM_URL."
    from pincite.answer.readers.language_model.trial import tried

    works, message = tried(replace(settings, llm_retries=0))
    return "ok" if works else "failed", message


_PARTS: dict[str, Callable[[Settings], tuple[State, str]]] = {
    "database": _database,
    "files": _files,
    "jobs": _jobs,
    "fingerprints": _fingerprints,
    "reader": _reader,
    "ocr": _ocr,
    "libreoffice": _libreoffice,
    "language model": _language_model,
}
