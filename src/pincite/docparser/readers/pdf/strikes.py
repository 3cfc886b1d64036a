"""Characters with a line drawn through them, as a redline or a comment tool marks what is deleted."""

from typing import Any

import numpy as np

from pincite.docparser.readers.pdf.glyphs import ANGLE, SIZE, Boxes, Glyphs, Mask, transformed
from pincite.model.document import Rect

_LOWEST, _HIGHEST = 0.14, 0.56  # ems above the baseline


def struck(glyphs: Glyphs, upright: Boxes, dashes: list[Rect], to_upright: Any, angle: int) -> Mask:
    found = np.zeros(len(upright), bool)
    if not dashes:
        return found
    strokes = transformed(np.array(dashes, np.float32), to_upright)
    strokes = strokes[strokes[:, 2] - strokes[:, 0] > np.maximum(2, 1.5 * (strokes[:, 3] - strokes[:, 1]))]
    inked = np.flatnonzero((glyphs.codes != 32) & (glyphs.spans[:, ANGLE] == angle))
    middles = (upright[inked, 1] + upright[inked, 3]) / 2
    by_height = np.argsort(middles, kind="stable")
    inked, middles = inked[by_height], middles[by_height]
    heights = (strokes[:, 1] + strokes[:, 3]) / 2
    reach = 0.3 * float(glyphs.spans[inked, SIZE].max(initial=0))
    firsts, ends = middles.searchsorted(heights - reach), middles.searchsorted(heights + reach)
    for at in np.flatnonzero(firsts < ends).tolist():
        (x0, y0, x1, y1), near = strokes[at].tolist(), inked[firsts[at] : ends[at]]
        boxes, sizes = upright[near], glyphs.spans[near, SIZE]
        centres = (boxes[:, 0] + boxes[:, 2]) / 2
        is_crossed = (x0 < centres) & (centres < x1) & (abs(middles[firsts[at] : ends[at]] - heights[at]) < 0.3 * sizes)
        if not is_crossed.any():
            continue
        crossed = [
            each for each in near[is_crossed] if _LOWEST < _rise(glyphs, each, heights[at], to_upright) < _HIGHEST
        ]
        if not crossed or y1 - y0 > 0.2 * (size := glyphs.spans[crossed, SIZE].max()):
            continue
        under = inked[middles.searchsorted(heights[at] - 2.5 * reach) : ends[at]]
        under = under[(x0 < upright[under, 2] - 1) & (upright[under, 0] + 1 < x1)]
        if any(-0.25 < _rise(glyphs, each, heights[at], to_upright) <= 0 for each in under[:: 1 + len(under) // 8]):
            continue  # it underlines other words, which these overlap
        # A strike begins and ends with its words, or the tab beside them. A table's rule that crosses text does not.
        left, right = upright[crossed, 0].min(), upright[crossed, 2].max()
        if min(left - x0, x1 - right) < 0.7 * size and max(left - x0, x1 - right) < 5 * size:
            found[crossed] = True
    return found


def _rise(glyphs: Glyphs, at: int, height: float, to_upright: Any) -> float:
    (x, y), (_, b, _, d, _, f) = glyphs.chars[at]["origin"], to_upright
    return float((b * x + d * y + f - height) / max(glyphs.spans[at, SIZE], 0.1))
