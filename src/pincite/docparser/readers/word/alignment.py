"""Finds each character of a Word file's text in the text of its printed pages.

The two differ in order as well as content: pages add headers and repeat table heads, footnotes sink to the foot, and a
row that breaks over pages is printed a part of each cell at a time. So this is a search near a moving cursor, in which
every printed character is taken once, and not a diff.
"""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pincite.language.folding import INVISIBLE, fold
from pincite.model.document import Span

_NEAR, _ANYWHERE = 600, 1 << 40
# (characters to match, how far ahead, how far back, whether they may run into the next paragraph), surest first
_SEARCHES = (
    (8, 2, 0, True),
    (24, 4000, 0, True),
    (8, 300, 0, True),
    (24, 6000, 6000, False),
    (8, 3000, 3000, False),
    (24, _ANYWHERE, _ANYWHERE, False),
    (3, 300, 0, False),
    (1, 2, 0, False),
)
_PARAGRAPH = re.compile(r"[^\t\n]+")


def align(text: str, printed: str, footnotes: Sequence[Span] = (), furniture: Sequence[Span] = ()) -> NDArray[np.int64]:
    """For each character of `text`, its index in `printed`, or -1. White space is never matched."""
    in_footnote, in_furniture = _mask(footnotes, len(text)), _mask(furniture, len(text))
    folded, folded_print = fold(text), fold(printed)
    shown, printed_shown = _visible(folded), np.flatnonzero(_visible(folded_print))
    pages = _Pages("".join(folded_print[index] for index in printed_shown.tolist()))
    paragraph_ends = np.array([match.end() for match in _PARAGRAPH.finditer(text)], np.int64)
    found = np.full(len(text), -1, np.int64)
    # Footnotes go first, so that a paragraph which they interrupt cannot take their words for its own.
    notes = [start + np.flatnonzero(shown[start:end]) for start, end in footnotes]
    for is_note, indexes in [*((True, note) for note in notes), (False, np.flatnonzero(shown & ~in_footnote))]:
        wanted = "".join(folded[index] for index in indexes.tolist())
        cursor = pages.start_of_note(wanted) if is_note else 0
        if wanted and cursor >= 0:
            ends = np.unique(np.searchsorted(indexes, paragraph_ends)).tolist()
            found[indexes] = pages.place(wanted, ends, cursor, in_furniture[indexes])
    found[found >= 0] = printed_shown[found[found >= 0]]
    return found


def _mask(spans: Sequence[Span], length: int) -> NDArray[np.bool_]:
    mask = np.zeros(length, bool)
    for start, end in spans:
        mask[start:end] = True
    return mask


def _visible(folded: str) -> NDArray[np.bool_]:
    return np.fromiter((not char.isspace() and char != INVISIBLE for char in folded), bool, len(folded))


class _Pages:
    def __init__(self, text: str) -> None:
        self._text = text
        self._taken = bytearray(len(text))

    def start_of_note(self, wanted: str) -> int:
        """Its number may be printed otherwise, or not at all."""
        for skipped, length in ((0, 60), (3, 60), (3, 16)):
            probe = wanted[skipped : skipped + length]
            at = self._text.find(probe) if probe else -1
            while at >= 0 and self._taken[at]:
                at = self._text.find(probe, at + 1)
            if at >= 0:
                return max(0, at - skipped)
        return -1

    def place(self, wanted: str, paragraph_ends: list[int], cursor: int, in_furniture: NDArray[np.bool_]) -> list[int]:
        found, at = [-1] * len(wanted), 0
        for end in paragraph_ends:
            start = at
            while at < end:
                hit = self._search(wanted, at, end, cursor, may_go_far=(at - start) % 16 == 0, whole=at == start)
                # An entry of the contents must not take the heading that it names.
                if hit < 0 or (in_furniture[at] and abs(hit - cursor) > _NEAR):
                    at += 1
                    continue
                while at < end and self._text[hit : hit + 1] == wanted[at] and not self._taken[hit]:
                    found[at], self._taken[hit] = hit, 1
                    at, hit = at + 1, hit + 1
                cursor = hit
        return found

    def _search(self, wanted: str, at: int, end: int, cursor: int, may_go_far: bool, whole: bool) -> int:
        for length, ahead, back, crosses in _SEARCHES:
            probe = wanted[at : at + length if crosses else min(at + length, end)]
            if ahead == _ANYWHERE and not (may_go_far and len(probe) >= 6):
                continue
            # A few characters left over from a paragraph would be found in many places.
            if len(probe) < min(length, 4) and not whole:
                ahead, back = min(ahead, 300), 0
            after = self._text.find(probe, cursor, cursor + ahead + len(probe))
            while after >= 0 and any(self._taken[after : after + len(probe)]):
                after = self._text.find(probe, after + 1, cursor + ahead + len(probe))
            first = max(0, cursor - (back if after < 0 else min(back, after - cursor)))
            before = self._text.rfind(probe, first, cursor)
            while before >= 0 and any(self._taken[before : before + len(probe)]):
                before = self._text.rfind(probe, first, before + len(probe) - 1)
            if before >= 0 or after >= 0:
                return before if before >= 0 else after
        return -1
