"""The members of a ZIP archive and the attachments of an e-mail, written out as files."""

import re
import shutil
import zipfile
from collections.abc import Iterator
from pathlib import Path

from pincite.docparser.formats import MAIL_FORMATS, format_of
from pincite.docparser.readers.package import ZIP_ERRORS, Package, damaged
from pincite.docparser.readers.text.decoding import decode
from pincite.model.errors import InputError
from pincite.model.settings import Settings

MOST_MEMBERS = 2000
_NAMES_IN_UTF8 = 0x800
_LONGEST_NAME = 200  # bytes


def unpack(path: Path, folder: Path, settings: Settings) -> None:
    """Nothing is written outside `folder`, whatever the members are called."""
    from pincite.docparser.readers.mail import open_mail

    if (file_format := format_of(path)) in MAIL_FORMATS:
        for name, data in open_mail(path, file_format).attachments[:MOST_MEMBERS]:
            _free_path(folder, [name]).write_bytes(data)
    elif file_format == "zip":
        with Package(path, settings) as package:
            try:
                for entry, parts in _members(package.archive):
                    with package.archive.open(entry) as member, _free_path(folder, parts).open("wb") as file:
                        shutil.copyfileobj(member, file)
            except ZIP_ERRORS as error:
                raise damaged(error) from error


def _members(archive: zipfile.ZipFile) -> Iterator[tuple[zipfile.ZipInfo, list[str]]]:
    entries = [entry for entry in archive.infolist() if not entry.filename.endswith(("/", "\\"))]
    if len(entries) > MOST_MEMBERS:
        message = f"The file holds {len(entries):,} files, and the limit is {MOST_MEMBERS:,}."
        raise InputError("too_large", message, "Unpack it, and name the folder.")
    names = [entry.filename for entry in entries]
    # Windows writes names in the machine's own code page, and does not say which.
    unmarked = [at for at, entry in enumerate(entries) if not (entry.flag_bits & _NAMES_IN_UTF8 or names[at].isascii())]
    if unmarked:
        raw = b"\n".join(entries[at].orig_filename.replace("\n", " ").encode("cp437") for at in unmarked)
        for at, name in zip(unmarked, decode(raw)[0].split("\n"), strict=False):
            names[at] = name
    return ((entry, re.split(r"[/\\]", name)) for entry, name in zip(entries, names, strict=True))


def _free_path(folder: Path, parts: list[str]) -> Path:
    safe = [re.sub(r'[\x00-\x1f/\\:*?"<>|]', "_", part) for part in parts if part.strip(". ")][-12:] or ["unnamed"]
    *folders, name = (part.encode(errors="replace")[-_LONGEST_NAME:].decode(errors="ignore") for part in safe)
    for part in folders:
        folder /= f"{part}_" if (folder / part).is_file() else part
    folder.mkdir(parents=True, exist_ok=True)
    path, copy = folder / name, 1
    while path.exists():
        copy += 1
        path = folder / f"{Path(name).stem} ({copy}){Path(name).suffix}"
    return path
