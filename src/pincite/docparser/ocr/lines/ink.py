"""What is on a page besides its detected lines: ruling lines, characters that were missed, seals and handwriting."""

import cv2
import numpy as np

from pincite.docparser.ocr.lines.line_models import Pixels
from pincite.docparser.ocr.lines.strips import Strip
from pincite.model.document import Rect

_FAINT, _DARK = 24, 90  # of 255: a spreadsheet's grid, and print


def darkness(grey: Pixels, reach: float) -> Pixels:
    """How much darker each pixel is than the paper within `reach` pixels, which takes out uneven light."""
    scale = min(1.0, 7 / reach)
    size = (max(1, round(grey.shape[1] * scale)), max(1, round(grey.shape[0] * scale)))
    small = cv2.resize(cv2.dilate(cv2.blur(grey, (3, 3)), _block(3, 3)), size, interpolation=cv2.INTER_AREA)
    paper = cv2.resize(cv2.morphologyEx(small, cv2.MORPH_CLOSE, _block(7, 7)), grey.shape[::-1])
    result: Pixels = 255 - cv2.divide(grey, np.maximum(paper, 1), scale=255)
    return result


def glyph_height(grey: Pixels) -> float | None:
    """The height in pixels of the smaller type on the page, if there is enough of it to tell."""
    marks = (darkness(grey, max(grey.shape) / 40) > _DARK).astype(np.uint8)
    _, _, widths, heights, areas = cv2.connectedComponentsWithStats(marks)[2][1:].T
    glyphs = (heights >= 4) & (heights < min(grey.shape) / 4) & (widths < 6 * heights) & (areas >= 8)
    if glyphs.sum() < 30:
        return None
    heights = np.sort(heights[glyphs])
    # Weighted by height, so that specks and the loose strokes of Chinese characters count for little.
    return float(heights[np.searchsorted(heights.cumsum(), heights.sum() / 2)])


def find_rules(ink: Pixels, strips: list[Strip], unit: float) -> tuple[list[Rect], Pixels]:
    """Rules as rectangles without thickness, and the ink without them. `unit` is the usual height of a strip."""
    cores = np.zeros_like(ink)
    for strip in strips:
        core = Strip(strip.left, strip.right, strip.middle, 0.6 * strip.height, strip.slope)
        cv2.fillConvexPoly(cores, core.corners().round().astype(np.int32), 1)
    level, level_marks = _strokes(ink, cores, 2.2 * unit, unit, most_in_text=0.3, longest_glyph=float("inf"))
    turned, turned_marks = _strokes(
        ink.T.copy(), cores.T, 0.9 * unit, unit, most_in_text=0.75, longest_glyph=2.5 * unit
    )
    reach = 0.45 * unit
    level = _mended(level, unit)
    upright = []
    for top, bottom, x in _mended(turned, 0.5 * unit):
        met = [y for left, right, y in level if left - reach < x < right + reach and top - reach < y < bottom + reach]
        # A tall stroke of a character meets no two rules.
        if met and (max(met) - min(met) > 0.6 * unit or bottom - top > 2.5 * unit):
            upright.append((_snapped(top, met, reach), _snapped(bottom, met, reach), x))
    rules: list[Rect] = [(x, top, x, bottom) for top, bottom, x in upright]
    for left, right, y in level:
        met = [x for top, bottom, x in upright if top - reach < y < bottom + reach]
        rules.append((_snapped(left, met, reach), y, _snapped(right, met, reach), y))
    near_upright = np.zeros_like(ink)
    for top, bottom, x in upright:
        cv2.line(near_upright, (round(x), round(top)), (round(x), round(bottom)), 1, max(3, round(reach)))
    ruled = cv2.dilate(level_marks | (turned_marks.T & near_upright), _block(3, 3))
    return rules, np.where(ruled, np.uint8(0), ink)


def _strokes(
    ink: Pixels, cores: Pixels, length: float, unit: float, most_in_text: float, longest_glyph: float
) -> tuple[list[tuple[float, float, float]], Pixels]:
    """Thin level strokes as (left, right, y), and their pixels."""
    ridges = cv2.morphologyEx(cv2.blur(ink, (5, 1)), cv2.MORPH_TOPHAT, _block(1, max(5, 0.3 * unit)))
    # Only the crest of a stroke, so that the blur of print beside a rule does not join it.
    crest = (ridges > _FAINT) & (ridges > cv2.dilate(ridges, _block(1, 5)) // 2)
    marks = cv2.morphologyEx(cv2.dilate(crest.astype(np.uint8), _block(1, 3)), cv2.MORPH_OPEN, _block(length, 1))
    _, labels, boxes, centres = cv2.connectedComponentsWithStats(marks)
    strokes = []
    for label, (left, top, width, height, area) in enumerate(boxes[1:].tolist(), 1):
        window = np.s_[top : top + height, left : left + width]
        own = labels[window] == label
        is_type = width < longest_glyph and cores[window][own].mean() >= most_in_text
        if area / width < max(6, 0.35 * unit) and not is_type:
            strokes.append((float(left), float(left + width), float(centres[label][1])))
        else:
            marks[window][own] = 0
    return strokes, marks


def _mended(strokes: list[tuple[float, float, float]], gap: float) -> list[tuple[float, float, float]]:
    """Joins the pieces of a rule that the scan broke."""
    whole: list[tuple[float, float, float]] = []
    for start, end, at in sorted(strokes):
        for index, (first, last, known) in enumerate(whole):
            if abs(at - known) < max(3, 0.15 * gap) and start - last < gap:
                whole[index] = (first, max(last, end), known if last - first > end - start else at)
                break
        else:
            whole.append((start, end, at))
    return whole


def _snapped(end: float, crossings: list[float], reach: float) -> float:
    nearest = min(crossings, key=lambda crossing: abs(crossing - end), default=end)
    return nearest if abs(nearest - end) < reach else end


def stray_marks(ink: Pixels, strips: list[Strip], unit: float) -> tuple[list[Strip], bool]:
    """Strips around marks the size of print that no strip covers, and whether there are larger ones, as of a pen."""
    marks = (ink > _DARK).astype(np.uint8)
    for strip in strips:
        margin = 0.1 * strip.height
        wider = Strip(strip.left - margin, strip.right + margin, strip.middle, strip.height + 2 * margin, strip.slope)
        cv2.fillConvexPoly(marks, wider.corners().round().astype(np.int32), 0)
    joined = cv2.morphologyEx(marks, cv2.MORPH_CLOSE, _block(0.5 * unit, 0.25 * unit))
    missed, handwritten = [], False
    for left, top, width, height, _ in cv2.connectedComponentsWithStats(joined)[2][1:].tolist():
        if min(left, top, ink.shape[1] - left - width, ink.shape[0] - top - height) < 0.3 * unit:
            continue
        if 0.3 * unit < height < 1.1 * unit:
            side = max(unit, 1.3 * height)
            missed.append(Strip(left - 0.2 * side, left + width + 0.2 * side, top + height / 2, side))
        elif height > unit and width > 1.5 * unit:
            handwritten |= bool(0.02 < marks[top : top + height, left : left + width].mean() < 0.3)
    return missed, handwritten


def lift_seals(picture: Pixels) -> tuple[Pixels, bool]:
    """The picture with its red seals washed out, so that the print beneath them can be read; and whether it had any."""
    scale = min(1.0, 900 / max(picture.shape))
    if min(picture.shape[:2]) * scale < 32:
        return picture, False
    blue, green, red = cv2.split(cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))
    reddish = (cv2.subtract(red, cv2.max(green, blue)) > 30).astype(np.uint8)
    lifted = None
    joined = cv2.morphologyEx(reddish, cv2.MORPH_CLOSE, _block(5, 5))
    for contour in cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        left, top, width, height = cv2.boundingRect(contour)
        # A seal is a closed ring or frame that is mostly empty; red type is no ring, and a red badge is full.
        is_ring = cv2.contourArea(contour) > 0.65 * width * height
        within = blue[top : top + height, left : left + width]
        is_open = (within > 0.8 * within.max()).mean() > 0.45
        if is_ring and is_open and min(width, height) > 36 and max(width, height) < min(2 * min(width, height), 450):
            inside = np.zeros(picture.shape[:2], np.uint8)
            outline = (cv2.convexHull(contour) / scale).astype(np.int32)
            cv2.polylines(cv2.fillConvexPoly(inside, outline, 1), [outline], True, 1, round(6 / scale))
            lifted = picture.copy() if lifted is None else lifted
            # Red ink is nearly as bright as paper in the red channel.
            levels = picture[..., 2][inside > 0].astype(np.float32)
            paper = float(np.percentile(levels, 80))
            lifted[inside > 0] = np.minimum(levels * 1.35, paper).astype(np.uint8)[:, None]
    return (picture, False) if lifted is None else (lifted, True)


def _block(width: float, height: float) -> Pixels:
    """Odd sides, since an even kernel shifts what it is applied to."""
    return np.ones((round(height) | 1, round(width) | 1), np.uint8)
