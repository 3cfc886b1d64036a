"""What every reader produces, so that the outline, table and furniture rules are written once.

Readers of pages (PDF, OCR) give a `PageLayout` for each page, which shared code turns into blocks.
Readers of flowing text (Word, spreadsheets, Markdown, plain text) give the blocks themselves.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from pincite.model.document import Note, Page, Rect

Role = Literal["body", "heading", "footnote", "furniture"]


@dataclass(slots=True)
class Line:
    """A run of text on one baseline with no wide gap in it; or, without a page, a stretch of flowing text."""

    text: str
    page: int | None = None
    boxes: NDArray[np.float32] | None = None  # (len(text), 4), on the page as the user sees it: these are cited
    bbox: Rect = (0.0, 0.0, 0.0, 0.0)  # with the text upright and deskewed: layout rules use this alone
    size: float = 0.0  # type size in points, 0 if unknown
    bold: int = 0  # how many leading characters are bold or underlined, which marks a run-in heading
    ocr: bool = False
    role: Role | None = None  # set only by a reader that knows, such as a layout model
    upright_x: NDArray[np.float32] | None = None  # (len(text), 2) in the frame of `bbox`, if `boxes` is not
    faint: bool = False  # pale or translucent, as a watermark is
    struck: NDArray[np.bool_] | None = None  # for each character, if any is struck through


@dataclass(slots=True)
class Paragraph:
    lines: list[Line]
    role: Role = "body"
    level_hint: int | None = None  # a heading style, outline level or Markdown depth, from 1
    centred: bool = False
    spaced_lines: int = 0  # a space follows this many lines even in Chinese, as after a label on its own line
    bookmarked: bool = False  # a PDF bookmark has the same words


@dataclass(slots=True)
class TableCell:
    paragraphs: list[Paragraph]
    column: int
    column_span: int = 1
    row_span: int = 1


@dataclass(slots=True)
class Table:
    rows: list[list[TableCell]]  # a merged cell stands in its first row only
    header_rows: int | None = None  # None leaves it to the shared rules
    bbox: Rect | None = None  # on its first page, in the frame of `Line.bbox`


Block = Paragraph | Table


@dataclass(slots=True)
class PageLayout:
    page: Page
    lines: list[Line]
    rules: list[Rect] = field(default_factory=list)  # level or upright strokes, in the frame of `Line.bbox`
    tables: list[Table] = field(default_factory=list)  # from a reader that finds tables itself
    warnings: list[Note] = field(default_factory=list)
    upright_size: tuple[float, float] | None = None  # of the frame of `Line.bbox`, if the page is turned
    insets: "list[Inset]" = field(default_factory=list)


@dataclass(slots=True)
class Inset:
    """A part of a page that is turned against the rest, and so has a frame of its own."""

    layout: PageLayout
    bbox: Rect  # in the frame of the page that holds it


@dataclass(slots=True)
class Flow:
    blocks: list[Block]
    warnings: list[Note] = field(default_factory=list)


def paragraphs_in(blocks: Sequence[Block]) -> list[Paragraph]:
    found: list[Paragraph] = []
    for block in blocks:
        if isinstance(block, Paragraph):
            found.append(block)
        else:
            found += [paragraph for row in block.rows for cell in row for paragraph in cell.paragraphs]
    return found
