"""Tells ‰ from %, which the recogniser confuses with full confidence. A daily penalty differs tenfold by it."""

import cv2
import numpy as np

from pincite.docparser.ocr.line_models import Pixels, Recognised

# How far the lower rings reach to the right of the top of the slash, in heights of the sign.
_SECOND_RING_REACH = 0.5
_RING_LOOKALIKES = "o0O。°"


def restore_per_mille(line: Recognised, ink: Pixels) -> Recognised:
    if "%" not in line.text and "％" not in line.text:
        return line
    chars, extra = list(line.text), []
    for index in (index for index, char in enumerate(line.text) if char in "%％"):
        end = _end_of_per_mille(ink, float(line.centres[index]))
        if end is None:
            continue
        # What was read inside the second ring is that ring, unless it is a real character that merely touches.
        inside = [at for at in range(index + 1, len(chars)) if line.centres[at] < end and not chars[at].isspace()]
        if len(inside) <= 1 and all(chars[at] in _RING_LOOKALIKES for at in inside):
            chars[index] = "‰"
            extra += range(index + 1, inside[0] + 1) if inside else []
    text = "".join(char for index, char in enumerate(chars) if index not in extra)
    return Recognised(text, np.delete(line.centres, extra), line.confidence)


def _end_of_per_mille(ink: Pixels, centre: float) -> float | None:
    left = max(0, round(centre) - 40)
    window = ink[:, left : round(centre) + 64]
    if not window.size:
        return None
    marks = (window > 0.4 * np.percentile(window, 98)).astype(np.uint8)
    count, labels, boxes, _ = cv2.connectedComponentsWithStats(marks)
    x = centre - left
    tall = [label for label in range(1, count) if boxes[label, 3] > 14 and boxes[label, 0] - 6 < x]
    slash = max(
        tall, key=lambda label: boxes[label, 0] - 100 * (boxes[label, 0] + boxes[label, 2] + 8 < x), default=None
    )
    if slash is None:
        return None
    top, height = int(boxes[slash, 1]), int(boxes[slash, 3])
    tip = int(np.flatnonzero((labels[top : top + height // 4] == slash).any(axis=0))[-1])
    upper = marks[top : top + round(0.25 * height), tip + 1 :].any(axis=0)
    # A comma or a full stop stays below the middle of the rings.
    rings = marks[top + round(0.4 * height) : top + round(0.66 * height), tip + 1 :].any(axis=0)
    reach = 0
    for column in range(len(rings)):
        if upper[column] or column - reach > 0.27 * height:
            break
        if rings[column]:
            reach = column + 1
    return left + tip + reach if reach > _SECOND_RING_REACH * height else None
