"""The text layer of one PDF page as lines, with a box for each character."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pymupdf
from numpy.typing import NDArray

from pincite.docparser.layout import Line
from pincite.docparser.readers.pdf.glyphs import ANGLE, BOLD, FAINT, HIDDEN, RUN, SIZE, Boxes, Glyphs, Mask, transformed
from pincite.docparser.readers.pdf.strikes import struck
from pincite.docparser.wrapping import WIDE
from pincite.model.document import Rect

_GAP_EMS = 0.95  # a wider gap ends a line
_SPACE_BY_WIDE = re.compile(f"(?<=[{WIDE}]) | (?=[{WIDE}])")
_UPRIGHT_FORMS = str.maketrans("︐︑︒︓︔︕︖︵︶︽︾﹁﹂﹃﹄︻︼", "，、。：；！？（）《》「」『』【】")


@dataclass(slots=True)
class TextLayer:
    lines: list[Line] = field(default_factory=list)
    angle: int = 0  # of most of the text, on the page before its /Rotate
    characters: int = 0
    hidden: int = 0  # characters drawn invisibly, as an OCR layer is


def upright_matrix(page: Any, angle: int) -> Any:
    """From the unrotated page to the frame in which text at `angle` reads left to right."""
    turn = pymupdf.Matrix(-angle)
    frame = (page.rect * page.derotation_matrix) * turn
    return turn * pymupdf.Matrix(1, 0, 0, 1, -frame.x0, -frame.y0)


def read_text(page: Any, glyphs: Glyphs, dashes: list[Rect]) -> TextLayer:
    if not glyphs.text.strip():
        return TextLayer()
    angles = glyphs.spans[:, ANGLE]
    angle = 0 if not angles.any() else max((0, 90, 180, 270), key=lambda turn: int((angles == turn).sum()))
    to_upright = upright_matrix(page, angle) if angle else pymupdf.Identity
    upright = _tightened(transformed(glyphs.boxes, to_upright).copy(), glyphs.spans[:, SIZE], angles == angle)
    deleted = struck(glyphs, upright, dashes, to_upright, angle)
    kept = _kept(glyphs, glyphs.codes, upright)
    codes, upright, spans = glyphs.codes[kept], upright[kept], glyphs.spans[kept]
    shown = transformed(upright, ~to_upright * page.rotation_matrix) if angle or page.rotation else upright
    lines = _lines(page.number + 1, codes, upright, shown, spans, angle, deleted[kept] if deleted.any() else None)
    return TextLayer(lines, angle, len(codes), int(spans[:, HIDDEN].sum()))


def _tightened(boxes: Boxes, sizes: NDArray[np.float32], level: NDArray[np.bool_]) -> Boxes:
    """Some fonts claim several lines of height, and their boxes would take in the neighbouring lines."""
    excess = np.maximum(boxes[:, 3] - boxes[:, 1] - 1.15 * sizes, 0) * level / 2
    boxes[:, 1] += excess
    boxes[:, 3] -= excess
    return boxes


def _kept(glyphs: Glyphs, codes: NDArray[np.uint32], boxes: Boxes) -> NDArray[np.bool_]:
    """Leaves out overprinted copies, doubled spaces, and the spaces that MuPDF invents inside Chinese text."""
    space = codes == 32
    kept = np.ones(len(codes), bool)
    kept[1:] = ~(space[1:] & space[:-1])
    if not glyphs.text.isascii():
        for match in _SPACE_BY_WIDE.finditer(glyphs.text):
            at = match.start()
            char = glyphs.chars[at]
            if char["synthetic"] and char["bbox"][2] - char["bbox"][0] < 0.48 * glyphs.spans[at, SIZE]:
                kept[at] = False
    copies, originals = _overprinted(codes, boxes)
    kept[copies] = False
    glyphs.spans[originals, BOLD] = 1
    return kept


def _overprinted(codes: NDArray[np.uint32], boxes: Boxes) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Characters that are printed again in nearly the same place to look bold, and the first print of each."""
    widths = boxes[:, 2] - boxes[:, 0]
    inked = np.flatnonzero((codes != 32) & (widths > 0.5))
    eighths = (boxes[inked, :2] * 8).astype(np.int64) & 0xFFFFF
    keys = codes[inked].astype(np.int64) << 40 | (eighths[:, 1] >> 3) << 20 | eighths[:, 0]
    order = np.argsort(keys)
    inked = inked[order]
    starts = np.diff(keys[order], prepend=-(1 << 20)) > 8 * 0.3 * widths[inked]
    if starts.all():
        return inked[:0], inked[:0]
    firsts = np.minimum.reduceat(inked, np.flatnonzero(starts))[np.cumsum(starts) - 1]
    # The letters of a ligature follow each other, and may share one box.
    copies = inked - firsts > 1
    return inked[copies], firsts[copies]


def _lines(
    number: int,
    codes: NDArray[np.uint32],
    upright: Boxes,
    shown: Boxes,
    spans: NDArray[np.float32],
    angle: int,
    deleted: Mask | None,
) -> list[Line]:
    text = codes.tobytes().decode("utf-32-le")
    text = text.translate(_UPRIGHT_FORMS) if angle == 90 else text
    inked = np.flatnonzero(codes != 32)
    corners, runs, sizes, level = upright[inked], spans[inked, RUN], spans[inked, SIZE], spans[inked, ANGLE] == angle
    gaps = (corners[1:, 0] - corners[:-1, 2]) / np.maximum(np.maximum(sizes[1:], sizes[:-1]), 0.1) * level[1:]
    apart = gaps > _GAP_EMS
    # MuPDF adds no space after a Chinese character. Cut at a lone gap there, and joining the parts will add one.
    han = (codes[inked] >= 0x4E00) & (codes[inked] <= 0x9FFF)
    apart[1:-1] |= (gaps[1:-1] > 0.4) & (np.maximum(gaps[:-2], gaps[2:]) < 0.15) & han[1:-2] & han[2:-1]
    firsts = np.flatnonzero(np.concatenate([[True], apart | (runs[1:] != runs[:-1])]))
    ends = np.append(firsts[1:], len(inked))
    bounds = np.hstack([np.minimum.reduceat(corners[:, :2], firsts), np.maximum.reduceat(corners[:, 2:], firsts)])
    mean_sizes = np.add.reduceat(sizes, firsts) / (ends - firsts)
    plain = np.append(inked[spans[inked, BOLD] == 0], len(codes))
    starts, stops = inked[firsts], inked[ends - 1] + 1
    bolds = np.minimum(plain[np.searchsorted(plain, starts)], stops) - starts
    faints = np.minimum.reduceat(spans[inked, FAINT], firsts) > 0
    columns = (starts, stops, bounds, mean_sizes, bolds, spans[starts, HIDDEN], spans[starts, ANGLE], faints)
    lines = []
    for start, stop, bbox, size, bold, hidden, turn, faint in zip(
        *(column.tolist() for column in columns), strict=True
    ):
        line = Line(text[start:stop], number, shown[start:stop], tuple(bbox), size, bold, bool(hidden), faint=faint)
        if deleted is not None and deleted[start:stop].any():
            line.struck = deleted[start:stop]
        if shown is not upright:
            line.upright_x = upright[start:stop, ::2]
        if turn < 0:
            line.role = "furniture"
        lines.append(line)
    return _without_shadows(lines)


def _without_shadows(lines: list[Line]) -> list[Line]:
    """Bold is also faked by printing a line again, a little to one side."""
    counts = Counter(line.text for line in lines)
    seen: dict[str, Line] = {}
    kept = []
    for line in lines:
        if counts[line.text] > 1:
            first = seen.get(line.text)
            if first and max(abs(first.bbox[0] - line.bbox[0]), abs(first.bbox[1] - line.bbox[1])) < 0.12 * line.size:
                first.bold = len(first.text)
                continue
            seen[line.text] = line
        kept.append(line)
    return kept
