"""Characters that are in a PDF page and not on show: painted over, or in the colour of what lies behind them.

Cheap tests name the suspects, which most pages lack. Then the page is drawn with and without its text: a character
that changes no pixel is unseen.
"""

from collections import defaultdict, deque
from collections.abc import Sequence
from typing import Any

import numpy as np
import pymupdf
from numpy.typing import NDArray

from pincite.docparser.readers.pdf.drawings import Fill
from pincite.docparser.readers.pdf.glyphs import COLOUR, HIDDEN, RUN, Glyphs, Mask, transformed
from pincite.model.document import Rect

PaintLog = Sequence[tuple[str, Rect]]  # all that a page paints, in order

_ALIKE = 16  # of 255 levels
_LARGEST_PATCH = 0.3  # of the page; text under a larger picture is the OCR layer of a scan
_FEWEST_SHADINGS = 3
_ZOOM, _MOST_PIXELS = 1.5, 8e6


def unseen(page: Any, glyphs: Glyphs, fills: Sequence[Fill], log: PaintLog | None) -> Mask:
    """`log` is given if the page has pictures."""
    inked, unpainted = glyphs.codes != 32, glyphs.spans[:, HIDDEN] > 0
    if unpainted.sum() > len(inked) / 2:
        return np.zeros(len(inked), bool)
    holding = _holding(glyphs, fills)
    order = _order_if_covered(page, glyphs, holding, log)
    covered = order < _last_cover(page, glyphs, holding, log) if order is not None else np.zeros_like(inked)
    covered &= ~unpainted
    suspects = np.flatnonzero(inked & (covered | unpainted | _matches_backdrop(glyphs, holding)))
    found = np.zeros(len(inked), bool)
    if not len(suspects):
        return found
    shown, bare, places = _drawn(page, glyphs)
    for at in suspects.tolist():
        x0, y0, x1, y1 = places[at].tolist()
        with_text, without = shown[y0:y1, x0:x1], bare[y0:y1, x0:x1]
        if not with_text.size:
            continue
        changes = int(np.abs(with_text - without).max()) > _ALIKE
        if covered[at]:
            assert order is not None
            found[at] = not changes or _is_overtyped(glyphs, at, order, inked & ~covered)
        else:
            # Invisible text over letters that are drawn as pictures or outlines is how those are read.
            found[at] = not changes and int(np.ptp(with_text, axis=(0, 1)).max()) <= 3 * _ALIKE
    return _whole_words(found, glyphs, inked & (covered | _matches_backdrop(glyphs, holding)))


def _holding(glyphs: Glyphs, fills: Sequence[Fill]) -> list[tuple[Fill, Mask]]:
    levels = np.sort(glyphs.y) if fills else glyphs.y
    reach = levels.searchsorted(np.array([fill.rect[1::2] for fill in fills], np.float32)).tolist()
    beside = (fill for fill, (first, end) in zip(fills, reach, strict=True) if first < end)
    return [(fill, inside) for fill in beside if (inside := glyphs.within(fill.rect)).any()]


def _matches_backdrop(glyphs: Glyphs, holding: list[tuple[Fill, Mask]]) -> Mask:
    colours = glyphs.spans[:, COLOUR].astype(np.int32)
    if not holding:
        return np.asarray(colours & 0xF0F0F0 == 0xF0F0F0)
    backdrops = np.full(len(colours), 0xFFFFFF, np.int32)
    for fill, inside in holding:
        backdrops[inside] = int.from_bytes(bytes(round(255 * min(max(part, 0), 1)) for part in fill.colour))
    alike = [abs((colours >> shift & 255) - (backdrops >> shift & 255)) < _ALIKE for shift in (0, 8, 16)]
    return np.asarray(alike[0] & alike[1] & alike[2])


def _patches(page: Any, log: PaintLog | None) -> list[tuple[int, Rect]]:
    largest = _LARGEST_PATCH * page.rect.width * page.rect.height if log else 0
    pictures = ((order, rect) for order, (kind, rect) in enumerate(log or ()) if kind == "fill-image")
    return [(order, rect) for order, rect in pictures if (rect[2] - rect[0]) * (rect[3] - rect[1]) < largest]


def _unlike_shading(glyphs: Glyphs, holding: list[tuple[Fill, Mask]]) -> list[tuple[Fill, Mask]]:
    """Word shades line after line, just before it writes each. Knowing that spares a second reading of the page."""
    holding = [(fill, inside) for fill, inside in holding if fill.turn > 0]
    if len({fill.turn for fill, _ in holding}) < _FEWEST_SHADINGS:
        return holding
    steps_back = np.append((np.diff(glyphs.x) < -1) & (abs(np.diff(glyphs.y)) < 2), False)
    odd, reached, turn, first = [], -1, 0, -1
    for fill, inside in holding:
        reached, turn = (max(reached, first) if fill.turn != turn else reached), fill.turn
        own = np.flatnonzero(inside)
        first, last = int(own[0]), int(own[-1])
        if first < reached or last - first > len(own) + 2 or steps_back[first:last].any():
            odd.append((fill, inside))
    return odd


def _order_if_covered(
    page: Any, glyphs: Glyphs, holding: list[tuple[Fill, Mask]], log: PaintLog | None
) -> NDArray[np.int64] | None:
    """When each character is painted, if anything opaque is painted after text in the same place."""
    covers = [(fill.order, *fill.rect) for fill, _ in _unlike_shading(glyphs, holding)]
    covers += [(order, *rect) for order, rect in _patches(page, log) if glyphs.within(rect).any()]
    if not covers:
        return None
    texts = [(order, *rect) for order, (kind, rect) in enumerate(log or page.get_bboxlog()) if "text" in kind]
    text = np.array(texts).reshape(-1, 5).T
    for order, x0, y0, x1, y1 in covers:
        under = (text[0] < order) & (text[2] < y1) & (text[4] > y0)
        if under.any() and (under := under & (text[1] < x1) & (text[3] > x0)).any():
            inside, (_, left, top, right, bottom) = glyphs.within((x0, y0, x1, y1)), text[:, under]
            x, y = glyphs.x[inside, None], glyphs.y[inside, None]
            if ((left < x) & (x < right) & (top < y) & (y < bottom)).any():
                return _order_of(page, glyphs)
    return None


def _order_of(page: Any, glyphs: Glyphs) -> NDArray[np.int64]:
    painted: dict[tuple[int, int], deque[int]] = defaultdict(deque)
    for span in page.get_texttrace():
        for _, _, (x, y), _ in span["chars"]:
            painted[round(4 * x), round(4 * y)].append(span["seqno"])
    orders, order = [], 0
    for char in glyphs.chars:
        x, y = char["origin"]
        # A space that MuPDF adds, or the second letter of a ligature, goes with the character before it.
        if not char["synthetic"] and (waiting := painted.get((round(4 * x), round(4 * y)))):
            order = waiting.popleft()
        orders.append(order)
    return np.array(orders)


def _last_cover(page: Any, glyphs: Glyphs, holding: list[tuple[Fill, Mask]], log: PaintLog | None) -> NDArray[np.int64]:
    last = np.full(len(glyphs.codes), -1)
    covers = [(fill.order, inside) for fill, inside in holding]
    for order, inside in covers + [(order, glyphs.within(rect)) for order, rect in _patches(page, log)]:
        last[inside] = np.maximum(last[inside], order)
    return last


def _drawn(page: Any, glyphs: Glyphs) -> tuple[NDArray[np.int16], NDArray[np.int16], NDArray[np.int64]]:
    """The page with its text and without, and the middle of each character in their pixels."""
    zoom = min(_ZOOM, (_MOST_PIXELS / (page.rect.width * page.rect.height)) ** 0.5)
    with pymupdf.open() as scratch:
        scratch.insert_pdf(page.parent, from_page=page.number, to_page=page.number, links=False)
        scratch.bake()
        copy = scratch[0]
        copy.set_rotation(0)

        def picture() -> NDArray[np.int16]:
            pixels = copy.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom))
            return np.frombuffer(pixels.samples, np.uint8).reshape(pixels.height, pixels.width, 3).astype(np.int16)

        shown = picture()
        copy.add_redact_annot(copy.rect, fill=False, cross_out=False)
        copy.apply_redactions(images=pymupdf.PDF_REDACT_IMAGE_NONE, graphics=pymupdf.PDF_REDACT_LINE_ART_NONE)
        bare = picture()
    boxes = transformed(glyphs.boxes, pymupdf.Matrix(zoom, zoom))
    # The rim of a box holds the ink of its neighbours.
    inset = (boxes[:, 2:] - boxes[:, :2]) * (0.2, 0.12)
    return shown, bare, np.hstack([boxes[:, :2] + inset, boxes[:, 2:] - inset + 1]).astype(np.int64).clip(0)


def _is_overtyped(glyphs: Glyphs, at: int, order: NDArray[np.int64], on_show: Mask) -> bool:
    x0, _, x1, _ = glyphs.boxes[at]
    same_line = abs(glyphs.y - glyphs.y[at]) < 0.6 * (glyphs.boxes[at, 3] - glyphs.boxes[at, 1])
    return bool(
        (on_show & (order > order[at]) & same_line & (glyphs.boxes[:, 0] < x1) & (glyphs.boxes[:, 2] > x0)).any()
    )


def _whole_words(found: Mask, glyphs: Glyphs, suspected: Mask) -> Mask:
    """One verdict for each stretch of suspects, since a comma has too little ink to judge and a rule may cross it."""
    inked = np.flatnonzero(glyphs.codes != 32)
    members = (suspected | found)[inked]
    edges = np.flatnonzero(np.diff(members, prepend=False, append=False)).reshape(-1, 2)
    whole = np.zeros_like(found)
    for start, end in edges.tolist():
        runs = glyphs.spans[inked[start:end], RUN]
        for stretch in np.split(inked[start:end], np.flatnonzero(np.diff(runs)) + 1):
            whole[stretch[0] : stretch[-1] + 1] = found[stretch].mean() > 0.6
    return whole
