"""A parse as a file. Stored results cite it, so every released version of this format must stay readable."""

from dataclasses import dataclass, fields
from pathlib import Path

import msgspec

from pincite.model.document import Note, Page, Profile, Section, Span
from pincite.model.errors import SetupError
from pincite.model.geometry import Geometry
from pincite.model.parse import Parse
from pincite.store.files import container
from pincite.store.files.blobs import BlobStore

FORMAT_VERSION = 1


@dataclass(frozen=True)
class _Record:
    parse_id: str
    format: str
    text: str
    sections: tuple[Section, ...]
    pages: tuple[Page, ...]
    warnings: tuple[Note, ...]
    ocr_spans: tuple[Span, ...]
    profile: Profile


def parse_folder(tenant: str, parse_id: str) -> str:
    """The blob prefix of a parse and of everything derived from it, so that one delete removes them all."""
    return f"{tenant}/parses/{parse_id}"


def parse_key(tenant: str, parse_id: str) -> str:
    return f"{parse_folder(tenant, parse_id)}/document.parse"


def encode_parse(parse: Parse, *, checksum: bool = True) -> bytes:
    record = {field.name: getattr(parse, field.name) for field in fields(_Record)}
    arrays = {field.name: getattr(parse.geometry, field.name) for field in fields(Geometry)}
    return container.pack("parse", FORMAT_VERSION, record, arrays, checksum=checksum)


def read_parse(path: Path) -> Parse:
    file = container.open_mapped(path, "parse")
    if file.version > FORMAT_VERSION:
        raise SetupError("store_too_new", "This document was stored by a newer pincite.", "Upgrade pincite.")
    try:
        return Parse(**vars(file.data(_Record)), geometry=Geometry(**file.arrays))
    except (msgspec.MsgspecError, UnicodeError, TypeError) as error:  # only a file without a checksum gets this far
        raise container.damaged(str(path), error) from error


def is_whole(blobs: BlobStore, tenant: str, parse_id: str) -> bool:
    """A damaged copy of a remote file is fetched again before the file itself is blamed."""
    for _ in range(2):
        try:
            path = blobs.local_path(parse_key(tenant, parse_id))
            if not container.open_mapped(path, "parse").checksummed:
                read_parse(path)
            return True
        except FileNotFoundError:
            return False
        except container.DamagedFileError:
            blobs.drop_copies(parse_folder(tenant, parse_id))
    return False
