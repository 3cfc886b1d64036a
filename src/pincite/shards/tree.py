"""Ways to look things up in a parse's sections."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from pincite.language.folding import fold
from pincite.model.document import Span
from pincite.model.parse import Parse
from pincite.shards.options import uses_boxes

HEADINGS = ("title", "attachment")
_DEFINITION = re.compile(
    r"""[“"]([A-Z][^“”"\n]{1,60}?|[^\x00-\x7f][^“”"\n]{0,15})[”"][^“”"\n.。]{0,70}?"""
    r"(?:\b(?:means|shall mean|has the meaning|shall have the meaning|refers to)\b|[是系]指|：指)"
    r"""|(?:^|(?<=[\n\t]))(?:[\d.()a-z]{1,8} )?[“"]([^“”"\n]{2,60})[”"] ?[:：\t]"""
)
_NAMING = re.compile(r"""[“"]([A-Z][^“”"\n]{1,60}|[^\x00-\x7f][^“”"\n]{1,15})[”"][)）]""")


class Tree:
    """Sections are named by their position in `sections`."""

    def __init__(self, parse: Parse) -> None:
        self.text, self.sections = parse.text, parse.sections
        positions = {section.section_id: position for position, section in enumerate(self.sections)}
        self._parents = [positions.get(section.parent_id or "", -1) for section in self.sections]
        self._starts = [section.start for section in self.sections]

    def at(self, offset: int) -> int:
        return max(0, bisect_right(self._starts, offset) - 1)

    def parent(self, section: int) -> int:
        return self._parents[section]

    def lineage(self, section: int) -> Iterator[int]:
        """The section, its parent, and so on upwards."""
        while section >= 0:
            yield section
            section = self._parents[section]

    def is_heading(self, section: int) -> bool:
        return self.sections[section].section_type in HEADINGS

    def headings_over(self, section: int) -> list[int]:
        """Nearest first; a heading counts as standing over itself."""
        return [above for above in self.lineage(section) if self.is_heading(above)]

    def path(self, section: int) -> tuple[str, ...]:
        line = [self.sections[above] for above in self.lineage(section)] if self.sections else []
        names = [s.text_content.strip() if s.section_type in HEADINGS else s.label for s in reversed(line)]
        return tuple(name for name in names if name)

    def title(self, section: int) -> str:
        """A section's folded words without its label."""
        found = self.sections[section]
        words = found.text_content[:300]
        return fold(words.partition(found.label)[2] if found.label and found.label in words else words).strip(" .:、-")

    @cached_property
    def uses_boxes(self) -> bool:
        return uses_boxes(self.text)

    @cached_property
    def titles(self) -> dict[int, str]:
        return {section: self.title(section) for section in range(len(self.sections)) if self.is_heading(section)}

    @cached_property
    def by_number(self) -> dict[str, list[int]]:
        numbered = defaultdict(list)
        for position, section in enumerate(self.sections):
            if section.number and section.section_type not in ("furniture", "footnote"):
                numbered[section.number].append(position)
        return dict(numbered)

    @cached_property
    def definitions(self) -> dict[str, Span]:
        """Each defined term, as printed, and where its first definition names it."""
        return {found[1] or found[2]: found.span() for found in reversed(list(_DEFINITION.finditer(self.text)))}

    @cached_property
    def names_in_passing(self) -> dict[str, Span]:
        """The same for terms that are defined in brackets, after what they stand for."""
        return {found[1]: found.span() for found in reversed(list(_NAMING.finditer(self.text)))}

    def row_key(self, section: int, row: int) -> str:
        """The short cells that say what a row is about, those merged down from a row above included."""
        rows = self.sections[section].rows
        cells = [
            cell
            for above in range(max(0, row - 40), row + 1)
            for cell in rows[above].cells[: max(1, len(rows[above].cells) - 1)]
            if above + cell.row_span > row and cell.end - cell.start <= 60
        ]
        key = "\t".join(self.text[cell.start : cell.end] for cell in cells[:4])
        if not any(map(str.isalpha, key)) and rows[row].cells:  # only a serial number: the text names its own subject
            last = rows[row].cells[-1]
            key += "\t" + re.split("[\n：:。]", self.text[last.start : min(last.end, last.start + 40)])[0]
        return key

    def column_name(self, section: int, offset: int | None = None) -> str:
        """The header over the cell at `offset`, or all the table's headers."""
        rows = self.sections[section].rows
        headers = [cell for row in rows[:4] if row.header for cell in row.cells]
        if offset is not None:
            row = rows[max(0, bisect_right(rows, offset, key=lambda row: row.start) - 1)]
            column = next((cell.column for cell in row.cells if cell.start <= offset < cell.end), -1)
            headers = [cell for cell in headers if cell.column <= column < cell.column + cell.column_span]
        return " ".join(self.text[cell.start : min(cell.end, cell.start + 60)] for cell in headers)
