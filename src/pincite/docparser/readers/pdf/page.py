"""One PDF page: its text, rules and annotations, and what of it only OCR can read."""

from dataclasses import replace
from typing import Any

import numpy as np
import pymupdf

from pincite.docparser.layout import Line, PageLayout
from pincite.docparser.readers.pdf.annotations import annotation_lines
from pincite.docparser.readers.pdf.directions import set_seals_aside, turn_vertical_text
from pincite.docparser.readers.pdf.drawings import Drawings, drawings_of
from pincite.docparser.readers.pdf.glyphs import Glyphs, glyphs_of, transformed
from pincite.docparser.readers.pdf.insets import split_off_inset
from pincite.docparser.readers.pdf.legibility import blank_wrong_fonts, has_gaps, is_garbled
from pincite.docparser.readers.pdf.text import TextLayer, read_text, upright_matrix
from pincite.docparser.readers.pdf.ticks import with_ticks
from pincite.docparser.readers.pdf.unseen import PaintLog, unseen
from pincite.docparser.unread import Unread
from pincite.model.document import Note, Page, Rect

_SMALLEST_PICTURE = (150.0, 36.0)  # points; logos, seals, codes and rules are smaller in one direction


def read_page_of(pdf: Any, redo_ocr: bool, index: int) -> tuple[PageLayout, Unread | None, bool]:
    """A damaged page is reported, and costs no other. Also says whether MuPDF has had to repair the file by now."""
    try:
        layout, unread = read_page(pdf[index], redo_ocr)
    except (RuntimeError, ValueError, IndexError, pymupdf.mupdf.FzErrorBase) as error:
        if "alloc" in str(error):
            raise MemoryError from error
        note = Note("page_damaged", f"Page {index + 1} is damaged, and was not read.", index + 1)
        layout, unread = PageLayout(Page(index + 1, 595, 842, "failed"), [], warnings=[note]), None
    return layout, unread, pdf.is_repaired


def read_page(page: Any, redo_ocr: bool) -> tuple[PageLayout, Unread | None]:
    number, (width, height) = page.number + 1, page.rect[2:]
    layout = PageLayout(Page(number, round(width, 2), round(height, 2)), [])
    glyphs, drawings = glyphs_of(page), drawings_of(page)
    # The resource list is free to read, but leaves out inline images.
    log = page.get_bboxlog() if len(glyphs.text) <= 100 or page.get_images() else None
    pictures = [box for kind, box in log or () if kind in ("fill-image", "fill-imgmask")]
    glyphs = _on_show(page, glyphs, drawings, log, layout)
    wrong_font = bool(glyphs.text) and blank_wrong_fonts(glyphs)
    glyphs, inset = split_off_inset(page, glyphs, drawings)
    layer = read_text(page, glyphs, drawings.dashes)
    to_upright = upright_matrix(page, layer.angle) if layer.angle else pymupdf.Identity
    layout.lines = with_ticks(page, glyphs, [*drawings.marks, *pictures], layer.lines, to_upright)
    layout.rules, layout.insets = drawings.rules, [inset] if inset else []
    if layer.angle or page.rotation:
        layout.upright_size = tuple((page.rect * page.derotation_matrix * to_upright)[2:])
        layout.rules = [tuple(pymupdf.Rect(rule) * to_upright) for rule in layout.rules]
    hidden_layer, unread = layer.hidden > layer.characters / 2, None
    if (hidden_layer and redo_ocr) or (drawings.curved > 40 and layer.characters < 40):
        unread = Unread(layout.page, "scan")
    elif wrong_font or is_garbled(layer.lines):
        unread = Unread(layout.page, "garbled")
    elif hidden_layer:
        layout.page = replace(layout.page, source="ocr")
    else:
        unread = _with_gaps(_unread_pictures(page, pictures, layout, layer), layout)
    if page.first_annot or page.first_widget:
        layout.lines = annotation_lines(page, layout.lines, to_upright)
    return layout, unread


def _on_show(page: Any, glyphs: Glyphs, drawings: Drawings, log: PaintLog | None, layout: PageLayout) -> Glyphs:
    if glyphs.text and (dropped := unseen(page, glyphs, drawings.fills, log)).any():
        # A stray white dot or underscore is how people make room.
        if sum(glyphs.text[at].isalnum() for at in np.flatnonzero(dropped).tolist()):
            number = layout.page.number
            message = f"Text on page {number} that is invisible or painted over was left out."
            layout.warnings.append(Note("hidden_text", message, number))
        glyphs = glyphs.without(dropped)
    if glyphs.text:
        set_seals_aside(glyphs, drawings.rings)
        turn_vertical_text(glyphs)
    return glyphs


def _with_gaps(unread: Unread | None, layout: PageLayout) -> Unread | None:
    """Adds the lines in which a font leaves a few characters unmapped, for OCR to fill in."""
    gapped = [line.boxes for line in layout.lines if has_gaps(line) and line.boxes is not None and not line.role]
    if not gapped or (unread and not unread.regions):
        return unread
    corners = np.concatenate(gapped)
    (x0, y0), (x1, y1) = corners[:, :2].min(axis=0).tolist(), corners[:, 2:].max(axis=0).tolist()
    region = (x0 - 12, y0 - 4, x1 + 12, y1 + 4)
    return replace(unread, regions=(*unread.regions, region)) if unread else Unread(layout.page, "gaps", (region,))


def _unread_pictures(page: Any, placed: list[Rect], layout: PageLayout, layer: TextLayer) -> Unread | None:
    if not placed:
        return None
    width, height = layout.page.width, layout.page.height
    boxes = transformed(np.array(placed, np.float32), page.rotation_matrix).clip(0, [width, height, width, height])
    pictures = _joined_strips([tuple(box) for box in boxes.tolist()])
    body = [line for line in layer.lines if line.role != "furniture"]
    regions = tuple(picture for picture in pictures if _may_hold_text(picture, body, height))
    if not regions:
        return None
    covered = sum((x1 - x0) * (y1 - y0) for x0, y0, x1, y1 in regions) / (width * height)
    if not body or (covered > 0.7 and layer.characters < 100):
        return Unread(layout.page, "scan")
    return Unread(layout.page, "picture", regions)


def _joined_strips(boxes: list[Rect]) -> list[Rect]:
    """Scanners and printer drivers cut one picture into strips or tiles."""
    pictures: list[Rect] = []
    for box in sorted(boxes, key=lambda box: (box[1], box[0])):
        for other in pictures[-20:]:
            if box[0] <= other[2] + 1 and other[0] <= box[2] + 1 and box[1] <= other[3] + 1:
                pictures.remove(other)
                box = (min(box[0], other[0]), min(box[1], other[1]), max(box[2], other[2]), max(box[3], other[3]))
        pictures.append(box)
    return pictures


def _may_hold_text(picture: Rect, lines: list[Line], page_height: float) -> bool:
    x0, y0, x1, y1 = picture
    if x1 - x0 < _SMALLEST_PICTURE[0] or y1 - y0 < _SMALLEST_PICTURE[1]:
        return False
    if not lines:
        return True
    area, head = (x1 - x0) * (y1 - y0), 0.2 if lines[0].page == 1 else 0.13
    if y1 < head * page_height or y0 > 0.88 * page_height or area < 15_000:
        return False  # a letterhead
    # Much text printed over a picture makes it a background. A little is only a stamp or a legend on a scan.
    covered = 0.0
    for line in lines:
        assert line.boxes is not None
        x, y = line.boxes[len(line.text) // 2, :2].tolist()
        if x0 < x < x1 and max(y0, 0.1 * page_height) < y < min(y1, 0.9 * page_height):
            covered += (line.bbox[2] - line.bbox[0]) * (line.bbox[3] - line.bbox[1])
    return covered < 0.04 * area
