"""Tick boxes that are drawn as pictures or lines, and ticks that are printed over an empty box."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pymupdf
from numpy.typing import NDArray

from pincite.docparser.layout import Line
from pincite.docparser.pages.rows import cut, middle
from pincite.docparser.readers.pdf.drawings import MARK_SIDES
from pincite.docparser.readers.pdf.glyphs import Glyphs
from pincite.model.document import Rect

_BOXES, _TICKS = "☐□◻", "√✓✔∨vV✗✘×xX"
_MOST_SHAPES = 300  # more make a drawing, or letters in outline
_PIXELS = 28  # across a box


def with_ticks(page: Any, glyphs: Glyphs, shapes: Sequence[Rect], lines: list[Line], to_upright: Any) -> list[Line]:
    """`shapes` are the page's small drawings and pictures."""
    printed = [at for box in _BOXES if box in glyphs.text for at in np.flatnonzero(glyphs.codes == ord(box)).tolist()]
    ticks = np.isin(glyphs.codes, [*map(ord, _TICKS)]) if printed or shapes else glyphs.codes[:0]
    shapes = [shape for shape in shapes if _is_small(shape)] if len(shapes) <= _MOST_SHAPES else []
    marks: list[tuple[Any, str]] = []
    for at in printed:
        box = pymupdf.Rect(glyphs.boxes[at].tolist())
        over = [shape for shape in shapes if _overlap(box, shape) > 0.4]
        shapes = [shape for shape in shapes if shape not in over]
        if (ticks & glyphs.within(tuple(box))).any() or (
            over and _look(page, box * page.rotation_matrix, 0.32)[1] > 0.06
        ):
            marks.append((box, "☑"))
    letters = (glyphs.codes != 32) & ~ticks if shapes else ticks
    drawn = page.get_displaylist() if shapes else None
    for box in _frames(shapes):
        x0, y0, x1, y1 = box
        if not (letters & glyphs.within(tuple(box))).any() and _has_caption(glyphs, letters, x0, y0, x1, y1):
            framed, inside = _look(drawn, box * page.rotation_matrix, 0.25)
            marks += [(box, "■" if inside > 0.9 else "☑" if inside > 0.06 else "☐")] * framed
    # Without an empty box to go with it, a filled one is a bullet.
    has_empty = bool(printed) or any(sign == "☐" for _, sign in marks)
    for box, sign in marks:
        if sign != "■" or has_empty:
            lines = _placed(lines, page, box, sign, to_upright)
    return lines


def _is_small(rect: Rect) -> bool:
    short, long = sorted((rect[2] - rect[0], rect[3] - rect[1]))
    return MARK_SIDES[0] < short and long < MARK_SIDES[1]


def _overlap(first: Any, second: Any) -> float:
    """As a share of the smaller."""
    across = min(first[2], second[2]) - max(first[0], second[0])
    down = min(first[3], second[3]) - max(first[1], second[1])
    smaller = min((box[2] - box[0]) * (box[3] - box[1]) for box in (first, second))
    return float(max(across, 0) * max(down, 0) / max(smaller, 1))


def _frames(shapes: Sequence[Rect]) -> list[Any]:
    """Of shapes in one place, such as a box and its tick, the first that is about square."""
    kept: list[Rect] = []
    for shape in shapes:
        width, height = shape[2] - shape[0], shape[3] - shape[1]
        if 0.75 < width / height < 1.33 and width > 6 and all(_overlap(shape, other) < 0.3 for other in kept):
            kept.append(shape)
    return [pymupdf.Rect(shape) for shape in kept]


def _has_caption(glyphs: Glyphs, letters: NDArray[Any], x0: float, y0: float, x1: float, y1: float) -> bool:
    return bool((letters & glyphs.within((x0 - 40 * (x1 - x0), y0 - 2, x1 + 40 * (x1 - x0), y1 + 2))).any())


def _look(drawn: Any, box: Any, rim: float) -> tuple[bool, float]:
    """Whether the ink in `box` has four straight sides, and how much of what they enclose is inked."""
    zoom = _PIXELS / box.width
    clip = box + (-0.6, -0.6, 0.6, 0.6)  # noqa: RUF005
    pixels = drawn.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), clip=clip, colorspace=pymupdf.csGRAY, alpha=False)
    ink = np.frombuffer(pixels.samples, np.uint8).reshape(pixels.height, pixels.width) < 190
    if not ink.any():
        return False, 0.0
    rows, columns = np.flatnonzero(ink.any(axis=1)), np.flatnonzero(ink.any(axis=0))
    ink = ink[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    down, across = (max(1, round(side * rim)) for side in ink.shape)
    sides = (
        ink[:down].mean(axis=1),
        ink[-down:].mean(axis=1),
        ink[:, :across].mean(axis=0),
        ink[:, -across:].mean(axis=0),
    )
    # The outermost ink of a disc is as long as a side too, but leaves the corners free.
    corners = sum(ink[ys, xs].any() for ys in (slice(3), slice(-3, None)) for xs in (slice(3), slice(-3, None)))
    framed = min(ink.shape) > _PIXELS / 2 and corners >= 2 and all(side.max() > 0.7 for side in sides)
    inside = ink[down:-down, across:-across]
    return bool(framed), float(inside.mean()) if inside.size else 0.0


def _placed(lines: list[Line], page: Any, box: Any, sign: str, to_upright: Any) -> list[Line]:
    """`sign` takes the place of whatever box or tick was printed there."""
    x0, y0, x1, y1 = box * to_upright
    kept, size = [], y1 - y0
    for line in lines:
        is_beside = y0 - 2 < middle(line) < y1 + 2 and not line.role
        size = line.size if is_beside else size
        if not (is_beside and line.bbox[0] < x1 and x0 < line.bbox[2]):
            kept.append(line)
            continue
        for piece in cut(line, [x0, x1]):
            inside = x0 <= (piece.bbox[0] + piece.bbox[2]) / 2 <= x1 and not piece.text.strip(f"{_BOXES}{_TICKS} ")
            kept += [] if inside else [piece]
    boxes = np.array([tuple(box * page.rotation_matrix)], np.float32)
    upright_x = np.array([[x0, x1]], np.float32) if page.rotation or to_upright != pymupdf.Identity else None
    return [*kept, Line(sign, page.number + 1, boxes, (x0, y0, x1, y1), size, upright_x=upright_x)]
