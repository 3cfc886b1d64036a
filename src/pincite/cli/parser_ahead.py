"""Has the parser's process load on another core, while this one loads the library or works on the file before."""

import os
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path

from pincite.model.document import DEFAULT_TENANT
from pincite.model.errors import InputError

_QUICKLY_HASHED = 8 << 20  # bytes


def parser_started(files: list[str]) -> AbstractContextManager[None]:
    paths = list(map(Path, filter(os.path.exists, files)))
    if not paths or (len(paths) == 1 and _was_read(paths[0])):
        return nullcontext()
    from pincite.docparser.process.isolation import started_ahead

    holds_many = any(path.is_dir() or path.suffix.lower() == ".zip" for path in paths)
    has_pdf = holds_many or any(path.suffix.lower() == ".pdf" for path in paths)
    modules = ["pincite.docparser.reading", *["pincite.docparser.readers.pdf.page"] * has_pdf]
    return started_ahead(*modules, each_time=holds_many or len(paths) > 1)


def _was_read(path: Path) -> bool:
    from pincite.docparser.source import source_of
    from pincite.model.settings import Settings
    from pincite.store.files.opening import is_in_home

    if not (path.is_file() and path.stat().st_size <= _QUICKLY_HASHED):
        return False
    settings = Settings.load()
    with suppress(InputError):  # the library meets it too, and may skip the file
        return is_in_home(settings, DEFAULT_TENANT, source_of([path], None, settings).sha256)
    return False
