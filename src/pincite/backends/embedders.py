"""The embedder that the settings name, with its model fetched and prepared on first use."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from pincite.backends.downloads import HubModel, model_folder, prepared
from pincite.backends.static_embedder import StaticEmbedder
from pincite.backends.static_table import derive_table
from pincite.model.document import Note
from pincite.model.errors import SetupError
from pincite.model.progress import OnProgress, ignore_progress
from pincite.model.settings import Settings

MODEL = HubModel(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    {
        "tokenizer.json": "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
        "model.safetensors": "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    },
    "embedder_folder",
)
_TABLE_VERSION = 2


class Embedder(Protocol):
    name: str  # part of the name of each index that it helps to build

    def fit(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """What `embed` should know of one document's passages. It is stored with the index."""

    def embed(self, texts: Sequence[str], fitted: NDArray[np.float32]) -> NDArray[np.float32]:
        """One row of 128 numbers for each folded text, of length 1, or 0 for a text without words."""

    def knows(self, word: str) -> bool:
        """Is this a common English word, and so no typo?"""


@dataclass(frozen=True)
class LoadedEmbedder:
    embedder: Embedder | None
    failure: Note | None = None


def load_embedder(settings: Settings, on_progress: OnProgress = ignore_progress) -> LoadedEmbedder:
    """A model that cannot be downloaded leaves keyword ranking; one that the user named and that is broken fails."""
    if settings.embedder == "none":
        return LoadedEmbedder(None)
    if settings.embedder == "neural":
        from pincite.backends.neural import NeuralEmbedder

        return LoadedEmbedder(NeuralEmbedder(str(settings.embedder_folder or MODEL.repository), model_folder(settings)))
    table = _table_path(settings)
    try:
        prepared(table, MODEL, settings.embedder_folder, derive_table, settings, on_progress)
        return LoadedEmbedder(StaticEmbedder(table.name, table))
    except (SetupError, OSError, ValueError) as error:
        if settings.embedder_folder and isinstance(error, SetupError):
            raise
        cause = str(error) if isinstance(error, SetupError) else f"{table} cannot be used ({error})."
        return LoadedEmbedder(None, Note("keywords_only", f"Ranked on keywords alone. {cause}"))


def model_is_ready(settings: Settings) -> bool:
    return settings.embedder != "static" or _table_path(settings).is_dir()


def _table_path(settings: Settings) -> Path:
    identity = MODEL.files["model.safetensors"]
    if folder := settings.embedder_folder:
        stats = [(file.stat().st_size, file.stat().st_mtime_ns) for name in MODEL.files for file in folder.glob(name)]
        identity = hashlib.sha256(repr((str(folder), stats)).encode()).hexdigest()
    return model_folder(settings) / f"static{_TABLE_VERSION}-{identity[:12]}"
