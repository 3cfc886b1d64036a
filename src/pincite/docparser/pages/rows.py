"""Lines that stand side by side, and the cutting and joining of lines."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from pincite.docparser.layout import Line
from pincite.docparser.wrapping import is_wide


@dataclass(slots=True)
class Row:
    """One printed line of a column or cell."""

    parts: list[Line]  # left to right, with wide gaps between them
    line: Line  # all of them as one
    left: float = 0.0  # the margins between which it was set
    right: float = 0.0
    after_break: bool = False  # the first after a page break

    @property
    def middle(self) -> float:
        return middle(self.line)

    @property
    def is_centred(self) -> bool:
        before, after = self.line.bbox[0] - self.left, self.right - self.line.bbox[2]
        return min(before, after) > 2.2 * em(self.line) and abs(before - after) < 2.5 * em(self.line)


def em(line: Line) -> float:
    return line.size or max(1.0, line.bbox[3] - line.bbox[1])


def middle(line: Line) -> float:
    return (line.bbox[1] + line.bbox[3]) / 2


def is_block(line: Line) -> bool:
    """A whole paragraph with one box for all its characters: a comment, or a page-reading model's output."""
    return (
        line.boxes is not None
        and len(line.text) > 3
        and bool(line.boxes[0, 0] == line.boxes[-1, 0] and line.boxes[0, 1] == line.boxes[-1, 1])
    )


def extents(line: Line) -> NDArray[np.float32]:
    """The left and right edge of each character, in the frame of `bbox`."""
    if line.upright_x is not None:
        return line.upright_x
    assert line.boxes is not None
    return line.boxes[:, ::2]


def side_by_side(lines: Iterable[Line]) -> list[list[Line]]:
    """Top to bottom, and left to right within each group."""
    groups: list[list[Line]] = []
    level = reach = 0.0
    for line in sorted(lines, key=middle):
        half = min(line.bbox[3] - line.bbox[1], 1.2 * em(line)) / 2
        if groups and middle(line) - level < max(half, reach) and not _stacked(groups[-1][-1], line):
            groups[-1].append(line)
            if half > 1.2 * reach:
                level, reach = middle(line), half
        else:
            groups.append([line])
            level, reach = middle(line), half
    for group in groups:
        group.sort(key=lambda line: line.bbox[0])
    return groups


def _stacked(upper: Line, lower: Line) -> bool:
    shared = min(upper.bbox[2], lower.bbox[2]) - max(upper.bbox[0], lower.bbox[0])
    return shared > 2 * em(upper) and middle(lower) - middle(upper) > 0.45 * min(em(upper), em(lower))


def rows_of(lines: Iterable[Line], left: float, right: float) -> list[Row]:
    return [row_of(group, left, right) for group in side_by_side(lines)]


def row_of(group: list[Line], left: float, right: float) -> Row:
    if len(group) == 1:
        return Row(group, group[0], left, right)
    runs = [[group[0]]]
    for line in group[1:]:
        if line.bbox[0] - runs[-1][-1].bbox[2] < 0.7 * em(line):
            runs[-1].append(line)
        else:
            runs.append([line])
    parts = [merged(run) for run in runs]
    return Row(parts, merged(parts), left, right)


def merged(lines: Sequence[Line]) -> Line:
    """Neighbours on one baseline as one line, with a space for each gap."""
    if len(lines) == 1:
        return lines[0]
    text, bold, boxes, edges = "", 0, [], []
    struck: list[int] = []
    for before, line in zip([None, *lines], lines, strict=False):
        assert line.boxes is not None
        all_bold = bold == len(text)
        if before and line.bbox[0] - before.bbox[2] > em(line) * (
            0.38 if is_wide(text[-1]) or is_wide(line.text[0]) else 0.12
        ):
            text += " "
            boxes.append(line.boxes[:1])
            edges.append(extents(line)[:1])
        bold = len(text) + line.bold if all_bold else bold
        struck += [] if line.struck is None else (len(text) + np.flatnonzero(line.struck)).tolist()
        text += line.text
        boxes.append(line.boxes)
        edges.append(extents(line))
    longest = max(lines, key=lambda line: len(line.text))
    bbox = (lines[0].bbox[0], longest.bbox[1], max(line.bbox[2] for line in lines), longest.bbox[3])
    turned = np.concatenate(edges) if any(line.upright_x is not None for line in lines) else None
    ocr = any(line.ocr for line in lines)
    whole = Line(text, longest.page, np.concatenate(boxes), bbox, longest.size, bold, ocr, longest.role, turned)
    whole.struck = np.isin(np.arange(len(text)), struck) if struck else None
    return whole


def sliced(line: Line, start: int, end: int) -> Line | None:
    """A part of a line without its outer spaces, if anything is left."""
    piece = line.text[start:end]
    start, end = start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())
    if start >= end:
        return None
    assert line.boxes is not None
    edges = extents(line)[start:end]
    return replace(
        line,
        text=line.text[start:end],
        boxes=line.boxes[start:end],
        bbox=(float(edges[0, 0]), line.bbox[1], float(edges[-1, 1]), line.bbox[3]),
        bold=min(max(0, line.bold - start), end - start),
        upright_x=None if line.upright_x is None else edges,
        struck=None if line.struck is None else line.struck[start:end],
    )


def cut(line: Line, positions: Sequence[float]) -> list[Line]:
    """The pieces of a line between upright cuts."""
    if not positions:
        return [line]
    centres = np.maximum.accumulate(extents(line).mean(axis=1))
    marks = [0, *np.searchsorted(centres, positions).tolist(), len(line.text)]
    return [piece for start, end in pairwise(marks) if (piece := sliced(line, start, end))]
