"""Fetch a model from the hub once, and keep only what is made from it."""

import hashlib
import os
import queue
import shutil
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from pincite.model.errors import SetupError
from pincite.model.progress import OnProgress, Progress
from pincite.model.settings import Settings

_TICK_SECONDS = 0.5  # how often a wait reports progress, which is when a job can be cancelled


@dataclass(frozen=True)
class HubModel:
    repository: str
    revision: str  # a commit, so that a change upstream cannot break a release
    files: Mapping[str, str]  # each file's SHA-256, by its path in the repository
    folder_setting: str  # the setting that names a folder to use instead of a download

    def failure(self, code: str, cause: str) -> SetupError:
        variable = "PINCITE_" + self.folder_setting.upper().removeprefix("PINCITE_")
        remedy = f"Try again when online, or set {variable} to a folder that holds the model."
        return SetupError(code, f"{self.repository} could not be downloaded: {cause}.", remedy)


def model_folder(settings: Settings) -> Path:
    from platformdirs import user_cache_path

    return settings.model_dir or user_cache_path("pincite")


def prepared(
    target: Path,
    model: HubModel,
    folder: Path | None,
    make: Callable[[Path, Path], None],
    settings: Settings,
    on_progress: OnProgress,
) -> None:
    """See that the folder `target` is there. `make(source, empty_folder)` fills it from the model's files."""
    if target.exists():
        return
    downloaded, unfinished = (target.with_name(f"{target.name}.{end}") for end in ("download", "unfinished"))
    deadline = time.monotonic() + settings.download_timeout

    def tick(progress: Progress) -> None:
        on_progress(progress)
        if time.monotonic() > deadline:
            cause = f"it took over {settings.download_timeout:g} s (PINCITE_DOWNLOAD_TIMEOUT); the next try continues"
            raise model.failure("model_unavailable", cause)

    with _locked(target, tick):
        if target.exists():
            return
        if folder is None:
            for name in model.files:
                _download(model, name, downloaded / name, settings.download_stall_timeout, tick)
        shutil.rmtree(unfinished, ignore_errors=True)
        unfinished.mkdir()
        try:
            make(folder or downloaded, unfinished)
            unfinished.rename(target)
        finally:
            shutil.rmtree(unfinished, ignore_errors=True)
        shutil.rmtree(downloaded, ignore_errors=True)


@contextmanager
def _locked(target: Path, tick: OnProgress) -> Iterator[None]:
    from filelock import FileLock, Timeout

    target.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(target.with_name(f"{target.name}.lock"), timeout=_TICK_SECONDS)
    while not lock.is_locked:
        try:
            lock.acquire()
        except Timeout:
            tick(Progress("download"))
    try:
        yield
    finally:
        lock.release()


def _download(model: HubModel, name: str, path: Path, stall_seconds: float, tick: OnProgress) -> None:
    """Continue what an earlier try left. `hf_hub_download` would start again, and cannot be stopped."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()
    if _sha256(path) == model.files[name]:
        return
    progress, arrived_at = Progress("download"), None
    with path.open("r+b") as file, closing(_Transfer(model, name, path.stat().st_size)) as transfer:
        for piece in transfer.pieces():
            if piece:
                file.seek(piece.offset)
                file.write(piece.data)
                file.truncate()
                progress, arrived_at = Progress("download", file.tell(), piece.total), time.monotonic()
            # A mirror may fetch the whole file before it answers: HF_HUB_DOWNLOAD_TIMEOUT bounds that wait.
            elif arrived_at and time.monotonic() - arrived_at > stall_seconds:
                raise model.failure("model_unavailable", f"nothing of {name} arrived for {stall_seconds:g} s")
            tick(progress)
    if _sha256(path) != model.files[name]:
        path.unlink()
        raise model.failure("model_damaged", f"{name} does not have the expected SHA-256, and was not used")


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@dataclass(frozen=True)
class _Piece:
    offset: int
    data: bytes
    total: int  # the file's size, or 0 if the server does not say


class _Transfer:
    """Receives a file on a thread, because a read from a silent socket cannot be interrupted."""

    def __init__(self, model: HubModel, name: str, offset: int) -> None:
        self._model, self._name = model, name
        self._received: queue.SimpleQueue[_Piece | Exception | None] = queue.SimpleQueue()
        self._closed = False
        threading.Thread(target=self._receive, args=(offset,), name="download", daemon=True).start()

    def pieces(self) -> Iterator[_Piece | None]:
        """What arrives, and None for each tick in which nothing does."""
        while True:
            try:
                piece = self._received.get(timeout=_TICK_SECONDS)
            except queue.Empty:
                yield None
                continue
            if piece is None:
                return
            if isinstance(piece, Exception):
                cause = str(piece).strip().partition("\n")[0].rstrip(".") or type(piece).__name__
                raise self._model.failure("model_unavailable", cause) from piece
            yield piece

    def close(self) -> None:
        self._closed = True

    def _receive(self, offset: int) -> None:
        try:
            with suppress(_RangeRefusedError):
                return self._stream(offset)
            return self._stream(0)
        except Exception as error:  # handed to the caller's thread
            self._received.put(error)

    def _stream(self, offset: int) -> None:
        from huggingface_hub import constants, get_session, hf_hub_url
        from huggingface_hub.utils import build_hf_headers, hf_raise_for_status  # type: ignore[attr-defined]

        endpoint = os.environ.get("HF_ENDPOINT", "").rstrip("/") or None
        url = hf_hub_url(self._model.repository, self._name, revision=self._model.revision, endpoint=endpoint)
        headers = build_hf_headers(library_name="pincite", token=False) | {"Accept-Encoding": "identity"}
        headers |= {"Range": f"bytes={offset}-"} if offset else {}
        patience = constants.HF_HUB_DOWNLOAD_TIMEOUT
        with get_session().stream("GET", url, headers=headers, timeout=(5, patience, 5, 5)) as reply:
            if reply.status_code == 416 and offset:
                raise _RangeRefusedError
            hf_raise_for_status(reply)
            offset = offset if reply.status_code == 206 else 0
            total = offset + int(reply.headers["content-length"]) if "content-length" in reply.headers else 0
            for data in reply.iter_bytes():
                if self._closed:
                    return
                self._received.put(_Piece(offset, data, total))
                offset += len(data)
        self._received.put(None)


class _RangeRefusedError(Exception):
    """What an earlier try left is as long as the file, yet is not the file."""
