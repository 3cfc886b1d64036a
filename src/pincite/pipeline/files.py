"""From the paths that a user names to the files that they stand for."""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from pincite.model.errors import InputError

_DOCUMENT_SUFFIXES = frozenset(
    {".pdf", ".docx", ".docm", ".dotx", ".doc", ".wps", ".rtf", ".odt"}
    | {".xls", ".xlsx", ".xlsm", ".csv", ".tsv"}
    | {".txt", ".md", ".markdown", ".html", ".htm", ".mht"}
    | {".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".webp", ".gif"}
)
_SYSTEM_FILES = ("thumbs.db", "desktop.ini", "__macosx")


def files_in(path: Path) -> tuple[list[Path], list[Path]]:
    """The documents under a folder, page2 before page10, and the files left out. A file stands for itself."""
    if not path.is_dir():
        return [path], []
    found = []
    for folder, subfolders, names in os.walk(path, onerror=_unreadable):
        subfolders[:] = filter(_is_users, subfolders)
        found += [Path(folder, name) for name in filter(_is_users, names)]
    found.sort(key=_natural_order)
    taken = [file for file in found if file.suffix.lower() in _DOCUMENT_SUFFIXES]
    if not taken:
        raise InputError("empty_folder", f"The folder {path} holds no documents.", "Name PDF, Word or text files.")
    return taken, [file for file in found if file.suffix.lower() not in _DOCUMENT_SUFFIXES]


def distinct_names(paths: Sequence[Path]) -> list[str]:
    """File names, with as many of their folders as it takes to tell namesakes apart."""
    parts = [Path(os.path.normpath(path.absolute())).parts for path in paths]
    names = {each: each[-1] for each in parts}
    for depth in range(2, max(map(len, parts), default=0)):
        counts = Counter(names.values())
        names |= {each: "/".join(each[1:][-depth:]) for each, name in names.items() if counts[name] > 1}
    return [names[each] for each in parts]


def origin_of(paths: tuple[Path, ...]) -> str:
    return hashlib.sha256(b"\0".join(bytes(path.resolve()) for path in paths)).hexdigest()


def _is_users(name: str) -> bool:
    """`~$` starts the lock file of a document that is open in Word."""
    return not name.startswith((".", "~$")) and name.lower() not in _SYSTEM_FILES


def _natural_order(path: Path) -> list[str | int]:
    return [int(part) if index % 2 else part.casefold() for index, part in enumerate(re.split(r"(\d+)", str(path)))]


def _unreadable(error: OSError) -> None:
    raise InputError("unreadable_file", f"The folder {error.filename} cannot be read: {error.strerror}.") from error
