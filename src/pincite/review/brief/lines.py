"""A document as a tree of lines, in which headings, lead-ins and rows govern what stands under them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise, takewhile
from typing import Literal

from pincite.language.labels import Label, leading_label
from pincite.model.document import Cell, Row, Section, Span
from pincite.review.brief.words import TABLES, bare, compiled, pattern, squeezed
from pincite.shards.document import OpenDocument

Role = Literal["heading", "text", "table", "row"]
SHORT = 40  # Chinese characters; more than these are no title, and no name of a row
_LEAST_LEAD_IN = 20
_BEFORE_WORDS = re.compile(r"[\s★☆▲△*※#◆◇●■█•·☑.、\u200b]*")
_AFRESH = ("remark", "volume_title")  # lines in a cell that belong to no item before them
# A cell's items may run on in one paragraph.
_LINE_BREAK = re.compile(r"\n|(?<=[;。]) ?(?=[★▲]? ?(?:\(?\d{1,2}[)、]|\d{1,2}\.(?!\d)))")


@dataclass(eq=False)
class Line:
    """A heading, a paragraph, a table, a row, or a paragraph of a cell."""

    document: OpenDocument
    live: str  # the document's folded text, with page furniture and unticked options blanked out
    role: Role
    start: int
    end: int
    parent: "Line | None" = None
    children: list["Line"] = field(default_factory=list)
    cells: tuple[Cell, ...] = ()  # of a row, with those merged down into it
    sides: tuple[Cell, ...] = ()  # those of its cells that name or qualify it; the others are its children
    header: tuple[Cell, ...] = ()

    @property
    def span(self) -> Span:
        return self.start, self.end

    @cached_property
    def label(self) -> Label | None:
        return leading_label(self.document.parse.text[self.start : self.end]) if self.role != "row" else None

    @property
    def style(self) -> str | None:
        return self.label.style if self.label else None

    @cached_property
    def words_start(self) -> int:
        """After its number and its marks."""
        found = _BEFORE_WORDS.match(self.live, self.start + (self.label.end if self.label else 0), self.end)
        return found.end() if found else self.start

    @cached_property
    def words(self) -> str:
        return "" if self.role == "table" else self.words_of((self.words_start, self.end))

    def words_of(self, place: Span | Cell) -> str:
        return squeezed(self.live[place.start : place.end] if isinstance(place, Cell) else self.live[slice(*place)])

    def printed(self, place: Span | Cell) -> str:
        start, end = (place.start, place.end) if isinstance(place, Cell) else place
        return shown(self.document.parse.text[start:end])

    @cached_property
    def leads_in(self) -> bool:
        return self.role != "row" and bool(pattern("lead_in").search(self.words))

    @cached_property
    def keys(self) -> list[Cell]:
        """The cells that name a row, outermost first."""
        before = takewhile(lambda cell: cell in self.sides, self.cells)
        return [cell for cell in before if pattern("word").search(self.words_of(cell))]

    @cached_property
    def titles(self) -> list[str]:
        """What it calls the lines under it, nearest first."""
        if self.role == "row":
            return [bare(pattern("serial").sub("", self.words_of(cell))) for cell in reversed(self.keys)]
        if self.role == "table":
            return [self.words_of(cell) for cell in self.header]
        is_title = self.role == "heading" or self.leads_in or size(self.words) <= SHORT
        return [self.words] if is_title and self.children else []

    @cached_property
    def zone(self) -> str:
        """The kind of chapter that it is in. The outermost heading that names one decides."""
        if self.parent and self.parent.zone:
            return self.parent.zone
        is_chapter = self.label and self.label.kind in ("volume", "part", "chapter")
        is_high = self.role == "heading" and (is_chapter or len(list(self.above())) < 2) and size(self.words) <= SHORT
        named = (zone for zone, source in TABLES["zones"].items() if is_high and compiled(source).search(self.words))
        return next(named, "")

    @property
    def group(self) -> str | None:
        """The name of its row, or else the title over it."""
        for line in (self, *self.above()):
            if line.keys:
                return line.printed(line.keys[-1])
            if line is not self and line.role != "table" and line.titles and size(line.words) <= 2 * SHORT:
                return line.printed(line.span).rstrip("：:")
        return None

    def column_name(self, cell: Cell) -> str:
        return "".join(self.words_of(c) for c in self.header if c.column <= cell.column < c.column + c.column_span)

    def above(self) -> Iterator["Line"]:
        line = self.parent
        while line:
            yield line
            line = line.parent

    def below(self) -> Iterator["Line"]:
        for child in self.children:
            yield child
            yield from child.below()

    def adopt(self, child: "Line") -> None:
        child.parent = self
        self.children.append(child)

    @property
    def is_statement(self) -> bool:
        """Does it say something itself, and not only introduce other lines?"""
        if self.role in ("table", "row") or not self.words:
            return False
        is_sentence = self.role == "text" and self.words[-1] in "。;" and not self.leads_in
        return is_sentence or size(self.words) >= _LEAST_LEAD_IN or not (self.children or self.leads_in)

    @property
    def statement_span(self) -> Span:
        """With its row's name, or its title, where it is all that stands under that: a value says little alone."""
        above = self.parent
        if not above or above.children != [self] or self.children:
            return self.span
        if above.role == "row":
            return above.span
        return (above.start, self.end) if above.role != "table" and not above.is_statement else self.span

    def sentences(self) -> Iterator[Span]:
        """Up to full stops, since a consequence often follows its condition after a semicolon."""
        start = self.start
        for sentence in self.document.sentences(*self.span) if self.role in ("text", "heading") else ():
            for stop in pattern("full_stop").finditer(
                self.live, max(start, sentence.start), min(sentence.end, self.end)
            ):
                yield trimmed(self.live, (start, stop.end()))
                start = stop.end()
        if self.live[start : self.end].strip() and self.role in ("text", "heading"):
            yield trimmed(self.live, (start, self.end))


def size(words: str) -> int:
    """In Chinese characters, each of which says about as much as three Latin letters."""
    return len(words.encode(errors="replace")) // 3


def shown(text: str) -> str:
    return " ".join(re.sub(r"(?<=[^\x00-\u2e7f])[ \n]+(?=[^\x00-\u2e7f])", "", text).replace("\t", " | ").split())


def trimmed(live: str, span: Span) -> Span:
    words = live[slice(*span)]
    start = span[0] + len(words) - len(words.lstrip())
    return start, max(start, span[0] + len(words.rstrip()))


def lines_of(document: OpenDocument) -> list[Line]:
    """In the order of the text."""
    live, tree = _live_text(document), document.tree
    root, by_section = Line(document, live, "table", 0, 0), dict[int, Line]()
    previous: Line | None = None
    for at, section in enumerate(tree.sections):
        if section.section_type == "furniture":
            continue
        if section.rows:
            line = _table(root, section, previous)
        else:
            line = Line(document, live, "heading" if tree.is_heading(at) else "text", section.start, section.end)
        previous = by_section[at] = line
        next((by_section[up] for up in tree.lineage(tree.parent(at)) if up in by_section), root).adopt(line)
    for line in (root, *by_section.values()):
        _gather_lists(line)
    for line in root.children:
        line.parent = None
    return list(root.below())


def _live_text(document: OpenDocument) -> str:
    text, parts, position = document.parse.text, [], 0
    for sentence in document.sentences():
        if not sentence.unticked and sentence.start >= position:
            parts += [re.sub(r"[^\n\t]", " ", text[position : sentence.start]), sentence.folded]
            position = sentence.end
    return "".join(parts).ljust(len(text))


def _gather_lists(parent: Line) -> None:
    """Put a list under its lead-in, and a table under its caption, where the outline has them side by side."""
    rest, parent.children = parent.children, []
    at = 0
    while at < len(rest):
        line, at = rest[at], at + 1
        parent.children.append(line)
        if line.role in ("text", "heading") and not line.children and at < len(rest):
            for member in _members(line, rest[at : at + 200]):
                line.adopt(member)
                at += 1


def _members(lead: Line, following: Sequence[Line]) -> list[Line]:
    first = following[0]
    if first.role == "table":
        is_sentence = lead.words.endswith("。") and not pattern("names_table").search(lead.words)
        return [first] if lead.leads_in or (size(lead.words) <= SHORT and not is_sentence) else []
    is_marked = pattern("mark").search(lead.live, lead.start, lead.words_start)
    if not lead.leads_in or not (is_marked or pattern("announces").search(lead.words)):
        return []
    if first.label:
        return [] if first.style == lead.style else list(takewhile(lambda own: own.style == first.style, following))
    return list(takewhile(lambda own: own.role == "text" and not own.label and not own.leads_in, following))


def _table(root: Line, section: Section, previous: Line | None) -> Line:
    table = Line(root.document, root.live, "table", section.start, section.end)
    # A data sheet's rows may all be set as headers.
    is_header = [
        row.header and at < 3 and all(_is_column_name(root, c) for c in row.cells)
        for at, row in enumerate(section.rows)
    ]
    heads = [row for row, header in zip(section.rows, is_header, strict=True) if header]
    table.header = tuple(cell for row in heads for cell in row.cells)
    if not heads and previous and previous.role == "table":  # continued on a new page
        table.header = previous.header
    band, merged = table, list[tuple[int, Cell]]()
    for at, row in enumerate(section.rows):
        merged = [(last, cell) for last, cell in merged if last >= at]
        if not is_header[at] and (line := _row(table, row, [cell for _, cell in merged])):
            if len(line.cells) == 1 and _is_short(root, line.cells[0]) and _is_band(line, row):
                table.adopt(band := Line(root.document, root.live, "heading", *line.span))
            else:
                band.adopt(line)
        merged += [(at + cell.row_span - 1, cell) for cell in row.cells if cell.row_span > 1 and _is_short(root, cell)]
    return table


def _is_band(line: Line, row: Row) -> bool:
    return line.cells[0].column_span > 1 and line.cells[0].column == row.cells[0].column == 0


def _is_column_name(line: Line, cell: Cell) -> bool:
    return _is_short(line, cell) and not pattern("value_in_cell").search(line.words_of(cell))


def _is_short(line: Line, cell: Cell) -> bool:
    return size(line.words_of(cell)) <= SHORT


def _row(table: Line, row: Row, from_above: Sequence[Cell]) -> Line | None:
    own = [cell for cell in row.cells if table.words_of(cell)]
    if not own:
        return None
    line = Line(table.document, table.live, "row", own[0].start, own[-1].end, header=table.header)
    line.cells = tuple(sorted([*own, *filter(table.words_of, from_above)], key=lambda cell: cell.column))
    worded = [cell for cell in own if not pattern("serial").fullmatch(table.words_of(cell))]
    # Of a name and a shorter value, as in 投标有效期 | 90天, the value is the content.
    main = worded[-1] if len(worded) == 2 and _is_short(table, worded[0]) else None
    main = main or max(reversed(own), key=lambda cell: len(table.words_of(cell)))
    contents = [cell for cell in own if cell is main or not _is_short(table, cell)]
    line.sides = tuple(cell for cell in line.cells if cell not in contents)
    for cell in contents:
        _nest(line, _paragraphs(table, cell))
    return line


def _paragraphs(table: Line, cell: Cell) -> list[Line]:
    breaks = (found.start() for found in _LINE_BREAK.finditer(table.live, cell.start, cell.end))
    lines: list[Line] = []
    for span in pairwise([cell.start, *breaks, cell.end]):
        line = Line(table.document, table.live, "text", *trimmed(table.live, span))
        if lines and line.words and line.words_start == line.start and _is_cut_short(lines[-1], line):
            lines[-1] = Line(table.document, table.live, "text", lines[-1].start, line.end)
        elif line.start < line.end:
            lines.append(line)
    return lines


def _is_cut_short(line: Line, following: Line) -> bool:
    """Did the edge of a cell end a numbered or marked item?"""
    is_open = line.words[-1:] in (",", "、") or (line.words[-1:].isalnum() and following.words[-1] in "。;")
    return line.words_start > line.start and is_open and ":" not in following.words[:12]


def _nest(row: Line, lines: Sequence[Line]) -> None:
    """By the styles of their numbers. A line without one goes on with the item before it."""
    open_lines: list[Line] = []
    for line in lines:
        styles = [each.style for each in open_lines]
        if line.label and line.style in styles:
            del open_lines[styles.index(line.style) :]
        elif not line.label and (line.leads_in or any(pattern(own).match(line.words) for own in _AFRESH)):
            open_lines.clear()
        (open_lines[-1] if open_lines else row).adopt(line)
        if line.label or line.leads_in or pattern("volume_title").search(line.words):
            open_lines.append(line)
