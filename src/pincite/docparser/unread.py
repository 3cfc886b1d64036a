"""What a text layer does not give, and how that is merged with OCR's reading or else reported."""

import re
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from pincite.docparser.layout import Line, PageLayout
from pincite.model.document import Note, Page, Rect

_CONTEXT = 4  # characters
_WITHOUT_ENGINE = {
    "scan": "is a picture, and was not read",
    "garbled": "has garbled text, and was not read",
    "picture": "has a picture whose text, if any, was not read",
    "gaps": "has characters that its fonts do not name, shown as \ufffd",
}


@dataclass(frozen=True, slots=True)
class PackedPicture:
    part: str  # its file inside a Word package
    crop: tuple[float, ...]  # the shares that are cut off at the left, top, right and bottom


@dataclass(frozen=True, slots=True)
class Unread:
    page: Page
    reason: Literal["scan", "garbled", "picture", "gaps"]
    regions: tuple[Rect, ...] = ()  # of the pictures, on the page as displayed
    packed: PackedPicture | None = None  # what stands in for the page


@dataclass(frozen=True, slots=True)
class OcrOrder:
    """A reading that waits for OCR. Only the child process that finishes it opens `state`."""

    unread: tuple[Unread, ...]
    state: bytes


def mark_unread(layout: PageLayout, unread: Unread) -> None:
    number = layout.page.number
    message = f"Page {number} {_WITHOUT_ENGINE[unread.reason]}: that needs the 'ocr' extra."
    layout.warnings.append(Note("picture_not_read" if unread.regions else "page_not_read", message, number))
    if not unread.regions:
        layout.page = replace(layout.page, source="failed")
    if unread.reason == "garbled":
        layout.lines = [line for line in layout.lines if line.text.count("\ufffd") < len(line.text) / 2]


def with_recognised(native: PageLayout, unread: Unread, recognised: PageLayout) -> PageLayout:
    if recognised.page.source == "failed":
        native.warnings += recognised.warnings
        native.page = native.page if unread.regions else replace(native.page, source="failed")
    elif not unread.regions:
        recognised.page = replace(native.page, source="ocr")
        recognised.lines += [line for line in native.lines if line.role == "footnote"]
        return recognised
    else:
        filled = [_fill_gaps(line, recognised.lines) for line in native.lines if "\ufffd" in line.text]
        if unread.reason == "gaps":
            if not all(filled):
                number = native.page.number
                native.warnings.append(Note("bad_encoding", f"Page {number} {_WITHOUT_ENGINE['gaps']}.", number))
            native.page = replace(native.page, source="mixed")
            return native
        added = [line for line in recognised.lines if not any(_overlap(line, other) for other in native.lines)]
        native.lines += added
        native.rules += recognised.rules
        native.tables += recognised.tables
        native.warnings += recognised.warnings
        if added or recognised.tables:
            native.page = replace(native.page, source="mixed")
    return native


def _fill_gaps(line: Line, recognised: list[Line]) -> bool:
    """Puts what OCR read in place of each U+FFFD, keeps the rest, and says whether none is left."""
    assert line.boxes is not None
    (x0, y0), (x1, y1) = line.boxes[:, :2].min(axis=0), line.boxes[:, 2:].max(axis=0)
    read = ""
    for other in sorted(recognised, key=lambda other: other.bbox[0]):
        if other.boxes is not None:
            centres = (other.boxes[:, :2] + other.boxes[:, 2:]) / 2
            inside = np.asarray(((centres > (x0, y0)) & (centres < (x1, y1))).all(axis=1))
            read += "".join(char for char, taken in zip(other.text, inside, strict=True) if taken and char != " ")
    places = [at for at, char in enumerate(line.text) if char != " "]
    parts, own, start = list(line.text), line.text.replace(" ", ""), 0
    for gap in re.finditer("\ufffd+", own):
        # Each mark stands for a character, or for a ligature of up to three, between the same neighbours.
        before, after = (
            own[: gap.start()].rpartition("\ufffd")[2][-_CONTEXT:],
            own[gap.end() :].partition("\ufffd")[0][:_CONTEXT],
        )
        count = len(gap[0])
        pattern = f"{re.escape(before) or '^'}(.{{{count},{3 * count}}}?){re.escape(after) or '$'}"
        if found := re.compile(pattern).search(read, start):
            pieces, start = [*found[1][: count - 1], found[1][count - 1 :]], found.end(1)
            for at, piece in zip(places[gap.start() : gap.end()], pieces, strict=True):
                parts[at] = piece
    counts = list(map(len, parts))
    line.text, line.bold, line.boxes = "".join(parts), sum(counts[: line.bold]), line.boxes.repeat(counts, axis=0)
    line.upright_x = None if line.upright_x is None else line.upright_x.repeat(counts, axis=0)
    line.struck = None if line.struck is None else line.struck.repeat(counts)
    return "\ufffd" not in line.text


def _overlap(recognised: Line, printed: Line) -> bool:
    x, y = (recognised.bbox[0] + recognised.bbox[2]) / 2, (recognised.bbox[1] + recognised.bbox[3]) / 2
    return not printed.role and printed.bbox[0] < x < printed.bbox[2] and printed.bbox[1] < y < printed.bbox[3]
