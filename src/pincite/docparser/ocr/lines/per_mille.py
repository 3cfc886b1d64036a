"""Tells ‰ from %, which the recogniser confuses with full confidence. A daily penalty differs tenfold by it."""

import re
from dataclasses import dataclass
from itertools import permutations

import cv2
import numpy as np

from pincite.docparser.ocr.lines.line_models import Pixels, Recognised

# The recogniser often writes the extra ring as a character of its own.
_SIGN = re.compile(r"[%％](?P<ring>[o0Oce。°]{1,2}(?![A-Za-z]))?")
_BEFORE, _AFTER = 28, 44  # pixels of a line's picture, from the sign's centre
_LEVELS = (0.85, 0.75, 0.65, 0.55, 0.45, 0.35, 0.25, 0.15)


@dataclass(frozen=True, slots=True)
class _Hole:
    x: float
    y: float
    height: int


def restore_per_mille(line: Recognised, ink: Pixels) -> Recognised:
    chars, extra = list(line.text), list[int]()
    for sign in _SIGN.finditer(line.text):
        ring_end = _end_of_third_ring(ink, float(line.centres[sign.start()]))
        if ring_end is not None or sign["ring"] == "o":
            chars[sign.start()] = "‰"
            # A full stop that is really there stands beyond the ring.
            written = range(sign.start() + 1, sign.end())
            extra += [at for at in written if chars[at] != "。" or line.centres[at] < (ring_end or 0)]
    text = "".join(char for index, char in enumerate(chars) if index not in extra)
    return Recognised(text, np.delete(line.centres, extra), line.confidence)


def _end_of_third_ring(ink: Pixels, centre: float) -> float | None:
    """‰ is one ring above and two alike below, which stand closer than a ring and the "o" of a next word."""
    left = max(0, round(centre) - _BEFORE)
    window = ink[:, left : round(centre) + _AFTER]
    for upper, first, second in permutations(_holes(window)[:12], 3):
        step, heights = first.x - upper.x, (upper.height, first.height, second.height)
        if (
            first.y - upper.y > max(4, 0.5 * first.height)
            and abs(second.y - first.y) < 1.6
            and 0.5 * step < second.x - first.x < 1.25 * step
            and max(heights) < 1.5 * min(heights) + 2
            and upper.x - 4 < centre - left < second.x + 2
            and _is_bare_above(window, upper, second)
        ):
            return left + second.x + (second.x - first.x) / 2
    return None


def _holes(window: Pixels) -> list[_Hole]:
    """At many thresholds, since hairlines close a ring only at a low one and blur fills it at all but a high one."""
    found: list[_Hole] = []
    darkest = float(np.percentile(window, 99)) if window.size else 0.0
    for level in _LEVELS if darkest else ():
        paper = np.pad((window < level * darkest).astype(np.uint8), 1, constant_values=1)
        _, _, boxes, centres = cv2.connectedComponentsWithStats(paper, connectivity=4)
        for (_, _, width, height, area), (x, y) in zip(boxes[2:].tolist(), centres[2:].tolist(), strict=True):
            is_new = all(abs(hole.x - x + 1) > 3 or abs(hole.y - y + 1) > hole.height / 2 + 1 for hole in found)
            if is_new and area >= 4 and width <= min(16, height + 2) and height <= 22:
                found.append(_Hole(x - 1, y - 1, height))
    return found


def _is_bare_above(window: Pixels, upper: _Hole, ring: _Hole) -> bool:
    """Rules out the closed shapes of a 6, an 8 or a Chinese character that follows."""
    top = max(0, round(upper.y - upper.height / 2) - 1)
    bottom = max(top + 1, round(min(upper.y, ring.y - ring.height / 2 - 5)))
    above = window[top:bottom, round(ring.x) - 1 : round(ring.x) + 4]
    return bool(above.max(initial=0) < 0.35 * np.percentile(window, 99))
