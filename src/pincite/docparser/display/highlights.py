"""Documents as one PDF with highlight annotations, which any viewer lists, prints and lets its user reply to."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pincite.docparser.formats import PDF_FORMATS, format_of
from pincite.docparser.process.isolation import Limits, call
from pincite.model.document import Box, Page, Span
from pincite.model.errors import InputError, PinciteError

_LIMITS = Limits(seconds=300)
_MARKER = (1.0, 0.89, 0.33)
_PICTURE_DPI = 200
_SIGNATURE = b"%pincite highlights\n"


@dataclass(frozen=True, slots=True)
class Highlight:
    span: Span
    boxes: tuple[Box, ...]
    subject: str
    comment: str


@dataclass(frozen=True, slots=True)
class Marked:
    """`files` is one PDF, or the pictures of `pages`. Without files, `text` is set in type and the spans are used."""

    name: str
    files: tuple[Path, ...]
    pages: tuple[Page, ...]
    text: str
    highlights: tuple[Highlight, ...]


def write_highlights(documents: Sequence[Marked]) -> bytes:
    """Several documents follow one another, each under a bookmark with its name."""
    names = ", ".join(document.name for document in documents[:3])
    pdf: bytes = call(f"{__name__}:_write", list(documents), name=names, limits=_LIMITS)
    return pdf


def is_unedited_export(path: Path) -> bool:
    """Whether `write_highlights` made the file, and no viewer has saved it since."""
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - 64))
        return _SIGNATURE in file.read()


def _write(documents: Sequence[Marked]) -> bytes:
    import pymupdf

    if len(documents) == 1:
        pdf = _highlighted(documents[0])
    else:
        pdf, bookmarks = pymupdf.open(), []
        for document in documents:
            bookmarks.append([1, document.name, pdf.page_count + 1])
            pdf.insert_pdf(_highlighted(document))
        pdf.set_toc(bookmarks)
    content: bytes = pdf.tobytes(garbage=1, deflate=True, encryption=pymupdf.PDF_ENCRYPT_KEEP)
    body, keyword, end = content.rpartition(b"startxref")  # a comment here shifts no offset
    return body + _SIGNATURE + keyword + end


def _highlighted(document: Marked) -> Any:
    import pymupdf

    from pincite.docparser.readers.pdf.opening import open_pdf

    placed = [highlight.boxes for highlight in document.highlights]
    try:
        if not document.files:
            from pincite.docparser.display.typesetting import typeset

            pdf, placed = typeset(document.text, [highlight.span for highlight in document.highlights])
        else:
            pdf = (
                open_pdf(document.files[0]) if format_of(document.files[0]) in PDF_FORMATS else _from_pictures(document)
            )
        for highlight, boxes in zip(document.highlights, placed, strict=True):
            for number in sorted({box.page for box in boxes}):  # an annotation cannot leave its page
                _annotate(pdf[number - 1], [box for box in boxes if box.page == number], highlight)
    except PinciteError:
        raise
    except (RuntimeError, ValueError, pymupdf.mupdf.FzErrorBase) as error:
        message = f"{document.name} is too damaged to take highlights."
        raise InputError("corrupt_file", message, "Print it to a new PDF, and ask about that.") from error
    return pdf


def _from_pictures(document: Marked) -> Any:
    import pymupdf

    from pincite.docparser.readers.images import page_image

    pdf = pymupdf.open()
    for page in document.pages:
        picture, jpeg = page_image(document.files, page.number), io.BytesIO()
        picture.thumbnail((round(page.width * _PICTURE_DPI / 72), round(page.height * _PICTURE_DPI / 72)))
        picture.save(jpeg, "JPEG", quality=88)
        sheet = pdf.new_page(width=page.width, height=page.height)
        sheet.insert_image(sheet.rect, stream=jpeg.getvalue(), keep_proportion=False)
    return pdf


def _annotate(page: Any, boxes: Sequence[Box], highlight: Highlight) -> None:
    import pymupdf

    from pincite.docparser.readers.pdf.annotations import OWN_AUTHOR

    quads = [_along_the_line(pymupdf.Rect(box.bbox)) * page.derotation_matrix for box in boxes]
    annotation = page.add_highlight_annot(quads=quads)
    now = pymupdf.get_pdf_now()
    annotation.set_info(title=OWN_AUTHOR, subject=highlight.subject, content=highlight.comment, creationDate=now)
    annotation.set_colors(stroke=_MARKER)
    annotation.update()


def _along_the_line(rect: Any) -> Any:
    """Viewers round off a highlight's ends by a share of its height, which would be vast for a line that runs down."""
    import pymupdf

    if rect.height > 2.5 * rect.width:
        return pymupdf.Quad(rect.tr, rect.br, rect.tl, rect.bl)
    return rect.quad
