"""DocParser: a file in, a parse out. Whatever opens the file runs in a child process."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Protocol

from pincite.docparser.formats import format_of
from pincite.docparser.process.isolation import Limits, stream
from pincite.docparser.source import Source, check_size, readable, recipe_of
from pincite.docparser.unread import OcrOrder
from pincite.model.errors import InputError, PinciteError
from pincite.model.parse import Parse
from pincite.model.progress import OnProgress, Progress, ignore_progress
from pincite.model.settings import Settings

if TYPE_CHECKING:
    from pincite.docparser.layout import PageLayout


class OcrNeededError(Exception):
    """The file needs OCR and an engine is installed, but the caller asked not to run it here."""


class PageCheckpoints(Protocol):
    """Pages that OCR has finished, so that a long scan resumes where it stopped."""

    def get(self, page: int) -> bytes | None: ...

    def put(self, page: int, data: bytes) -> None: ...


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
    def __init__(self, settings: Settings, cores: int = 1) -> None:
        """`cores` may share the text pages of one long PDF."""
        self._settings, self._cores = settings, cores

    def parse(
        self,
        source: Source,
        *,
        on_progress: OnProgress = ignore_progress,
        allow_ocr: bool = True,
        checkpoints: PageCheckpoints | None = None,
    ) -> Parse:
        with _naming(source.name):
            result = self._run(
                "read", source, on_progress, source.paths, self._format(source), self._settings, self._cores
            )
            if isinstance(result, OcrOrder):
                if not allow_ocr:
                    raise OcrNeededError(source.name)
                recognised = self._recognise(source, result, on_progress, checkpoints)
                result = self._run("finish", source, on_progress, result, recognised, self._settings)
        assert isinstance(result, Parse)
        return replace(result, parse_id=recipe_of(source.sha256, self._settings))

    def _format(self, source: Source) -> str:
        with readable(source.name):
            for path in source.paths:
                check_size(path, source.name, self._settings.max_file_mb)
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
        with closing(stream(target, *arguments, name=source.name, limits=limits, on_wait=report)) as messages:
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
