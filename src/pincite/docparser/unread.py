"""What a text layer does not give, and how that is merged with OCR's reading or else reported."""

from dataclasses import dataclass, replace
from typing import Literal

from pincite.docparser.layout import Line, PageLayout
from pincite.model.document import Note, Page, Rect

_WITHOUT_ENGINE = {
    "scan": "is a picture, and was not read",
    "garbled": "has garbled text, and was not read",
    "picture": "has a picture whose text, if any, was not read",
}


@dataclass(frozen=True, slots=True)
class PackedPicture:
    part: str  # its file inside a Word package
    crop: tuple[float, ...]  # the shares that are cut off at the left, top, right and bottom


@dataclass(frozen=True, slots=True)
class Unread:
    page: Page
    reason: Literal["scan", "garbled", "picture"]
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
        added = [line for line in recognised.lines if not any(_overlap(line, other) for other in native.lines)]
        native.lines += added
        native.rules += recognised.rules
        native.tables += recognised.tables
        native.warnings += recognised.warnings
        if added or recognised.tables:
            native.page = replace(native.page, source="mixed")
    return native


def _overlap(recognised: Line, printed: Line) -> bool:
    x, y = (recognised.bbox[0] + recognised.bbox[2]) / 2, (recognised.bbox[1] + recognised.bbox[3]) / 2
    return not printed.role and printed.bbox[0] < x < printed.bbox[2] and printed.bbox[1] < y < printed.bbox[3]
