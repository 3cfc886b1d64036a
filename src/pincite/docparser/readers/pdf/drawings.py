"""What is drawn on a PDF page besides its text. All of it is on the page before its /Rotate."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

import pymupdf

from pincite.model.document import Rect

_THIN = 3.0  # points: a filled rectangle thinner than this is a rule
_SEAL_SIDES = (40, 220)
MARK_SIDES = (4.5, 20)  # of a tick or a tick box


class Fill(NamedTuple):
    rect: Rect
    colour: tuple[float, ...]
    order: int  # its place among all that the page paints
    turn: int  # how many paintings of text or pictures come before it


@dataclass(slots=True)
class Drawings:
    rules: list[Rect] = field(default_factory=list)
    dashes: list[Rect] = field(default_factory=list)  # thin strokes, each by itself
    fills: list[Fill] = field(default_factory=list)  # opaque ones
    rings: list[Rect] = field(default_factory=list)  # round and coloured, as a seal is
    marks: list[Rect] = field(default_factory=list)  # shapes of the size of a letter
    curved: int = 0  # filled shapes with curves: text that was turned into outlines has hundreds


def drawings_of(page: Any) -> Drawings:
    found = Drawings()
    paths = page.get_cdrawings()
    # Narrow cells of a shaded row look like rules, but have the colour of the shading.
    shades = {
        path.get("fill")
        for path in paths
        if min(path["rect"][2] - path["rect"][0], path["rect"][3] - path["rect"][1]) > 6
    }
    painted = 0
    for path in paths:
        turn, painted = path["seqno"] - painted, painted + len(path["type"])
        x0, y0, x1, y1 = rect = path["rect"]
        short, long = (x1 - x0, y1 - y0) if x1 - x0 < y1 - y0 else (y1 - y0, x1 - x0)
        if short > _THIN and path.get("fill") and path["fill_opacity"] > 0.95:
            found.fills.append(Fill(rect, path["fill"], path["seqno"], turn))
        colour = path.get("color" if "s" in path["type"] else "fill") or (0,)
        if min(colour) > 0.97 or (min(colour) > 0.6 and colour in shades):
            continue
        if short <= _THIN:
            found.rules.append(rect)
            found.dashes += [rect] if len(path["items"]) == 1 else _straight_parts(path) or [rect]
            continue
        curves = sum(item[0] == "c" for item in path["items"])
        found.curved += "s" not in path["type"] and curves // 8
        parts = _straight_parts(path)
        found.rules += parts
        found.dashes += parts
        if MARK_SIDES[0] < short and long < MARK_SIDES[1]:
            found.marks.append(rect)
        elif curves >= 4 and not parts and max(colour) - min(colour) > 0.3:
            found.rings += [rect] * (_SEAL_SIDES[0] < short and long < min(_SEAL_SIDES[1], 1.7 * short))
    found.marks += _squares(found.dashes)
    return found


def _squares(dashes: list[Rect]) -> list[Rect]:
    """Small boxes whose sides were drawn one by one, known by their top and bottom."""
    level = sorted(
        (round(x0), y0, x1, y1, x0) for x0, y0, x1, y1 in dashes if 6 < x1 - x0 < MARK_SIDES[1] and y1 - y0 < 2
    )
    return [
        (x0, top, x1, bottom)
        for (left, top, x1, _, x0), (other_left, _, other_x1, bottom, _) in pairwise(level)
        if left == other_left and abs(x1 - other_x1) < 1 and abs(bottom - top - x1 + x0) < 2
    ]


def _straight_parts(path: dict[str, Any]) -> list[Rect]:
    stroked = "s" in path["type"]
    parts: list[Rect] = []
    for kind, *points in path["items"]:
        if kind == "re" or kind == "qu":
            x0, y0, x1, y1 = points[0] if kind == "re" else pymupdf.Quad(points[0]).rect
            if min(abs(x1 - x0), abs(y1 - y0)) <= _THIN:
                parts.append((min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)))
            elif stroked:
                parts += [(x0, y0, x1, y0), (x0, y1, x1, y1), (x0, y0, x0, y1), (x1, y0, x1, y1)]
        elif kind == "l" and stroked:
            (x0, y0), (x1, y1) = points
            if min(abs(x1 - x0), abs(y1 - y0)) <= 1:
                parts.append((min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)))
    return parts
