"""The reader's model that the settings name, fetched and prepared on first use."""

import threading
import time
from functools import cache
from pathlib import Path
from zlib import crc32

from pincite.backends import fitted
from pincite.backends.downloads import HubModel, model_folder, prepared
from pincite.backends.reader import shape
from pincite.backends.reader.engines import OnnxEngine, TorchEngine
from pincite.backends.reader.model import ReaderModel
from pincite.model.document import Note
from pincite.model.errors import SetupError
from pincite.model.progress import OnProgress, ignore_progress
from pincite.model.settings import Settings

CHANGES = fitted.WEIGHTS / "reader.safetensors"
MODEL = HubModel(shape.BASE, shape.REVISION, shape.BASE_FILES, "PINCITE_READER_FOLDER")
_LAYOUT, _RETRY_SECONDS = 1, 600


class ReaderLoader:
    """Loads on first use, so that a worker loads after its fork. A download that fails leaves ranking by words."""

    def __init__(self, settings: Settings, changes: Path = CHANGES) -> None:
        self._settings, self._changes = settings, changes
        self.engine = (
            settings.reader if settings.reader != "auto" else "none" if settings.embedder == "none" else "onnx"
        )
        self._lock, self._fetching = threading.Lock(), threading.Lock()
        self._model: ReaderModel | None = None
        self._failure: tuple[float, Note] | None = None

    @property
    def is_ready(self) -> bool:
        return self.engine == "none" or self._folder.is_dir()

    @property
    def notes(self) -> tuple[Note, ...]:
        return (self._failure[1],) if self._failure else ()

    @property
    def _folder(self) -> Path:
        return model_folder(self._settings) / f"reader{_LAYOUT}-{_checksum(self._changes):08x}"

    def fetch(self, on_progress: OnProgress = ignore_progress) -> None:
        """Have the model on disk, if it can be had. Questions that come together share one try."""
        if not self.is_ready:
            with self._fetching:
                if not (self._failure and time.monotonic() - self._failure[0] < _RETRY_SECONDS):
                    self._prepare(on_progress)

    def _prepare(self, on_progress: OnProgress) -> None:
        from pincite.backends.reader.preparing import prepare

        folder = self._settings.reader_folder
        try:
            prepared(
                self._folder, MODEL, folder, lambda a, b: prepare(a, self._changes, b), self._settings, on_progress
            )
            self._failure = None
        except (SetupError, OSError) as error:
            if folder and isinstance(error, SetupError):
                raise
            message = f"Answered without the reader's model, and so less often rightly. {error}"
            self._failure = time.monotonic(), Note("no_reader", message)

    def __call__(self) -> ReaderModel | None:
        with self._lock:
            if self._model is None and self.engine != "none" and self.is_ready:
                self._model, self._failure = self._load(), None
            return self._model

    def _load(self) -> ReaderModel:
        try:
            return ReaderModel(self._folder, (TorchEngine if self.engine == "torch" else OnnxEngine)(self._folder))
        except SetupError:
            raise
        except Exception as error:  # the tokenizer and the runtime share no narrower class
            message = f"The reader's model in {self._folder} cannot be loaded ({error})."
            raise SetupError("model_damaged", message, "Delete that folder, and it is made again.") from error


@cache
def _checksum(changes: Path) -> int:
    return crc32(changes.read_bytes())
