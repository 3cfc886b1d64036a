"""Files in an S3 bucket. A key's content never changes, so a copy on this machine stays right until it is deleted."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pincite.model.errors import PinciteError, UnavailableError, missing_extra
from pincite.store.files.blobs import FolderBlobs

_COPY_LIFE_SECONDS = 24 * 3600


class S3Blobs:
    """The address and credentials come from the usual `AWS_*` variables."""

    def __init__(self, url: str, copies: FolderBlobs) -> None:
        try:
            import s3fs
        except ImportError as error:
            raise missing_extra("server", "Storage in S3") from error
        self._root, self._copies = url.removeprefix("s3://").strip("/"), copies
        self._s3 = s3fs.S3FileSystem(use_listings_cache=False, skip_instance_cache=True)
        self._s3.retries = 2

    def exists(self, key: str) -> bool:
        try:
            with self._errors():
                bucket, path, _ = self._s3.split_path(self._address(key))
                self._s3.call_s3("head_object", Bucket=bucket, Key=path)
        except FileNotFoundError:
            return False
        return True

    def write(self, key: str, data: bytes) -> None:
        with self._errors(may_be_missing=False):
            self._s3.pipe_file(self._address(key), data)
        self._copies.write(key, data)

    def write_file(self, key: str, path: Path) -> None:
        with self._errors(may_be_missing=False):
            self._s3.put_file(str(path), self._address(key))

    def local_path(self, key: str) -> Path:
        if self._copies.exists(key):
            os.utime(self._copies.root / key)
        else:
            with self._errors(), self._s3.open(self._address(key)) as remote, self._copies.writing(key) as copy:
                shutil.copyfileobj(remote, copy, 8 << 20)
        return self._copies.local_path(key)

    def delete_folder(self, prefix: str) -> None:
        with suppress(FileNotFoundError), self._errors():
            for key in self._s3.find(self._address(prefix)):
                self._s3.rm_file(key)  # `rm` deletes in bulk, and ignores the keys that were refused
        self.drop_copies(prefix)

    def drop_copies(self, prefix: str) -> None:
        self._copies.delete_folder(prefix)

    def drop_unused_copies(self) -> None:
        """Bounds the copies, and removes those of documents that were deleted while this machine was off."""
        for path in self._copies.root.rglob("*"):
            with suppress(OSError):
                if path.is_file() and path.stat().st_mtime < time.time() - _COPY_LIFE_SECONDS:
                    path.unlink()

    def _address(self, key: str) -> str:
        return f"{self._root}/{key}"

    @contextmanager
    def _errors(self, may_be_missing: bool = True) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # botocore, aiohttp and s3fs share no base class
            if isinstance(error, PinciteError) or (may_be_missing and isinstance(error, FileNotFoundError)):
                raise
            remedy = "Check that the bucket exists, and the AWS_* variables."
            raise UnavailableError("storage_unavailable", f"s3://{self._root} failed: {error}.", remedy) from error
