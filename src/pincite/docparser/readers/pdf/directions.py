"""Text whose direction its characters do not tell: vertical Chinese, and the ring of letters in a seal."""

from collections.abc import Sequence

import numpy as np

from pincite.docparser.readers.pdf.glyphs import ANGLE, ASIDE, COLOUR, RUN, SIZE, SLANT, Glyphs
from pincite.model.document import Rect

_LONGEST_UPRIGHT_RUN = 4  # digits may share one place in a column
_FEWEST_SLANTS = 4


def turn_vertical_text(glyphs: Glyphs) -> None:
    """Characters that were placed one below the other are read as a line that is turned by a quarter."""
    runs = glyphs.spans[:, RUN]
    if runs[-1] < len(runs) / 3:
        return
    starts = np.flatnonzero(np.diff(runs, prepend=-1))
    counts = np.diff(starts, append=len(runs))
    x, y = (np.add.reduceat(values, starts) / counts for values in (glyphs.x, glyphs.y))
    sizes = glyphs.spans[starts[1:], SIZE]
    short = (counts <= _LONGEST_UPRIGHT_RUN) & (glyphs.spans[starts, ANGLE] == 0)
    below = short[1:] & short[:-1] & (abs(np.diff(x)) < 0.75 * sizes) & (0.2 * sizes < np.diff(y))
    below &= np.diff(y) < 2.4 * sizes
    stacked = np.repeat(np.append(below, False) | np.append(False, below), counts)
    if (stacked & (glyphs.codes > 0x2E7F)).sum() < 0.6 * (glyphs.spans[:, ANGLE] == 0).sum():
        return
    glyphs.spans[stacked, ANGLE] = 90
    glyphs.spans[:, RUN] = np.repeat(np.cumsum(np.append(True, ~below)), counts)


def set_seals_aside(glyphs: Glyphs, rings: Sequence[Rect]) -> None:
    """A seal's letters have one colour, and lie inside a ring or along an arc."""
    spans = glyphs.spans
    if not rings and not spans[:, SLANT].any():
        return
    for x0, y0, x1, y1 in [*rings, *_arcs(glyphs)]:
        inside = glyphs.within((x0, y0, x1, y1))
        slanted = inside & (spans[:, SLANT] != 0)
        colours = spans[slanted if slanted.any() else inside, COLOUR]
        for colour in np.unique(colours).tolist():
            own = inside & (spans[:, COLOUR] == colour)
            # A line that goes on outside was only stamped over.
            own &= ~np.isin(spans[:, RUN], spans[~inside, RUN])
            own = own if _is_coloured(int(colour)) else own & slanted
            spans[own, ANGLE], spans[own, RUN] = ASIDE, spans[own, RUN].min(initial=len(spans))


def _arcs(glyphs: Glyphs) -> list[Rect]:
    """The squares around runs of neighbouring letters that each lean another way."""
    slanted = np.flatnonzero(glyphs.spans[:, SLANT])
    steps = np.hypot(np.diff(glyphs.x[slanted]), np.diff(glyphs.y[slanted]))
    squares = []
    for group in np.split(slanted, np.flatnonzero(steps > 6 * glyphs.spans[slanted[1:], SIZE]) + 1):
        if len(set(glyphs.spans[group, SLANT].tolist())) >= _FEWEST_SLANTS:
            (x0, y0), (x1, y1) = glyphs.boxes[group, :2].min(axis=0), glyphs.boxes[group, 2:].max(axis=0)
            squares.append((x0, y0, x1, y0 + max(x1 - x0, y1 - y0)))
    return squares


def _is_coloured(colour: int) -> bool:
    return max(colour.to_bytes(3)) - min(colour.to_bytes(3)) > 64
