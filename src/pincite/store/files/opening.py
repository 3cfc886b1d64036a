"""The store of files that the settings name."""

import re
import sys
from pathlib import Path

from pincite.model.errors import InputError
from pincite.model.settings import Settings
from pincite.store.files.blobs import BlobStore, FolderBlobs, source_folder
from pincite.store.files.s3 import S3Blobs

_FILES = "files"


def is_in_home(settings: Settings, tenant: str, sha256: str) -> bool:
    """A quick hint that these bytes were read before. Only the database knows for sure."""
    return not settings.blob_url and (settings.home / _FILES / source_folder(tenant, sha256)).is_dir()


def open_blobs(settings: Settings) -> BlobStore:
    url = settings.blob_url
    if not url:
        return FolderBlobs(settings.home / _FILES)
    if url.startswith("s3://"):
        return S3Blobs(url, FolderBlobs(settings.home / "copies"))
    if "://" in url.removeprefix("file://"):
        raise InputError("bad_setting", "PINCITE_BLOB_URL is not valid.", "Name a folder or s3://bucket/prefix.")
    if sys.platform == "win32":
        url = re.sub("^file:///(?=[A-Za-z]:)", "", url)
    return FolderBlobs(Path(url.removeprefix("file://")).expanduser().absolute())
