"""The models that the line engine drives: one finds lines of text, one reads them, and one may label regions."""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from pincite.docparser.layout import Role
from pincite.model.document import Rect

Pixels = NDArray[np.uint8]
Floats = NDArray[np.floating[Any]]

LINE_HEIGHT = 48  # PP-OCR reads lines of this height, and answers once for every `COLUMN_WIDTH` pixels
COLUMN_WIDTH = 8
TEXT_THRESHOLD, BOX_THRESHOLD, UNCLIP_RATIO = 0.3, 0.5, 1.6


@dataclass(frozen=True, slots=True)
class Recognised:
    text: str
    centres: Floats  # of each character, in pixels of the line's picture
    confidence: float


class LineModels(Protocol):
    """All pictures are BGR."""

    lines_at_once: int  # how many threads may call `recognise` together

    def detect(self, picture: Pixels) -> Floats:
        """Four corners for each line, (lines, 4, 2). The picture's sides are multiples of 32."""
        ...

    def recognise(self, line: Pixels) -> Recognised: ...

    def label_regions(self, picture: Pixels) -> list[tuple[Rect, Role]]: ...
