"""Files by key. A write is atomic: a reader sees the whole file or none."""

import errno
import filecmp
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Protocol

from pincite.model.errors import UnavailableError


def source_folder(tenant: str, sha256: str) -> str:
    return f"{tenant}/sources/{sha256}"


class BlobStore(Protocol):
    def exists(self, key: str) -> bool: ...

    def write(self, key: str, data: bytes) -> None: ...

    def write_file(self, key: str, path: Path) -> None: ...

    def local_path(self, key: str) -> Path:
        """A file on this machine with the key's content, fit to be mapped. Raises FileNotFoundError."""

    def delete_folder(self, prefix: str) -> None: ...

    def drop_copies(self, prefix: str) -> None:
        """Remove what this machine has copied from a remote folder."""


class FolderBlobs:
    def __init__(self, root: Path) -> None:
        self.root = root

    def exists(self, key: str) -> bool:
        return (self.root / key).is_file()

    def write(self, key: str, data: bytes) -> None:
        with self.writing(key) as file:
            file.write(data)

    def write_file(self, key: str, path: Path) -> None:
        with path.open("rb") as source, self.writing(key) as file:
            shutil.copyfileobj(source, file)

    @contextmanager
    def writing(self, key: str) -> Iterator[BinaryIO]:
        path = self.root / key
        partial = path.with_name(f".{uuid.uuid4().hex}.partial")
        try:
            with disk_errors(self.root):
                path.parent.mkdir(parents=True, exist_ok=True)
                with partial.open("wb") as file:
                    yield file
                    file.flush()
                    os.fsync(file.fileno())
                try:
                    partial.replace(path)
                except PermissionError:  # Windows replaces no open file; most writes of a key repeat its content
                    if not (path.is_file() and filecmp.cmp(partial, path, shallow=False)):
                        raise
        finally:
            with suppress(OSError):
                partial.unlink()

    def local_path(self, key: str) -> Path:
        if not self.exists(key):
            raise FileNotFoundError(key)
        return self.root / key

    def delete_folder(self, prefix: str) -> None:
        with disk_errors(self.root), suppress(FileNotFoundError):
            shutil.rmtree(self.root / prefix)

    def drop_copies(self, prefix: str) -> None:
        return None


def disk_full(place: object) -> UnavailableError:
    return UnavailableError("disk_full", f"The disk that holds {place} is full.", "Free some space and try again.")


@contextmanager
def disk_errors(place: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise disk_full(place) from error
        message = f"The folder {place} cannot be written: {error.strerror or error}."
        raise UnavailableError("storage_unavailable", message, "Check its path and permissions.") from error
