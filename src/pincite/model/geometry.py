"""Where each character of a document's text stands on its page."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pincite.model.document import Box


@dataclass(frozen=True, slots=True, eq=False)
class Geometry:
    """One row per code point of the text, or no rows at all for a file without pages."""

    char_boxes: NDArray[np.float32]  # (characters, 4): x0, y0, x1, y1 on the page as displayed
    char_lines: NDArray[np.int32]  # the printed line of each character; -1 for a separator that is not on the page
    line_pages: NDArray[np.int32]  # the page number of each printed line

    @classmethod
    def empty(cls) -> "Geometry":
        return cls(np.zeros((0, 4), np.float32), np.zeros(0, np.int32), np.zeros(0, np.int32))

    def boxes(self, start: int, end: int) -> tuple[Box, ...]:
        """One box for each printed line that the span touches, in the order of the text."""
        lines = self.char_lines[start:end]
        if not len(lines):
            return ()
        firsts = np.concatenate([[0], np.flatnonzero(lines[1:] != lines[:-1]) + 1])
        corners = self.char_boxes[start:end]
        lows, highs = np.minimum.reduceat(corners, firsts).tolist(), np.maximum.reduceat(corners, firsts).tolist()
        boxes: list[Box] = []
        previous = -1
        for line, (x0, y0, _, _), (_, _, x1, y1) in zip(lines[firsts].tolist(), lows, highs, strict=True):
            if line < 0:
                continue
            if line == previous:  # the same line, after a separator
                left, top, right, bottom = boxes.pop().bbox
                x0, y0, x1, y1 = min(x0, left), min(y0, top), max(x1, right), max(y1, bottom)
            boxes.append(Box(int(self.line_pages[line]), (round(x0, 2), round(y0, 2), round(x1, 2), round(y1, 2))))
            previous = line
        return tuple(boxes)

    def pages(self, start: int, end: int) -> tuple[int, ...]:
        lines = self.char_lines[start:end]
        return tuple(sorted(set(self.line_pages[lines[lines >= 0]].tolist())))
