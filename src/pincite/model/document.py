"""A parsed document. Every `start` and `end` is a [start, end) span of its one text, in code points."""

from dataclasses import dataclass
from typing import Literal

Span = tuple[int, int]
Rect = tuple[float, float, float, float]
PageSource = Literal["text", "ocr", "mixed", "failed"]
SectionType = Literal["title", "attachment", "paragraph", "table", "signature", "footnote", "furniture"]
# volume 第一卷, Volume I; part 第一部分, Part 2; chapter 第三章; section 第二节, Section 8.2;
# article 第五条, Article IV; attachment 附件5, Schedule 2; clause 3.4.1, 7.; item 一、, （一）, (a), (ii)
LabelKind = Literal["volume", "part", "chapter", "section", "article", "attachment", "clause", "item"]

DEFAULT_TENANT = "default"


@dataclass(frozen=True, slots=True)
class Box:
    """One line of a span. Pages count from 1; points, from the top left corner of the page as displayed."""

    page: int
    bbox: Rect


@dataclass(frozen=True, slots=True)
class Note:
    """Something that the reader of a result should know: an unread page, a dropped citation, a doubtful number."""

    code: str
    message: str
    page: int | None = None


@dataclass(frozen=True, slots=True)
class Page:
    number: int
    width: float
    height: float
    source: PageSource = "text"


@dataclass(frozen=True, slots=True)
class Cell:
    """A merged cell appears once, in its first row and column."""

    start: int
    end: int
    column: int
    column_span: int = 1
    row_span: int = 1


@dataclass(frozen=True, slots=True)
class Row:
    """In the text, a tab parts cells, and a line break parts rows and the paragraphs of one cell."""

    start: int
    end: int
    cells: tuple[Cell, ...]
    header: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Section:
    """One heading, paragraph or table. Its span is its own words; `subtree_end` closes all that stands under it."""

    section_id: str
    parent_id: str | None
    level: int
    section_type: SectionType
    text_content: str
    start: int
    end: int
    subtree_end: int
    label: str | None = None  # as printed: 第二节, 3.4.1, (a), Schedule 2
    label_kind: LabelKind | None = None
    number: str | None = None  # the label's value: "2", "3.4.1", "a"; Chinese and Roman numerals become digits
    page: int | None = None
    bbox: Rect | None = None
    rows: tuple[Row, ...] = ()
    semantic_fingerprint: tuple[float, ...] = ()


@dataclass(frozen=True, slots=True)
class Profile:
    """What a document says of itself, so that a question can name it by description."""

    title: str | None = None
    date: str | None = None  # ISO 8601, as precise as the document: 2022, 2022-03 or 2022-03-15
    parties: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class DocumentRef:
    """A stored document as one request sees it: `name` is the file name given in that request."""

    document_id: str
    name: str
    parse_id: str
    tenant: str = DEFAULT_TENANT


@dataclass(frozen=True, slots=True, kw_only=True)
class DocumentInfo:
    """A document without its text and sections."""

    document_id: str
    parse_id: str
    name: str
    format: str
    title: str | None = None
    date: str | None = None
    parties: tuple[str, ...] = ()
    warnings: tuple[Note, ...] = ()
    pages: tuple[Page, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Document(DocumentInfo):
    text: str
    sections: tuple[Section, ...]
