"""Archives and e-mails, whose members are written to a temporary folder that lasts as long as the process."""

import tempfile
from pathlib import Path

from pincite.model.errors import PinciteError
from pincite.model.settings import Settings

MAIL_SUFFIXES = (".eml", ".msg")
CONTAINER_SUFFIXES = (".zip", *MAIL_SUFFIXES)

_unpacked: "dict[tuple[Path, int, int], tempfile.TemporaryDirectory[str]]" = {}
_sources: dict[Path, Path] = {}


def unpacked(path: Path) -> Path:
    """A folder with the name of the file, and its members in it."""
    from pincite.docparser.source import check_size, readable

    settings = Settings.load()
    with readable(path.name):
        check_size(path, path.name, settings.max_file_mb)
        version = (path.resolve(), path.stat().st_mtime_ns, path.stat().st_size)
    if version not in _unpacked:
        scratch = tempfile.TemporaryDirectory(prefix="pincite-", ignore_cleanup_errors=True)
        (folder := Path(scratch.name, version[0].name)).mkdir()
        try:
            unpack(version[0], folder, path.name, settings)
        except PinciteError:
            scratch.cleanup()
            raise
        _sources[folder.resolve()] = source_path(path)
        if _unpacked.setdefault(version, scratch) is not scratch:  # another thread was quicker
            scratch.cleanup()
    return Path(_unpacked[version].name, version[0].name)


def unpack(path: Path, folder: Path, name: str, settings: Settings) -> None:
    from pincite.docparser.process.isolation import Limits, call

    limits = Limits(settings.parse_timeout, settings.parse_memory_mb)
    try:
        call("pincite.docparser.readers.archives:unpack", path, folder, settings, name=name, limits=limits)
    except PinciteError as error:
        raise type(error)(error.code, error.message.replace("The file", name, 1), error.remedy) from error


def source_path(path: Path) -> Path:
    """The user's own file that `path` is, or was taken out of."""
    resolved = path.resolve()
    return next((_sources[folder] for folder in resolved.parents if folder in _sources), resolved)
