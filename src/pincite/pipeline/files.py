"""From the paths that a user names to the files that they stand for."""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from pincite.model.document import Note
from pincite.model.errors import InputError
from pincite.pipeline.containers import CONTAINER_SUFFIXES, MAIL_SUFFIXES, source_path, unpacked
from pincite.store.values import storable

Unpacked = Callable[[Path], Path]  # from an archive or e-mail to a folder of its members

_DOCUMENT_SUFFIXES = frozenset(
    {".pdf", ".docx", ".docm", ".dotx", ".doc", ".wps", ".rtf", ".odt", ".ofd", ".pptx", *MAIL_SUFFIXES}
    | {".xls", ".xlsx", ".xlsm", ".csv", ".tsv"}
    | {".txt", ".md", ".markdown", ".html", ".htm", ".mht"}
    | {".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".webp", ".gif", ".heic", ".heif"}
)
_DEEPEST, _MOST_INNER_CONTAINERS = 2, 20  # archives may hold copies of themselves
_SYSTEM_FILES = ("thumbs.db", "desktop.ini", "__macosx")


def files_in(path: Path, attachments: bool = False, unpacked: Unpacked = unpacked) -> tuple[list[Path], list[Path]]:
    """The documents in a folder or ZIP archive, page2 before page10, and the files left out.

    Any other file stands for itself. With `attachments`, those of each e-mail follow it.
    """
    is_packed = path.is_file() and path.suffix.lower() in (CONTAINER_SUFFIXES if attachments else (".zip",))
    if not (path.is_dir() or is_packed):
        return [path], []
    found = list((_opened if is_packed else _walked)(path, attachments, unpacked, 0))
    taken = [file for file in found if file.suffix.lower() in _DOCUMENT_SUFFIXES]
    if not taken:
        message = f"The {'archive' if is_packed else 'folder'} {path} holds no documents."
        raise InputError("empty_folder", message, "Name PDF, Word or text files.")
    return taken, [file for file in found if file.suffix.lower() not in _DOCUMENT_SUFFIXES]


def left_out_note(files: Sequence[Path]) -> tuple[Note, ...]:
    listed = ", ".join(path.name for path in files[:10]) + (", …" if len(files) > 10 else "")
    note = Note("files_left_out", storable(f"Files of other kinds were not read ({len(files)}): {listed}"))
    return (note,) if files else ()


def _walked(top: Path, attachments: bool, unpacked: Unpacked, depth: int) -> Iterator[Path]:
    found = []
    for folder, subfolders, names in os.walk(top, onerror=_unreadable):
        subfolders[:] = filter(_is_users, subfolders)
        found += [Path(folder, name) for name in filter(_is_users, names)]
    room = _MOST_INNER_CONTAINERS if depth else len(found)
    for file in sorted(found, key=_natural_order):
        is_packed = file.suffix.lower() in (CONTAINER_SUFFIXES if attachments else (".zip",))
        room -= is_packed
        try:
            opens = is_packed and room >= 0 and depth < _DEEPEST
            yield from list(_opened(file, attachments, unpacked, depth)) if opens else [file]
        except InputError:  # it is reported as left out, or as unreadable
            yield file


def _opened(path: Path, attachments: bool, unpacked: Unpacked, depth: int) -> Iterator[Path]:
    if path.suffix.lower() in MAIL_SUFFIXES:
        yield path
    yield from _walked(unpacked(path), attachments, unpacked, depth + 1)


def distinct_names(paths: Sequence[Path]) -> list[str]:
    """File names, with as many of their folders as it takes to tell namesakes apart."""
    parts = [Path(os.path.normpath(path.absolute())).parts for path in paths]
    names = {each: each[-1] for each in parts}
    for depth in range(2, max(map(len, parts), default=0)):
        counts = Counter(names.values())
        names |= {each: "/".join(each[1:][-depth:]) for each, name in names.items() if counts[name] > 1}
    return [names[each] for each in parts]


def origin_of(paths: tuple[Path, ...]) -> str:
    """The members of an archive or e-mail share its origin, so its path stands for them all."""
    return hashlib.sha256(b"\0".join(bytes(source_path(path)) for path in paths)).hexdigest()


def _is_users(name: str) -> bool:
    """`~$` starts the lock file of a document that is open in Word."""
    return not name.startswith((".", "~$")) and name.lower() not in _SYSTEM_FILES


def _natural_order(path: Path) -> list[str | int]:
    return [int(part) if index % 2 else part.casefold() for index, part in enumerate(re.split(r"(\d+)", str(path)))]


def _unreadable(error: OSError) -> None:
    raise InputError("unreadable_file", f"The folder {error.filename} cannot be read: {error.strerror}.") from error
