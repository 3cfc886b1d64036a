"""One paragraph or table on its way to becoming a section."""

from dataclasses import dataclass

from pincite.docparser.layout import Block, Paragraph, Table
from pincite.docparser.outline.writer import cell_text
from pincite.docparser.wrapping import joined
from pincite.language.labels import Label, leading_label
from pincite.model.document import SectionType

WORDED_KINDS = ("volume", "part", "chapter", "section", "article", "attachment")  # of labels that name themselves


@dataclass(slots=True, eq=False)
class Entry:
    block: Block
    text: str  # of a table, only its start
    type: SectionType
    label: Label | None = None
    page: int | None = None
    size: float = 0.0
    bold: int = 0  # leading characters
    centred: bool = False
    declared: bool = False  # the file itself calls it a heading
    level_hint: int | None = None
    stands_out: bool = False  # by its type
    listed: bool = False  # it names a part that stands elsewhere
    run_in: int = 0  # where a heading ends that shares its paragraph with the body
    parent: "Entry | None" = None

    @property
    def is_heading(self) -> bool:
        return self.type in ("title", "attachment")

    @property
    def is_aside(self) -> bool:
        return self.type in ("furniture", "footnote")

    @property
    def is_bold(self) -> bool:
        return self.bold >= len(self.text) - 1 > 0

    @property
    def words(self) -> str:
        """The text after the label."""
        return self.text[self.label.end :].lstrip(" .:：、-–—") if self.label else self.text


def entry_of(block: Block, patterns: tuple[str, ...]) -> Entry | None:
    if isinstance(block, Table):
        if not any(cell_text(cell) for cells in block.rows for cell in cells):
            return None
        lines = (line for cells in block.rows for cell in cells for each in cell.paragraphs for line in each.lines)
        text = "\n".join("\t".join(map(cell_text, cells)) for cells in block.rows[:12])
        return Entry(block, text, "table", page=next(lines).page)
    text = joined(block.lines)
    if not text.strip():
        return None
    first = block.lines[0]
    if block.role == "furniture" or block.role == "footnote":
        return Entry(block, text, block.role, page=first.page)
    return Entry(
        block,
        text,
        "paragraph",
        leading_label(text, patterns),
        first.page,
        first.size,
        _bold_length(block, text),
        block.centred,
        block.role == "heading" or block.level_hint is not None,
        block.level_hint,
    )


def _bold_length(paragraph: Paragraph, text: str) -> int:
    for at, line in enumerate(paragraph.lines):
        if line.bold < len(line.text):
            return len(joined(paragraph.lines[:at])) + line.bold
    return len(text)


def width(text: str) -> int:
    """In Latin letters, of which a Chinese character is worth about three."""
    return len(text.encode())
