"""A page as a picture, with a span's boxes marked."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from pincite.docparser.formats import PDF_FORMATS, format_of
from pincite.docparser.process.isolation import Limits, call
from pincite.model.document import Box
from pincite.model.errors import NotFoundError
from pincite.model.settings import Settings

if TYPE_CHECKING:
    from PIL.Image import Image

_LIMITS = Limits(seconds=60, memory_mb=2048)
_LONGEST_SIDE = 5000  # pixels
_MARKER = (255, 226, 84)


def render_page(paths: Sequence[Path], page: int, boxes: Sequence[Box] = (), dpi: int = 144) -> bytes:
    """A PNG of one page of a PDF or of a set of pictures. Boxes on other pages are ignored."""
    marks = [box for box in boxes if box.page == page]
    png: bytes = call(f"{__name__}:_render", list(paths), page, marks, dpi, name=f"page {page}", limits=_LIMITS)
    return png


def _render(paths: Sequence[Path], page: int, boxes: Sequence[Box], dpi: int) -> bytes:
    from PIL import Image, ImageChops, ImageDraw

    file_format = format_of(paths[0])
    if file_format not in (*PDF_FORMATS, "image"):
        raise NotFoundError("page_not_found", "This kind of document has no pages of its own.")
    picture, scale = (_pdf_page if file_format in PDF_FORMATS else _image_page)(paths, page, dpi)
    if boxes:
        ink = Image.new("RGB", picture.size, "white")
        for box in boxes:
            x0, y0, x1, y1 = (scale * value for value in box.bbox)
            ImageDraw.Draw(ink).rectangle((x0 - 1, y0 - 1, x1 + 1, y1 + 1), fill=_MARKER)
        picture = ImageChops.multiply(picture, ink)
    png = io.BytesIO()
    picture.save(png, "PNG", compress_level=3)
    return png.getvalue()


def _check_page(page: int, count: int) -> None:
    if not 1 <= page <= count:
        raise NotFoundError("page_not_found", f"There is no page {page}: the document has {count}.")


def _scale(width: float, height: float, dpi: int) -> float:
    return min(dpi / 72, _LONGEST_SIDE / max(width, height))


def _pdf_page(paths: Sequence[Path], number: int, dpi: int) -> "tuple[Image, float]":
    from PIL import Image

    from pincite.docparser.readers.pdf.opening import open_pdf

    pdf = open_pdf(paths[0])
    _check_page(number, pdf.page_count)
    page = pdf[number - 1]
    scale = _scale(page.rect.width, page.rect.height, dpi)
    pixels = page.get_pixmap(matrix=(scale, 0, 0, scale, 0, 0))
    return Image.frombytes("RGB", (pixels.width, pixels.height), pixels.samples), scale


def _image_page(paths: Sequence[Path], number: int, dpi: int) -> "tuple[Image, float]":
    from pincite.docparser.readers.images import image_pages, page_image

    pages = image_pages(paths, Settings.load())
    _check_page(number, len(pages))
    page = pages[number - 1]
    scale = _scale(page.width, page.height, dpi)
    size = (max(1, round(page.width * scale)), max(1, round(page.height * scale)))
    return page_image(paths, number).convert("RGB").resize(size), scale
