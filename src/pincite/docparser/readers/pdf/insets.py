"""A table or passage that is turned on its side, on a page whose other text is not."""

from typing import Any

import numpy as np
import pymupdf

from pincite.docparser.layout import Inset, PageLayout
from pincite.docparser.pages.rows import side_by_side
from pincite.docparser.readers.pdf.drawings import Drawings
from pincite.docparser.readers.pdf.glyphs import ANGLE, Glyphs
from pincite.docparser.readers.pdf.text import read_text, upright_matrix
from pincite.model.document import Page

_FEWEST_CHARACTERS = 16


def split_off_inset(page: Any, glyphs: Glyphs, drawings: Drawings) -> tuple[Glyphs, Inset | None]:
    """The characters that are left, and the turned part as a page of its own."""
    angles = glyphs.spans[:, ANGLE]
    if not angles.any():
        return glyphs, None
    (_, main), (count, other), *_ = sorted(((int((angles == a).sum()), a) for a in (0, 90, 180, 270)), reverse=True)
    if count < _FEWEST_CHARACTERS:
        return glyphs, None
    own = angles == other
    area = pymupdf.Rect(*glyphs.boxes[own, :2].min(axis=0).tolist(), *glyphs.boxes[own, 2:].max(axis=0).tolist())
    if (glyphs.within(tuple(area)) & (angles == main)).sum() > 0.1 * count:
        return glyphs, None
    lines = read_text(page, glyphs.without(~own), drawings.dashes).lines
    rows = side_by_side(lines)
    # The turned heads of an upright table's columns make rows of one short line each.
    if sum(len(row) > 1 or len(row[0].text.encode()) > 45 for row in rows) < 2:
        return glyphs, None
    to_own, to_main = upright_matrix(page, other), upright_matrix(page, main)
    rules = [tuple(pymupdf.Rect(rule) * to_own) for rule in drawings.rules]
    size = tuple((page.rect * page.derotation_matrix * to_own)[2:])
    layout = PageLayout(Page(page.number + 1, *page.rect[2:]), lines, rules, upright_size=size)
    x0, y0, x1, y1 = area * to_main
    if (other + page.rotation) % 360 == 0:
        # Upright prose goes before a turned table that stands below it, and after one above.
        centre = pymupdf.Point(float(np.median(glyphs.x[~own])), float(np.median(glyphs.y[~own]))) * to_own
        y0 = y1 = 0.0 if (area * to_own).y0 < centre.y else max(size)
    return glyphs.without(own), Inset(layout, (x0, y0, x1, y1))
