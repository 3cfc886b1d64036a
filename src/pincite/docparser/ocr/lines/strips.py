"""Strips: the stretches of the upright frame that each hold one line of text."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from pincite.docparser.ocr.lines.frame import Frame, measure
from pincite.docparser.ocr.lines.line_models import COLUMN_WIDTH, LINE_HEIGHT, Floats, Pixels
from pincite.model.document import Rect

_WIDEST_CROP = 4000


@dataclass(frozen=True, slots=True)
class Strip:
    left: float
    right: float
    middle: float  # y, halfway along
    height: float
    slope: float = 0.0  # what a curled page leaves after levelling

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def crop_width(self) -> int:
        columns = round(self.width / self.height * LINE_HEIGHT / COLUMN_WIDTH)
        return min(max(columns, 2) * COLUMN_WIDTH, _WIDEST_CROP)

    def y_at(self, x: float) -> float:
        return self.middle + self.slope * (x - (self.left + self.right) / 2)

    def part(self, left: float, right: float) -> "Strip":
        return replace(self, left=left, right=right, middle=self.y_at((left + right) / 2))

    def corners(self) -> Floats:
        sides = ((self.left, -0.5), (self.right, -0.5), (self.right, 0.5), (self.left, 0.5))
        return np.array([(x, self.y_at(x) + share * self.height) for x, share in sides])

    def crop(self, picture: Pixels, frame: Frame | None = None) -> Pixels:
        """With a frame, `picture` is the original, which is thus resampled only once."""
        corners = self.corners() if frame is None else frame.original(self.corners())
        width = self.crop_width
        target = np.array([(0, 0), (width, 0), (width, LINE_HEIGHT), (0, LINE_HEIGHT)], np.float32)
        matrix = cv2.getPerspectiveTransform(corners.astype(np.float32), target)
        crop: Pixels = cv2.warpPerspective(
            picture, matrix, (width, LINE_HEIGHT), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
        )
        return crop


def level_strips(quadrangles: Floats, frame: Frame) -> tuple[list[Strip], Floats]:
    """The strips of the level lines, and the quadrangles of those that run another way."""
    upright = frame.upright(quadrangles)
    strips, others = [], []
    for index, (direction, length, height) in enumerate(zip(*measure(upright), strict=True)):
        (left, top), (right, bottom) = upright[index].min(axis=0), upright[index].max(axis=0)
        if length < 2.2 * height:
            strips.append(Strip(left, right, (top + bottom) / 2, bottom - top))
        elif abs(direction) < 0.2:
            strips.append(Strip(left, right, (top + bottom) / 2, height, float(np.tan(direction))))
        else:
            others.append(index)
    return _joined([strip for strip in strips if strip.width > 1 and strip.height > 1]), quadrangles[others]


def _joined(strips: list[Strip]) -> list[Strip]:
    """Pieces of one line that overlap would each read the characters that they share."""
    done: list[Strip] = []
    for strip in sorted(strips, key=lambda strip: strip.left):
        for index, before in enumerate(done):
            lower, higher = sorted((before.height, strip.height))
            if (
                strip.left < before.right
                and abs(before.y_at(strip.left) - strip.y_at(strip.left)) < 0.3 * higher
                and higher < 1.6 * lower
            ):
                longer = max(before, strip, key=lambda piece: piece.width)
                done[index] = longer.part(before.left, max(before.right, strip.right))
                break
        else:
            done.append(strip)
    return done


def split_at_rules(strips: list[Strip], rules: list[Rect]) -> list[Strip]:
    """A line that runs through two cells is two lines, and a rule at its end would be read as 1 or l."""
    upright = sorted(rule for rule in rules if rule[0] == rule[2])
    parts = []
    for strip in strips:
        cuts = [x for x, top, _, bottom in upright if strip.left < x < strip.right and top < strip.y_at(x) < bottom]
        gap = max(1.5, 0.07 * strip.height)
        lefts, rights = [strip.left, *(x + gap for x in cuts)], [*(x - gap for x in cuts), strip.right]
        parts += [
            strip.part(left, right)
            for left, right in zip(lefts, rights, strict=True)
            if not cuts or right - left > 0.4 * strip.height
        ]
    return parts
