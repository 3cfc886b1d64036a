"""Archives and e-mails, whose members are written to temporary folders."""

import tempfile
from pathlib import Path

from pincite.model.errors import PinciteError
from pincite.model.settings import Settings

MAIL_SUFFIXES = (".eml", ".msg")
CONTAINER_SUFFIXES = (".zip", *MAIL_SUFFIXES)

_sources: dict[Path, Path] = {}  # of each folder of members


class Unpacker:
    """Keeps what it has unpacked until it is closed, or else until the process ends."""

    def __init__(self, settings: Settings | None = None) -> None:
        self._settings = settings
        self._kept: dict[tuple[Path, int, int], tempfile.TemporaryDirectory[str]] = {}

    def __call__(self, path: Path) -> Path:
        """A folder with the name of the file, and its members in it."""
        from pincite.docparser.source import check_size, readable

        settings = self._settings or Settings.load()
        with readable(path.name):
            check_size(path, path.name, settings.max_file_mb)
            version = (path.resolve(), path.stat().st_mtime_ns, path.stat().st_size)
        if version not in self._kept:
            scratch = tempfile.TemporaryDirectory(prefix="pincite-", ignore_cleanup_errors=True)
            (folder := Path(scratch.name, version[0].name)).mkdir()
            try:
                unpack(version[0], folder, path.name, settings)
            except PinciteError:
                scratch.cleanup()
                raise
            _sources[folder.resolve()] = source_path(path)
            if self._kept.setdefault(version, scratch) is not scratch:  # another thread was quicker
                scratch.cleanup()
        return Path(self._kept[version].name, version[0].name)

    def close(self) -> None:
        while self._kept:
            (path, *_), scratch = self._kept.popitem()
            _sources.pop(Path(scratch.name, path.name).resolve(), None)
            scratch.cleanup()


unpacked = Unpacker()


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
