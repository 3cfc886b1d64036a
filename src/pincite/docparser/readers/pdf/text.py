"""The text layer of one PDF page as lines, with a box for each character."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import chain
from operator import itemgetter
from typing import Any

import numpy as np
import pymupdf
from numpy.typing import NDArray

from pincite.docparser.layout import Line
from pincite.docparser.readers.pdf.symbols import symbol_table
from pincite.docparser.superscripts import superscript
from pincite.docparser.wrapping import WIDE

Boxes = NDArray[np.float32]

# Without TEXT_CID_FOR_UNKNOWN_UNICODE, a font that lacks a character map shows as U+FFFD instead of as nonsense.
_FLAGS = pymupdf.TEXT_MEDIABOX_CLIP
_RAISED, _BOLD_FONT, _BOLD_CHAR, _FILLED, _STROKED = 1, 16, 8, 16, 32
_GAP_EMS = 0.95  # a wider gap ends a line
_BLANKS = re.compile("[\x00-\x1f\x7f-\xa0\u2000-\u200a\u2028\u2029\u202f\u3000\ufffe\uffff]")
_SURROGATES = re.compile("[\ud800-\udfff]")
_SPACE_BY_WIDE = re.compile(f"(?<=[{WIDE}]) | (?=[{WIDE}])")
_DIRECTIONS = {(1, 0): 0, (0, 1): 90, (-1, 0): 180, (0, -1): 270}
_character, _corners = itemgetter("c"), itemgetter("bbox")


@dataclass(slots=True)
class TextLayer:
    lines: list[Line] = field(default_factory=list)
    angle: int = 0  # of most of the text, on the page before its /Rotate
    characters: int = 0
    hidden: int = 0  # characters drawn invisibly, as an OCR layer is


@dataclass(slots=True)
class _Glyphs:
    """The characters of a page in drawing order, with what is known of each span."""

    text: str
    chars: list[dict[str, Any]]
    spans: NDArray[np.float32]  # one row a character: run, size, bold, hidden, angle (-1 for a watermark)


def transformed(boxes: Boxes, matrix: Any) -> Boxes:
    """Boxes under a quarter-turn matrix."""
    a, b, c, d, e, f = matrix
    if (a, d, e, f) == (1, 1, 0, 0):
        return boxes
    points = boxes.reshape(-1, 2, 2) @ np.array([[a, b], [c, d]], np.float32) + np.array([e, f], np.float32)
    return np.hstack([points.min(axis=1), points.max(axis=1)])


def upright_matrix(page: Any, angle: int) -> Any:
    """From the unrotated page to the frame in which text at `angle` reads left to right."""
    turn = pymupdf.Matrix(-angle)
    frame = (page.rect * page.derotation_matrix) * turn
    return turn * pymupdf.Matrix(1, 0, 0, 1, -frame.x0, -frame.y0)


def read_text(page: Any) -> TextLayer:
    glyphs = _glyphs(page)
    if not glyphs.text.strip():
        return TextLayer()
    boxes = np.fromiter(chain.from_iterable(map(_corners, glyphs.chars)), np.float32).reshape(-1, 4)
    codes = np.frombuffer(glyphs.text.encode("utf-32-le"), np.uint32)
    angles = glyphs.spans[:, 4]
    angle = 0 if not angles.any() else max((0, 90, 180, 270), key=lambda turn: int((angles == turn).sum()))
    to_upright = upright_matrix(page, angle) if angle else pymupdf.Identity
    upright = _tightened(transformed(boxes, to_upright), glyphs.spans[:, 1], angles == angle)
    kept = _kept(glyphs, codes, upright)
    codes, upright, spans = codes[kept], upright[kept], glyphs.spans[kept]
    shown = transformed(upright, ~to_upright * page.rotation_matrix) if angle or page.rotation else upright
    lines = _lines(page.number + 1, codes, upright, shown, spans, angle)
    return TextLayer(lines, angle, len(codes), int(spans[:, 3].sum()))


def _glyphs(page: Any) -> _Glyphs:
    texts: list[str] = []
    chars: list[dict[str, Any]] = []
    spans: list[tuple[int, float, bool, bool, int]] = []
    counts = []
    blocks = page.get_textpage(flags=_FLAGS).extractRAWDICT()["blocks"]
    for run, line in enumerate(line for block in blocks for line in block.get("lines", ())):
        x, y = line["dir"]
        angle = _DIRECTIONS.get((round(x), round(y)), -1) if abs(x * y) < 0.15 else -1
        for span in line["spans"]:
            text = "".join(map(_character, span["chars"]))
            font, paint, size = span["font"], span["char_flags"], span["size"]
            if not text.isascii() or "ding" in font.lower():
                text = text.translate(symbol_table(font))
            if span["flags"] & _RAISED and spans and spans[-1][0] == run and size < 0.85 * spans[-1][1]:
                text = superscript(text, "".join(texts[-2:]))
            bold = span["flags"] & _BOLD_FONT or paint & _BOLD_CHAR or paint & _STROKED
            hidden = not span["alpha"] or not paint & (_FILLED | _STROKED)
            faint = size > 24 and not hidden and (span["alpha"] < 140 or span["color"] & 0x808080 == 0x808080)
            spans.append((run, size, bool(bold), hidden, -1 if faint and span["color"] != 0xFFFFFF else angle))
            counts.append(len(text))
            texts.append(text)
            chars += span["chars"]
    text = _SURROGATES.sub("\ufffd", _BLANKS.sub(" ", "".join(texts)))
    return _Glyphs(text, chars, np.repeat(np.array(spans, np.float32).reshape(-1, 5), counts, axis=0))


def _tightened(boxes: Boxes, sizes: NDArray[np.float32], level: NDArray[np.bool_]) -> Boxes:
    """Some fonts claim several lines of height, and their boxes would take in the neighbouring lines."""
    excess = np.maximum(boxes[:, 3] - boxes[:, 1] - 1.15 * sizes, 0) * level / 2
    boxes[:, 1] += excess
    boxes[:, 3] -= excess
    return boxes


def _kept(glyphs: _Glyphs, codes: NDArray[np.uint32], boxes: Boxes) -> NDArray[np.bool_]:
    """Leaves out overprinted copies, doubled spaces, and the spaces that MuPDF invents inside Chinese text."""
    space = codes == 32
    kept = np.ones(len(codes), bool)
    kept[1:] = ~(space[1:] & space[:-1])
    if not glyphs.text.isascii():
        for match in _SPACE_BY_WIDE.finditer(glyphs.text):
            at = match.start()
            char = glyphs.chars[at]
            if char["synthetic"] and char["bbox"][2] - char["bbox"][0] < 0.48 * glyphs.spans[at, 1]:
                kept[at] = False
    copies, originals = _overprinted(codes, boxes)
    kept[copies] = False
    glyphs.spans[originals, 2] = 1
    return kept


def _overprinted(codes: NDArray[np.uint32], boxes: Boxes) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Characters that are printed again in nearly the same place to look bold, and the first print of each."""
    widths = boxes[:, 2] - boxes[:, 0]
    inked = np.flatnonzero((codes != 32) & (widths > 0.5))
    eighths = (boxes[inked, :2] * 8).astype(np.int64) & 0xFFFFF
    keys = codes[inked].astype(np.int64) << 40 | (eighths[:, 1] >> 3) << 20 | eighths[:, 0]
    order = np.argsort(keys)
    inked = inked[order]
    starts = np.diff(keys[order], prepend=-(1 << 20)) > 8 * 0.3 * widths[inked]
    if starts.all():
        return inked[:0], inked[:0]
    firsts = np.minimum.reduceat(inked, np.flatnonzero(starts))[np.cumsum(starts) - 1]
    # The letters of a ligature follow each other, and may share one box.
    copies = inked - firsts > 1
    return inked[copies], firsts[copies]


def _lines(
    number: int, codes: NDArray[np.uint32], upright: Boxes, shown: Boxes, spans: NDArray[np.float32], angle: int
) -> list[Line]:
    text = codes.tobytes().decode("utf-32-le")
    inked = np.flatnonzero(codes != 32)
    corners, runs, sizes, level = upright[inked], spans[inked, 0], spans[inked, 1], spans[inked, 4] == angle
    gaps = (corners[1:, 0] - corners[:-1, 2]) / np.maximum(np.maximum(sizes[1:], sizes[:-1]), 0.1) * level[1:]
    apart = gaps > _GAP_EMS
    # MuPDF adds no space after a Chinese character. Cut at a lone gap there, and joining the parts will add one.
    han = (codes[inked] >= 0x4E00) & (codes[inked] <= 0x9FFF)
    apart[1:-1] |= (gaps[1:-1] > 0.4) & (np.maximum(gaps[:-2], gaps[2:]) < 0.15) & han[1:-2] & han[2:-1]
    firsts = np.flatnonzero(np.concatenate([[True], apart | (runs[1:] != runs[:-1])]))
    ends = np.append(firsts[1:], len(inked))
    bounds = np.hstack([np.minimum.reduceat(corners[:, :2], firsts), np.maximum.reduceat(corners[:, 2:], firsts)])
    mean_sizes = np.add.reduceat(sizes, firsts) / (ends - firsts)
    plain = np.append(inked[spans[inked, 2] == 0], len(codes))
    starts, stops = inked[firsts], inked[ends - 1] + 1
    bolds = np.minimum(plain[np.searchsorted(plain, starts)], stops) - starts
    columns = (starts, stops, bounds, mean_sizes, bolds, spans[starts, 3], spans[starts, 4])
    lines = []
    for start, stop, bbox, size, bold, hidden, turn in zip(*(column.tolist() for column in columns), strict=True):
        line = Line(text[start:stop], number, shown[start:stop], tuple(bbox), size, bold, bool(hidden))
        if shown is not upright:
            line.upright_x = upright[start:stop, ::2]
        if turn < 0:
            line.role = "furniture"
        lines.append(line)
    return _without_shadows(lines)


def _without_shadows(lines: list[Line]) -> list[Line]:
    """Bold is also faked by printing a line again, a little to one side."""
    counts = Counter(line.text for line in lines)
    seen: dict[str, Line] = {}
    kept = []
    for line in lines:
        if counts[line.text] > 1:
            first = seen.get(line.text)
            if first and max(abs(first.bbox[0] - line.bbox[0]), abs(first.bbox[1] - line.bbox[1])) < 0.12 * line.size:
                first.bold = len(first.text)
                continue
            seen[line.text] = line
        kept.append(line)
    return kept
