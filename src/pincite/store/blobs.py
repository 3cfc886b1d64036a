"""Files by key. A write is atomic: a reader sees the whole file or none."""

import os
import shutil
import uuid
from pathlib import Path
from typing import Protocol


class BlobStore(Protocol):
    def exists(self, key: str) -> bool: ...

    def write(self, key: str, data: bytes) -> None: ...

    def local_path(self, key: str) -> Path:
        """A file on this machine with the key's content, fit to be mapped. Raises FileNotFoundError."""

    def delete_folder(self, prefix: str) -> None: ...


class FolderBlobs:
    def __init__(self, root: Path) -> None:
        self.root = root

    def exists(self, key: str) -> bool:
        return (self.root / key).is_file()

    def write(self, key: str, data: bytes) -> None:
        path = self.root / key
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f".{uuid.uuid4().hex}.partial")
        try:
            with partial.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)

    def local_path(self, key: str) -> Path:
        if not self.exists(key):
            raise FileNotFoundError(key)
        return self.root / key

    def delete_folder(self, prefix: str) -> None:
        shutil.rmtree(self.root / prefix, ignore_errors=True)
