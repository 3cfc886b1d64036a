"""The reader's two models, fetched and prepared on first use."""

import threading
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Generic, TypeVar
from zlib import crc32

from pincite.backends import fitted
from pincite.backends.downloads import HubModel, model_folder, prepared
from pincite.backends.reader import judge, shape
from pincite.backends.reader.engines import OnnxEngine, TorchEngine
from pincite.backends.reader.model import ReaderModel
from pincite.model.document import Note
from pincite.model.errors import SetupError
from pincite.model.progress import OnProgress, ignore_progress
from pincite.model.settings import Settings

CHANGES, JUDGE_CHANGES = (fitted.WEIGHTS / f"{name}.safetensors" for name in ("reader", "judge"))
MODEL = HubModel(shape.BASE, shape.REVISION, shape.BASE_FILES, "PINCITE_READER_FOLDER")
JUDGE = HubModel(judge.BASE, judge.REVISION, judge.BASE_FILES, "PINCITE_JUDGE_FOLDER")
_LAYOUT, _RETRY_SECONDS = 1, 600
_Model = TypeVar("_Model")


class ReaderLoader:
    """Loads on first use, so that a worker loads after its fork. What cannot be downloaded is done without."""

    def __init__(self, settings: Settings, changes: Path = CHANGES) -> None:
        self.engine = (
            settings.reader if settings.reader != "auto" else "none" if settings.embedder == "none" else "onnx"
        )
        engine = TorchEngine if self.engine == "torch" else OnnxEngine
        self.judge = _Tuned("judge", JUDGE, JUDGE_CHANGES, settings.judge_folder, settings, judge.Judge)
        self._reader = _Tuned(
            "reader",
            MODEL,
            changes,
            settings.reader_folder,
            settings,
            lambda at: ReaderModel(at, engine(at), self.judge),
        )
        # Whoever names the reader's folder expects no download.
        self._may_fetch_judge = bool(settings.judge_folder or not settings.reader_folder)

    @property
    def is_ready(self) -> bool:
        return self.engine == "none" or (self._reader.is_ready and (self.judge.is_ready or not self._may_fetch_judge))

    @property
    def notes(self) -> tuple[Note, ...]:
        if self.engine == "none":
            return ()
        if not self._reader.is_ready:
            return self._reader.notes(self._reader.failure)
        cause = (
            self.judge.failure if self._may_fetch_judge else f"Set {JUDGE.folder_setting} to a copy of {judge.BASE}."
        )
        return () if self.judge.is_ready else self.judge.notes(cause)

    def fetch(self, on_progress: OnProgress = ignore_progress) -> None:
        """Have the models on disk, if they can be had."""
        if not self.is_ready:
            self._reader.fetch(on_progress)
            if self._reader.is_ready and self._may_fetch_judge:
                self.judge.fetch(on_progress)

    def __call__(self) -> ReaderModel | None:
        return self._reader() if self.engine != "none" else None


class _Tuned(Generic[_Model]):
    """A public model with our changes to it."""

    def __init__(
        self,
        name: str,
        public: HubModel,
        changes: Path,
        source: Path | None,
        settings: Settings,
        load: Callable[[Path], _Model],
    ) -> None:
        self._name, self._public, self._changes, self._source = name, public, changes, source
        self._settings, self._load = settings, load
        self._lock, self._fetching = threading.Lock(), threading.Lock()
        self._model: _Model | None = None
        self.failure, self._failed_at = "", 0.0

    @property
    def is_ready(self) -> bool:
        return self._model is not None or self._folder.is_dir()

    @property
    def _folder(self) -> Path:
        return model_folder(self._settings) / f"{self._name}{_LAYOUT}-{_checksum(self._changes):08x}"

    def notes(self, cause: str) -> tuple[Note, ...]:
        message = f"Answered without the {self._name}'s model, and so less often rightly. {cause}"
        return (Note(f"no_{self._name}", message),) if cause else ()

    def fetch(self, on_progress: OnProgress) -> None:
        """Questions that come together share one try."""
        with self._fetching:
            if self.failure and time.monotonic() - self._failed_at < _RETRY_SECONDS:
                return
            try:
                prepared(self._folder, self._public, self._source, self._make, self._settings, on_progress)
            except (SetupError, OSError) as error:
                if self._source and isinstance(error, SetupError):
                    raise
                self.failure, self._failed_at = str(error), time.monotonic()

    def _make(self, source: Path, target: Path) -> None:
        from pincite.backends.reader.preparing import prepare, prepare_judge

        (prepare_judge if self._public is JUDGE else prepare)(source, self._changes, target)

    def __call__(self) -> _Model | None:
        with self._lock:
            if self._model is None and self.is_ready:
                try:
                    self._model = self._load(self._folder)
                except SetupError:
                    raise
                except Exception as error:  # the tokenizer and the runtime share no narrower class
                    message = f"The {self._name}'s model in {self._folder} cannot be loaded ({error})."
                    raise SetupError("model_damaged", message, "Delete that folder, and it is made again.") from error
            return self._model


@cache
def _checksum(changes: Path) -> int:
    return crc32(changes.read_bytes())
