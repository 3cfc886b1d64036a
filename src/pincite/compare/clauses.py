"""A document as the paragraphs and table rows that are compared, with page furniture set aside."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from pincite.compare.vocabulary import PATTERNS
from pincite.language.folding import expand, fold
from pincite.language.labels import Label, label_number, leading_label
from pincite.language.quantities import find_quantities
from pincite.model.document import Row, Section, Span
from pincite.model.parse import Parse
from pincite.shards.furniture import telling_furniture

Address = tuple[str, ...]  # Section 8.2(a) is ("8.2", "a"), and Schedule 2 is ("schedule 2",)
IN_A_LIST = ""  # heads the address of an item or a row that stands under no number

_SERIAL = re.compile(r"\(?(\d{1,4}(?:\.\d{1,3})*|[a-z]|[ivx]{2,4}|[一二三四五六七八九十]{1,3})[.)、]?(?: ?\(\w\))?")
_CLOSED_NUMBER = re.compile(r"(\d\d?(?:\.\d\d?)+)(?:\)|\.?(?= ?[★▲△*]))")
_SHORTEST_RUNNING_TEXT = 60
_LABEL_TAIL = re.compile(r"[.、．]?")


@dataclass(frozen=True, slots=True)
class Clause:
    start: int
    end: int
    label: Span  # empty, at `start`, where there is none
    key: str  # the folded words without label and spaces
    section: int
    address: Address = ()
    cells: tuple[Span, ...] = ()
    row_key: str = ""
    footnote: bool = False


def squeezed(text: str) -> str:
    """What is left when line breaks, spaces, ligatures and soft hyphens are set aside."""
    return expand("".join(text.split())).replace("\u00ad", "")


class Reading:
    """Footnotes and running lines come last, since where they fall among the paragraphs depends on the page."""

    def __init__(self, parse: Parse) -> None:
        self.parse, self.text = parse, parse.text
        self.folded = re.sub(r"[^\S ]", " ", fold(parse.text))
        self._addresses: dict[str | None, Address] = {}
        running = (
            self._keyed(Clause(start, end, (start, start), "", position, footnote=True))
            for position, spans in telling_furniture(parse.text, parse.sections).items()
            for start, end in spans
        )
        self.clauses = sorted([*self._read(), *running], key=lambda clause: clause.footnote)
        furniture = (self.folded[s.start : s.end] for s in parse.sections if s.section_type == "furniture")
        self.furniture = {squeezed(text) for text in furniture}

    @cached_property
    def footnote_numbers(self) -> set[str]:
        marks = (re.match(r"\d{1,3}", self.folded[c.start : c.start + 3]) for c in self.clauses if c.footnote)
        return {mark[0] for mark in marks if mark}

    @cached_property
    def headings(self) -> set[str]:
        titles = (s for s in self.parse.sections if s.section_type in ("title", "attachment"))
        return {squeezed(self.folded[title.start : title.end]).rstrip(".") for title in titles}

    @cached_property
    def _dotted_numbers(self) -> set[str]:
        """From the whole text, since a label may have run into the paragraph before it."""
        return {label_number(number) for number in re.findall(r"(?<!\d)\d{1,3}(?:\.\d{1,3})+", self.folded)}

    def is_out_of_sequence(self, clause: Clause) -> bool:
        """Whether a label such as 2.5 has nothing else from 2.3 to 2.7 to go with it, and so may be a value."""
        above, _, last = "".join(clause.address[-1:]).rpartition(".")
        if not (above and last.isdecimal()) or int(last) == 1:
            return False
        return self._dotted_numbers.isdisjoint(f"{above}.{int(last) + step}" for step in (-2, -1, 1, 2))

    def is_running_text(self, key: str) -> bool:
        """Whether these are a page's head and foot. Short ones are left alone: a party's name may be one."""
        if len(key) < _SHORTEST_RUNNING_TEXT:
            return False
        for line in sorted(self.furniture, key=len, reverse=True):
            key = key if line.isdigit() else key.replace(line, "")
        return re.fullmatch(r"[\d.]{0,4}", key) is not None

    def full_key(self, clause: Clause) -> str:
        return squeezed(self.folded[clause.start : clause.end]) if clause.label[0] < clause.label[1] else clause.key

    def label_of(self, clause: Clause) -> str:
        return squeezed(self.folded[slice(*clause.label)])

    def body(self, clause: Clause) -> str:
        return self.folded[clause.start : clause.label[0]] + self.folded[clause.label[1] : clause.end]

    def _read(self) -> Iterator[Clause]:
        held: Clause | None = None
        for position, section in enumerate(self.parse.sections):
            is_text = section.section_type != "furniture" and not section.rows
            if held and is_text and "\n" not in self.text[held.end : section.start]:  # the rest of a run-in heading
                self._addresses[section.section_id] = held.address
                held = self._keyed(replace(held, end=section.end))
                continue
            if held:
                yield held
            held = self._paragraph(position, section) if is_text and section.text_content.strip() else None
            if section.rows and section.section_type != "furniture":
                yield from self._rows(position, section)
        if held:
            yield held

    def _paragraph(self, position: int, section: Section) -> Clause:
        start, label = section.start, (section.start, section.start)
        above, address = self._addresses.get(section.parent_id, ()), Address()
        found = leading_label(section.text_content)
        if found and self._is_label(found, section):
            tail = _LABEL_TAIL.match(self.text, start + found.end, section.end)
            label = (start + found.start, tail.end() if tail else start + found.end)
            number = f"{found.family} {found.number}" if found.family else found.number
            address = (*(above or [IN_A_LIST]), number) if found.kind == "item" else (number, *found.items)
        elif not found and (closed := _CLOSED_NUMBER.match(self.folded, start, section.end)):
            label, address = closed.span(), (closed[1],)
        elif not found and section.label and section.text_content.startswith(section.label):  # a user's own pattern
            label, address = (start, start + len(section.label)), (section.number or "",)
        self._addresses[section.section_id] = address or above
        footnote = section.section_type == "footnote"
        return self._keyed(Clause(start, section.end, label, "", position, address, footnote=footnote))

    def _is_label(self, label: Label, section: Section) -> bool:
        """A page or line break may leave a quantity or a reference at the start of a paragraph."""
        head = self.folded[section.start + label.start : min(section.end, section.start + 80)]
        if label.style == "1 " and any(quantity.start == 0 for quantity in find_quantities(head)):
            return False
        return label.kind == "item" or not PATTERNS["after_reference"].match(self.text, section.start + label.end)

    def _rows(self, position: int, table: Section) -> Iterator[Clause]:
        numbered = self._has_serial_column(table.rows)
        for row in table.rows:
            cells = tuple((cell.start, cell.end) for cell in row.cells)
            if not cells or not self.text[row.start : row.end].strip():
                continue
            serial = numbered and row.cells[0].column == 0 and _SERIAL.fullmatch(self.folded, *cells[0])
            texts = (squeezed(self.folded[start:end]) for start, end in cells[bool(serial) : -1])
            label, address = (row.start, row.start), Address()
            if serial:
                label, address = cells[0], (serial[1],) if "." in serial[1] else (IN_A_LIST, label_number(serial[1]))
            row_key = next(filter(None, texts), "")
            yield self._keyed(Clause(row.start, row.end, label, "", position, address, cells, row_key))

    def _has_serial_column(self, rows: tuple[Row, ...]) -> bool:
        """A first column of years or quantities looks the same, so its head decides where there is one."""
        firsts = [self.folded[row.cells[0].start : row.cells[0].end] for row in rows if len(row.cells) > 1]
        if any(PATTERNS["serial_heads"].fullmatch(re.sub(r"(?<![a-z]) ", "", first)) for first in firsts[:3]):
            return True
        if len(firsts) < 2 or not _SERIAL.fullmatch(firsts[0]):
            return False
        numbers = [int(first.rstrip(".")) for first in firsts if re.fullmatch(r"[0-9]{1,4}\.?", first)]
        return 2 * sum(after == before + 1 for before, after in pairwise(numbers)) >= len(firsts)

    def _keyed(self, clause: Clause) -> Clause:
        return replace(clause, key=squeezed(self.body(clause)))
