"""A document as it is printed: its pages, the boxes of a span, and pictures. Word files get a PDF rendition."""

import hashlib
import threading
from dataclasses import dataclass
from pathlib import Path
from weakref import WeakValueDictionary

from pincite.model.document import Box, Page, Span
from pincite.model.errors import InputError, NotFoundError
from pincite.model.geometry import Geometry
from pincite.model.parse import Parse
from pincite.model.settings import Settings
from pincite.store.files.blobs import BlobStore
from pincite.store.files.container import DamagedFileError
from pincite.store.files.parse_file import parse_folder

_WORD_FORMATS = ("docx", "doc", "rtf", "odt")


@dataclass(frozen=True, slots=True)
class Printed:
    """`files` is one PDF, or the pictures of a scan. A text file has no pages and no files."""

    name: str
    files: tuple[Path, ...]
    pages: tuple[Page, ...]
    geometry: Geometry
    text_length: int

    def boxes(self, span: Span) -> tuple[Box, ...]:
        start, end = span
        if not 0 <= start <= end <= self.text_length:
            remedy = f"Its text runs from 0 to {self.text_length}; pass the parse_id of the citation."
            raise InputError("bad_span", f"{self.name} has no span {start}-{end}.", remedy)
        return self.geometry.boxes(start, end)

    def picture(self, page: int, highlight: Span | None = None, dpi: int = 144) -> bytes:
        from pincite.docparser.display.pictures import render_page

        if not 1 <= page <= len(self.pages):
            raise NotFoundError("page_not_found", f"{self.name} has no page {page}: it has {len(self.pages)} pages.")
        boxes = tuple(box for box in self.boxes(highlight) if box.page == page) if highlight else ()
        return render_page(self.files, page, boxes, dpi)


class Printer:
    def __init__(self, settings: Settings, blobs: BlobStore) -> None:
        self._settings, self._blobs = settings, blobs
        self._guard = threading.Lock()
        self._making: WeakValueDictionary[str, threading.Semaphore] = WeakValueDictionary()

    def printed(self, tenant: str, name: str, files: tuple[Path, ...], parse: Parse) -> Printed:
        if parse.format not in _WORD_FORMATS:
            return Printed(name, files if parse.pages else (), parse.pages, parse.geometry, len(parse.text))
        from pincite.docparser.readers.word.rendition import decode_rendition, encode_rendition, make_rendition

        folder = parse_folder(tenant, parse.parse_id)
        key = f"{folder}/word.rendition"
        with self._guard:
            making = self._making.setdefault(key, threading.Semaphore())
        with making:  # a viewer asks for many pages at once, and LibreOffice should run once
            try:
                rendition = decode_rendition(self._blobs.local_path(key).read_bytes())
            except (FileNotFoundError, DamagedFileError):
                rendition = make_rendition(files[0], parse, self._settings)
                self._blobs.write(key, encode_rendition(rendition))
        # Named by content, so that the PDF always fits the map even if two machines made one each.
        pdf_key = f"{folder}/{hashlib.sha256(rendition.pdf).hexdigest()[:16]}.pdf"
        if not self._blobs.exists(pdf_key):
            self._blobs.write(pdf_key, rendition.pdf)
        pdf = self._blobs.local_path(pdf_key)
        return Printed(name, (pdf,), rendition.pages, rendition.geometry, len(parse.text))
