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
    from pincite.docparser.process.isolation import Limits, call
    from pincite.docparser.source import check_size, readable

    settings = Settings.load()
    with readable(path.name):
        check_size(path, path.name, settings.max_file_mb)
        version = (path.resolve(), path.stat().st_mtime_ns, path.stat().st_size)
    if version not in _unpacked:
        scratch = tempfile.TemporaryDirectory(prefix="pincite-", ignore_cleanup_errors=True)
        (folder := Path(scratch.name, version[0].name)).mkdir()
        limits = Limits(settings.parse_timeout, settings.parse_memory_mb)
        try:
            call(
                "pincite.docparser.readers.archives:unpack", version[0], folder, settings, name=path.name, limits=limits
            )
        except PinciteError as error:
            scratch.cleanup()
            raise type(error)(error.code, error.message.replace("The file", path.name, 1), error.remedy) from error
        _sources[folder.resolve()] = source_path(path)
        if _unpacked.setdefault(version, scratch) is not scratch:  # another thread was quicker
            scratch.cleanup()
    return Path(_unpacked[version].name, version[0].name)


def source_path(path: Path) -> Path:
    """The user's own file that `path` is, or was taken out of."""
    resolved = path.resolve()
    return next((_sources[folder] for folder in resolved.parents if folder in _sources), resolved)
