"""Settings of indexing and ranking."""

from dataclasses import dataclass
from pathlib import Path

from pincite.model.settings.base import setting


@dataclass(frozen=True, kw_only=True)
class RetrievalSettings:
    model_dir: Path | None = setting(None, "Folder for models. Default: `pincite` in the user cache folder.")
