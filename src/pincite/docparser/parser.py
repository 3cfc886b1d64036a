"""DocParser: a file in, a parse out. Whatever opens the file runs in a child process."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from pincite.docparser.formats import format_of
from pincite.docparser.isolation import Limits, stream
from pincite.docparser.unread import NO_ENGINE_CODES, OcrOrder
from pincite.model.errors import InputError, PinciteError
from pincite.model.parse import Parse
from pincite.model.progress import OnProgress, Progress, ignore_progress
from pincite.model.settings import Settings

if TYPE_CHECKING:
    from pincite.docparser.layout import PageLayout

# Raise this with every change that moves an offset or a section id.
PARSER_VERSION = 1
_SETTINGS_THAT_MATTER = ("label_patterns", "refuse_many_signatures", "redo_ocr", "ocr_engine", "ocr_model")


@dataclass(frozen=True)
class Source:
    """Several paths are photos of the pages of one document. Content decides the format; `name` is for messages."""

    name: str
    paths: tuple[Path, ...]
    sha256: str


class OcrNeededError(Exception):
    """The file needs OCR and an engine is installed, but the caller asked not to run it here."""


class PageCheckpoints(Protocol):
    """Pages that OCR has finished, so that a long scan resumes where it stopped."""

    def get(self, page: int) -> bytes | None: ...

    def put(self, page: int, data: bytes) -> None: ...


def source_of(paths: Sequence[Path], name: str | None = None, settings: Settings | None = None) -> Source:
    if not paths:
        raise InputError("file_not_found", "No file was given.", "Name at least one file.")
    limit = (settings or Settings.load()).max_file_mb
    digests = [_digest(path, name if name and len(paths) == 1 else str(path), limit) for path in paths]
    whole = digests[0] if len(digests) == 1 else hashlib.sha256(" ".join(digests).encode()).hexdigest()
    return Source(name or paths[0].name, tuple(paths), whole)


def _digest(path: Path, name: str, limit_mb: int) -> str:
    with _readable(name):
        if path.is_dir():
            raise InputError("not_a_file", f"{name} is a folder.", "Name the files in it.")
        _check_size(path, name, limit_mb)
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()


def _check_size(path: Path, name: str, limit_mb: int) -> None:
    size = path.stat().st_size
    if not path.is_file():
        raise InputError("not_a_file", f"{name} is not a regular file.", "Save its content to a file first.")
    if not size:
        raise InputError("empty_file", f"{name} is empty.", "Download or save it again.")
    if size > limit_mb << 20:
        message = f"{name} has {size / (1 << 20):,.1f} MB, and the limit is {limit_mb:,} MB."
        raise InputError("too_large", message, "Split it, or raise PINCITE_MAX_FILE_MB.")


@contextmanager
def _readable(name: str) -> Iterator[None]:
    try:
        yield
    except (FileNotFoundError, NotADirectoryError) as error:
        raise InputError("file_not_found", f"{name} does not exist.", "Check the path.") from error
    except OSError as error:
        raise InputError(
            "unreadable_file", f"{name} cannot be read: {error.strerror}.", "Check its permissions."
        ) from error


@contextmanager
def _naming(name: str) -> Iterator[None]:
    """Readers see stored files, which have no name, so their messages say "The file"."""
    try:
        yield
    except PinciteError as error:
        if error.message.startswith("The file"):
            raise type(error)(error.code, name + error.message.removeprefix("The file"), error.remedy) from error
        raise


class DocParser:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def parse_id(self, sha256: str) -> str:
        chosen = [getattr(self._settings, name) for name in _SETTINGS_THAT_MATTER]
        # Naming a server changes the default engine, but moving that server changes nothing.
        chosen.append(bool(self._settings.ocr_url))
        return hashlib.sha256(repr((sha256, PARSER_VERSION, chosen)).encode()).hexdigest()[:32]

    def can_improve(self, parse: Parse) -> bool:
        """Has it unread pages, and is the engine that was missing now installed?"""
        if not any(note.code in NO_ENGINE_CODES for note in parse.warnings):
            return False
        from pincite.docparser.ocr.pages import engine_available

        return engine_available(self._settings)

    def parse(
        self,
        source: Source,
        *,
        on_progress: OnProgress = ignore_progress,
        allow_ocr: bool = True,
        checkpoints: PageCheckpoints | None = None,
    ) -> Parse:
        with _naming(source.name):
            result = self._run("read", source, on_progress, source.paths, self._format(source))
            if isinstance(result, OcrOrder):
                if not allow_ocr:
                    raise OcrNeededError(source.name)
                recognised = self._recognise(source, result, on_progress, checkpoints)
                result = self._run("finish", source, on_progress, result, recognised)
        assert isinstance(result, Parse)
        return replace(result, parse_id=self.parse_id(source.sha256))

    def _format(self, source: Source) -> str:
        with _readable(source.name):
            for path in source.paths:
                _check_size(path, source.name, self._settings.max_file_mb)
            formats = [format_of(path) for path in source.paths]
        if len(formats) > 1 and set(formats) != {"image"}:
            message = f"{source.name} is made of several files, and not all of them are pictures."
            raise InputError("unsupported_format", message, "Give the other files as documents of their own.")
        return formats[0]

    def _run(self, function: str, source: Source, on_progress: OnProgress, *arguments: Any) -> object:
        settings = self._settings
        limits = Limits(settings.parse_timeout, settings.parse_memory_mb)
        latest, result = Progress("parse"), None

        def report() -> None:
            on_progress(latest)

        report()
        target = f"pincite.docparser.reading:{function}"
        with closing(stream(target, *arguments, settings, name=source.name, limits=limits, on_wait=report)) as messages:
            for message in messages:
                if isinstance(message, Progress):
                    latest = message
                    report()
                else:
                    result = message
        return result

    def _recognise(
        self, source: Source, order: OcrOrder, on_progress: OnProgress, checkpoints: PageCheckpoints | None
    ) -> "list[PageLayout]":
        from pincite.docparser.ocr.pages import PageRequest, read_pages

        requests = [PageRequest(unread.page, unread.regions, unread.packed) for unread in order.unread]
        return list(read_pages(source.paths, requests, self._settings, on_progress, checkpoints))
