"""A file to be read, and what decides whether an earlier parse of it still stands."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pincite.model.document import Note, Page
from pincite.model.errors import InputError
from pincite.model.settings import Settings

# Raise this with every change that moves an offset or a section id.
PARSER_VERSION = 2
VERSION_MARK = f"{PARSER_VERSION:08x}"  # ends the recipes of this version
_NO_ENGINE_CODES = ("page_not_read", "picture_not_read")
_SETTINGS_THAT_MATTER = ("label_patterns", "refuse_many_signatures", "redo_ocr", "ocr_engine", "ocr_model")


@dataclass(frozen=True)
class Source:
    """Several paths are photos of the pages of one document. Content decides the format; `name` is for messages."""

    name: str
    paths: tuple[Path, ...]
    sha256: str


def recipe_of(sha256: str, settings: Settings) -> str:
    """The same for two parses only if the same code read the same bytes in the same way."""
    chosen = [getattr(settings, name) for name in _SETTINGS_THAT_MATTER]
    # Naming a server changes the default engine, but moving that server changes nothing.
    chosen.append(bool(settings.ocr_url))
    # All but the end is the same in every version, including the first, whose recipes end in no such mark.
    return hashlib.sha256(repr((sha256, 1, chosen)).encode()).hexdigest()[:24] + VERSION_MARK


def same_settings(recipe: str, other: str) -> bool:
    """Were the same bytes read with the same settings, by whichever version?"""
    return recipe[: -len(VERSION_MARK)] == other[: -len(VERSION_MARK)]


def can_replace(pages: Iterable[Page], settings: Settings) -> bool:
    """Could an older parse with these pages be made again here, without losing what OCR read?"""
    if all(page.source in ("text", "failed") for page in pages):
        return True
    from pincite.docparser.ocr.pages import engine_available

    return engine_available(settings)


def can_improve(warnings: Iterable[Note], settings: Settings) -> bool:
    """Has a parse unread pages, and is the engine that was missing now installed?"""
    if not any(note.code in _NO_ENGINE_CODES for note in warnings):
        return False
    from pincite.docparser.ocr.pages import engine_available

    return engine_available(settings)


def source_of(paths: Sequence[Path], name: str | None = None, settings: Settings | None = None) -> Source:
    if not paths:
        raise InputError("file_not_found", "No file was given.", "Name at least one file.")
    limit = (settings or Settings.load()).max_file_mb
    digests = [_digest(path, name if name and len(paths) == 1 else str(path), limit) for path in paths]
    whole = digests[0] if len(digests) == 1 else hashlib.sha256(" ".join(digests).encode()).hexdigest()
    return Source(name or paths[0].name, tuple(paths), whole)


def _digest(path: Path, name: str, limit_mb: int) -> str:
    with readable(name):
        if path.is_dir():
            raise InputError("not_a_file", f"{name} is a folder.", "Name the files in it.")
        check_size(path, name, limit_mb)
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()


def check_size(path: Path, name: str, limit_mb: int) -> None:
    size = path.stat().st_size
    if not path.is_file():
        raise InputError("not_a_file", f"{name} is not a regular file.", "Save its content to a file first.")
    if not size:
        raise InputError("empty_file", f"{name} is empty.", "Download or save it again.")
    if size > limit_mb << 20:
        message = f"{name} has {size / (1 << 20):,.1f} MB, and the limit is {limit_mb:,} MB."
        raise InputError("too_large", message, "Split it, or raise PINCITE_MAX_FILE_MB.")


@contextmanager
def readable(name: str) -> Iterator[None]:
    try:
        yield
    except (FileNotFoundError, NotADirectoryError) as error:
        raise InputError("file_not_found", f"{name} does not exist.", "Check the path.") from error
    except OSError as error:
        raise InputError(
            "unreadable_file", f"{name} cannot be read: {error.strerror}.", "Check its permissions."
        ) from error
