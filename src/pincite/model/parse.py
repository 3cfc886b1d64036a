"""What DocParser makes of a file. It is immutable, and shared by all uploads of the same bytes in a tenant."""

from dataclasses import dataclass, field

from pincite.model.document import Note, Page, Profile, Section, Span
from pincite.model.geometry import Geometry


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Parse:
    parse_id: str
    format: str  # by content: pdf, docx, doc, rtf, odt, xlsx, csv, image, markdown, text
    text: str
    sections: tuple[Section, ...]  # in reading order; they never overlap, and cover all but the separators
    pages: tuple[Page, ...] = ()
    warnings: tuple[Note, ...] = ()
    ocr_spans: tuple[Span, ...] = ()  # text that was recognised from a picture, and so may be misread
    profile: Profile = field(default_factory=Profile)
    geometry: Geometry = field(default_factory=Geometry.empty)
