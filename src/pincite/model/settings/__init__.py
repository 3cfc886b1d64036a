"""All settings, as one flat and frozen object."""

import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, get_origin, get_type_hints

import msgspec

from pincite.model.errors import InputError
from pincite.model.settings.downloads import DownloadSettings
from pincite.model.settings.llm import LlmSettings
from pincite.model.settings.ocr import OcrSettings
from pincite.model.settings.parsing import ParsingSettings
from pincite.model.settings.retrieval import RetrievalSettings
from pincite.model.settings.service import ServiceSettings


@dataclass(frozen=True, kw_only=True)
class Settings(LlmSettings, RetrievalSettings, DownloadSettings, OcrSettings, ParsingSettings, ServiceSettings):
    """`Settings(...)` starts from the defaults; `Settings.load(...)` also reads the settings file and environment."""

    def __post_init__(self) -> None:
        for name, value in list(vars(self).items()):
            if isinstance(value, Path) or (name in ("home", "model_dir") and isinstance(value, str)):
                object.__setattr__(self, name, Path(value).expanduser().absolute())

    @classmethod
    def load(cls, **overrides: Any) -> "Settings":
        """Later wins: defaults, `settings.toml` in the home, `PINCITE_*` variables, `overrides`."""
        hints = get_type_hints(cls)
        given = _from_environment(hints) | overrides
        file = Path(given.get("home") or cls().home).expanduser() / "settings.toml"
        values = _from_file(file) | given
        if unknown := sorted(values.keys() - {field.name for field in fields(cls)}):
            raise InputError("bad_setting", f"There is no setting named {unknown[0]}.", f"Check {file} for a typo.")
        return cls(**{name: _converted(name, value, hints[name]) for name, value in values.items()})


def _from_environment(hints: Mapping[str, Any]) -> dict[str, Any]:
    return {name: text for name in hints if (text := os.environ.get(f"PINCITE_{name.upper()}", "").strip())}


def _from_file(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, ValueError) as error:
        raise InputError("bad_setting", f"{file} cannot be read: {error}.", "Correct it or remove it.") from error


def _converted(name: str, value: Any, hint: Any) -> Any:
    try:
        if isinstance(value, str) and get_origin(hint) in (tuple, dict):
            value = msgspec.json.decode(value) if value[:1] in "[{" else [part.strip() for part in value.split(",")]
        if isinstance(value, str) and hint is bool:
            value = {"yes": True, "on": True, "no": False, "off": False}.get(value.lower(), value)
        return msgspec.convert(value, hint, strict=False, dec_hook=lambda kind, text: kind(text))
    except (msgspec.MsgspecError, TypeError) as error:
        message = f"The setting {name} (PINCITE_{name.upper()}) is not valid: {error}."
        raise InputError("bad_setting", message, "See docs/settings.md.") from error
