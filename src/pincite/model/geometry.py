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
        printed = lines >= 0
        lines, corners = lines[printed], self.char_boxes[start:end][printed]
        if not len(lines):
            return ()
        firsts = np.flatnonzero(np.diff(lines, prepend=-1))
        merged = np.hstack([np.minimum.reduceat(corners[:, :2], firsts), np.maximum.reduceat(corners[:, 2:], firsts)])
        pages = self.line_pages[lines[firsts]].tolist()
        rounded = merged.astype(float).round(2).tolist()
        return tuple(Box(page, (x0, y0, x1, y1)) for page, (x0, y0, x1, y1) in zip(pages, rounded, strict=True))

    def pages(self, start: int, end: int) -> tuple[int, ...]:
        lines = self.char_lines[start:end]
        return tuple(sorted(set(self.line_pages[lines[lines >= 0]].tolist())))
