"""The characters of one PDF page in drawing order, each with its box and its paint."""

import re
from dataclasses import dataclass
from itertools import chain
from math import atan2, degrees
from operator import itemgetter
from typing import Any

import numpy as np
import pymupdf
from numpy.typing import NDArray

from pincite.docparser.readers.pdf.symbols import symbol_table
from pincite.docparser.superscripts import superscript
from pincite.model.document import Rect

Boxes = NDArray[np.float32]
Mask = NDArray[np.bool_]

# The columns of `Glyphs.spans`. A run is one of MuPDF's lines; ANGLE is a quarter turn, or ASIDE.
RUN, SIZE, BOLD, HIDDEN, ANGLE, COLOUR, FAINT, SLANT, FONT = range(9)
ASIDE = -1  # the angle of a watermark or a seal
# Without TEXT_CID_FOR_UNKNOWN_UNICODE, a font that lacks a character map shows as U+FFFD instead of as nonsense.
_FLAGS = pymupdf.TEXT_MEDIABOX_CLIP
_RAISED, _BOLD_FONT, _BOLD_CHAR, _FILLED, _STROKED = 1, 16, 8, 16, 32
_BLANKS = re.compile("[\x00-\x1f\x7f-\xa0\u2000-\u200a\u2028\u2029\u202f\u3000\ufffe\uffff]")
# Fonts give their ligatures control codes, private codes and rare letters.
_UNMAPPED = re.compile(
    "[\ud800-\udfff\x00-\x08\x0e-\x1f\ue000-\uf8ffƟƩ](?:(?<=[\ud800-\udfff])|(?<=[A-Za-z].)(?=[a-z])|(?<=[\uf001\uf002]))"
)
_DIRECTIONS = {(1, 0): 0, (0, 1): 90, (-1, 0): 180, (0, -1): 270}
_character, _corners = itemgetter("c"), itemgetter("bbox")


@dataclass(slots=True)
class Glyphs:
    text: str
    chars: list[dict[str, Any]]
    spans: NDArray[np.float32]  # one row a character
    boxes: Boxes  # on the page before its /Rotate
    codes: NDArray[np.uint32]
    x: NDArray[np.float32]  # of their centres
    y: NDArray[np.float32]

    def within(self, rect: Rect) -> Mask:
        return (rect[0] < self.x) & (self.x < rect[2]) & (rect[1] < self.y) & (self.y < rect[3])

    def without(self, dropped: Mask) -> "Glyphs":
        """A run ends where characters are taken out, since others may have been typed into the gap."""
        kept = np.flatnonzero(~dropped)
        spans = self.spans[kept]
        spans[:, RUN] += np.cumsum(np.diff(kept, prepend=0) > 1)
        text = "".join(self.text[at] for at in kept.tolist())
        chars = [self.chars[at] for at in kept.tolist()]
        return Glyphs(text, chars, spans, self.boxes[kept], self.codes[kept], self.x[kept], self.y[kept])


def glyphs_of(page: Any) -> Glyphs:
    texts: list[str] = []
    chars: list[dict[str, Any]] = []
    spans: list[tuple[float, ...]] = []
    counts = []
    fonts: dict[str, int] = {}
    blocks = page.get_textpage(flags=_FLAGS).extractRAWDICT()["blocks"]
    for run, line in enumerate(line for block in blocks for line in block.get("lines", ())):
        x, y = line["dir"]
        angle = _DIRECTIONS.get((round(x), round(y)), ASIDE) if abs(x * y) < 0.15 else ASIDE
        slant = round(degrees(atan2(y, x))) if y else 0
        for span in line["spans"]:
            text = "".join(map(_character, span["chars"]))
            font, paint, size, colour = span["font"], span["char_flags"], span["size"], span["color"]
            if not text.isascii() or "ding" in font.lower():
                text = text.translate(symbol_table(font))
            if span["flags"] & _RAISED and spans and spans[-1][RUN] == run and size < 0.85 * spans[-1][SIZE]:
                text = superscript(text, "".join(texts[-2:]))
            bold = bool(span["flags"] & _BOLD_FONT or paint & _BOLD_CHAR or paint & _STROKED)
            hidden = not span["alpha"] or not paint & (_FILLED | _STROKED)
            faint = not hidden and colour != 0xFFFFFF and (span["alpha"] < 140 or colour & 0x808080 == 0x808080)
            turn = ASIDE if faint and size > 24 else angle
            spans.append((run, size, bold, hidden, turn, colour, faint, slant, fonts.setdefault(font, len(fonts))))
            counts.append(len(text))
            texts.append(text)
            chars += span["chars"]
    text = _BLANKS.sub(" ", _UNMAPPED.sub("\ufffd", "".join(texts)))
    boxes = np.fromiter(chain.from_iterable(map(_corners, chars)), np.float32).reshape(-1, 4)
    rows = np.repeat(np.array(spans, np.float32).reshape(-1, FONT + 1), counts, axis=0)
    codes = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    return Glyphs(text, chars, rows, boxes, codes, (boxes[:, 0] + boxes[:, 2]) / 2, (boxes[:, 1] + boxes[:, 3]) / 2)


def transformed(boxes: Boxes, matrix: Any) -> Boxes:
    """Boxes under a quarter-turn matrix."""
    a, b, c, d, e, f = matrix
    if (a, d, e, f) == (1, 1, 0, 0):
        return boxes
    points = boxes.reshape(-1, 2, 2) @ np.array([[a, b], [c, d]], np.float32) + np.array([e, f], np.float32)
    return np.hstack([points.min(axis=1), points.max(axis=1)])
