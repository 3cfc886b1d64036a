"""One PDF page: its text, rules and annotations, and what of it only OCR can read."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pymupdf

from pincite.docparser.layout import Line, PageLayout
from pincite.docparser.readers.pdf.annotations import annotation_lines
from pincite.docparser.readers.pdf.text import TextLayer, read_text, transformed, upright_matrix
from pincite.docparser.unread import Unread
from pincite.language.patterns import deferred
from pincite.model.document import Note, Page, Rect

_THIN = 3.0  # points: a filled rectangle thinner than this is a rule
_UNREADABLE = deferred("[\ufffd\ue000-\uf8ff]")
# A wrong character map scatters text over many rare blocks. These are the blocks that real documents use.
_UNUSUAL = deferred(
    "[^\x20-\u024f\u0370-\u052f\u1e00-\u1eff\u2000-\u27bf\u3000-\u30ff\u3200-\u33ff\u4e00-\u9fff\uac00-\ud7af"
    "\ufb00-\ufb06\ufe30-\ufe6f\uff00-\uffef\U00020000-\U000323af]"
)
_SMALLEST_PICTURE = (150.0, 36.0)  # points; logos, seals, codes and rules are smaller in one direction


@dataclass(slots=True)
class _Drawings:
    rules: list[Rect]
    curved: int  # filled shapes with curves: text that was turned into outlines has hundreds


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
    layer, drawings = read_text(page), _drawings(page)
    layout = PageLayout(Page(number, round(width, 2), round(height, 2)), layer.lines, drawings.rules)
    to_upright = upright_matrix(page, layer.angle) if layer.angle else pymupdf.Identity
    if layer.angle or page.rotation:
        layout.upright_size = tuple((page.rect * page.derotation_matrix * to_upright)[2:])
        layout.rules = [tuple(pymupdf.Rect(rule) * to_upright) for rule in layout.rules]
    hidden_layer = layer.hidden > layer.characters / 2
    reason = _reason_for_ocr(layer, drawings, hidden_layer and redo_ocr)
    unread = Unread(layout.page, reason) if reason else None
    if hidden_layer and not unread:
        layout.page = Page(number, layout.page.width, layout.page.height, "ocr")
    elif not unread:
        unread = _unread_pictures(page, layout, layer)
    if page.first_annot or page.first_widget:
        layout.lines = annotation_lines(page, layout.lines, to_upright)
        if next(page.annots([pymupdf.PDF_ANNOT_STRIKE_OUT]), None):
            message = f"Text on page {number} is struck through with a comment tool, and is read like any other."
            layout.warnings.append(Note("struck_text", message, number))
    return layout, unread


def _drawings(page: Any) -> _Drawings:
    found = _Drawings([], 0)
    paths = page.get_cdrawings()
    # Narrow cells of a shaded row look like rules, but have the colour of the shading.
    shades = {
        path.get("fill")
        for path in paths
        if min(path["rect"][2] - path["rect"][0], path["rect"][3] - path["rect"][1]) > 6
    }
    for path in paths:
        stroked = "s" in path["type"]
        colour = path.get("color" if stroked else "fill") or (0,)
        if min(colour) > 0.97 or (min(colour) > 0.6 and colour in shades):
            continue
        x0, y0, x1, y1 = path["rect"]
        if min(x1 - x0, y1 - y0) <= _THIN:
            found.rules.append((x0, y0, x1, y1))
            continue
        found.curved += not stroked and sum(item[0] == "c" for item in path["items"]) // 8
        for kind, *points in path["items"]:
            if kind == "re" or kind == "qu":
                x0, y0, x1, y1 = points[0] if kind == "re" else pymupdf.Quad(points[0]).rect
                if min(abs(x1 - x0), abs(y1 - y0)) <= _THIN:
                    found.rules.append((min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)))
                elif stroked:
                    found.rules += [(x0, y0, x1, y0), (x0, y1, x1, y1), (x0, y0, x0, y1), (x1, y0, x1, y1)]
            elif kind == "l" and stroked:
                (x0, y0), (x1, y1) = points
                if min(abs(x1 - x0), abs(y1 - y0)) <= 1:
                    found.rules.append((min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)))
    return found


def _reason_for_ocr(layer: TextLayer, drawings: _Drawings, redo: bool) -> Literal["scan", "garbled"] | None:
    if redo or (drawings.curved > 40 and layer.characters < 40):
        return "scan"
    text = "".join(line.text for line in layer.lines).replace(" ", "")
    if text.isascii():
        return None
    odd = _UNUSUAL.findall(text)
    lost = len(_UNREADABLE.findall(text))
    # Arabic or Thai text is unusual here too, but keeps to one block.
    scattered = len({ord(char) >> 8 for char in odd}) >= 4
    return "garbled" if (len(odd) if scattered else lost) > max(5, 0.1 * len(text)) else None


def _unread_pictures(page: Any, layout: PageLayout, layer: TextLayer) -> Unread | None:
    # The resource list is free to read, but leaves out inline images.
    if layer.characters > 100 and not page.get_images():
        return None
    placed = [box for kind, box in page.get_bboxlog() if kind in ("fill-image", "fill-imgmask")]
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
