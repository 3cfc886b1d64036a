"""Pictures inside a Word file, which OCR reads as if each were a page of its own."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pincite.docparser.layout import Block, Flow, PageLayout, Paragraph, paragraphs_in
from pincite.docparser.pages.flow import flow_of
from pincite.docparser.unread import PackedPicture
from pincite.model.document import Note


@dataclass(frozen=True, slots=True)
class Figure:
    picture: PackedPicture
    size: tuple[float, float]  # in points, as it is shown
    place: Paragraph  # an empty paragraph that stands where its text belongs


def with_figures(flow: Flow, figures: Sequence[Figure], recognised: Sequence[PageLayout]) -> Flow:
    """Figure n was read as page n. Its text has no boxes, like the rest of a Word file."""
    found: dict[int, list[Block]] = {}
    failed = doubtful = 0
    for layout in recognised:
        failed += layout.page.source == "failed"
        doubtful += layout.page.source != "failed" and bool(layout.warnings)
        blocks = flow_of([layout]).blocks
        for paragraph in paragraphs_in(blocks):
            paragraph.role = "body"  # a picture has no running header
            paragraph.lines = [replace(line, page=None, boxes=None, size=0.0, ocr=True) for line in paragraph.lines]
        found[id(figures[layout.page.number - 1].place)] = blocks
    warnings = list(flow.warnings)
    if failed:
        warnings.append(Note("ocr_failed", f"Pictures ({failed}) could not be read."))
    if doubtful:
        warnings.append(Note("figure_not_read", f"Pictures ({doubtful}) hold something that OCR could not read."))
    return Flow(_filled(flow.blocks, found), warnings)


def _filled(blocks: Sequence[Block], found: dict[int, list[Block]]) -> list[Block]:
    for table in (block for block in blocks if not isinstance(block, Paragraph)):
        for cell in (cell for row in table.rows for cell in row):
            cell.paragraphs = paragraphs_in(_filled(cell.paragraphs, found))
    return [each for block in blocks for each in found.get(id(block), [block])]
