"""A parse as a file. Stored results cite it, so every released version of this format must stay readable."""

from dataclasses import dataclass, fields
from pathlib import Path

from pincite.model.document import Note, Page, Profile, Section, Span
from pincite.model.errors import SetupError
from pincite.model.geometry import Geometry
from pincite.model.parse import Parse
from pincite.store.files import container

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


def encode_parse(parse: Parse) -> bytes:
    record = {field.name: getattr(parse, field.name) for field in fields(_Record)}
    arrays = {field.name: getattr(parse.geometry, field.name) for field in fields(Geometry)}
    return container.pack("parse", FORMAT_VERSION, record, arrays)


def read_parse(path: Path) -> Parse:
    file = container.open_mapped(path, "parse")
    if file.version > FORMAT_VERSION:
        raise SetupError("store_too_new", "This document was stored by a newer pincite.", "Upgrade pincite.")
    return Parse(**vars(file.data(_Record)), geometry=Geometry(**file.arrays))
