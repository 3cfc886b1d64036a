"""Everything in a body that bears a number or a title. It errs towards "is there", so that a miss can be believed."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePath

from rapidfuzz import fuzz

from pincite.language.folding import fold
from pincite.language.labels import Label, find_labels, label_number, leading_label
from pincite.language.patterns import deferred
from pincite.model.document import Section
from pincite.shards.document import OpenDocument

# At the start of a line or a cell, or run in after a sentence.
_LOOSE_NUMBER = deferred(
    r"(?:(?:^|(?<=[\n\t]))[ ★▲△*#☑☐■]*(?:section |article |clause |第 ?)?|(?<=[a-z)\"][.;:] )|(?<=[。;:])"
    r"|(?<=[.;:] )(?:section|clause) (?=\d+\.\d+\. ))"
    r" ?(\d{1,3}(?: ?\. ?\d{1,3}){0,5})"
)
# An attachment's heading may lack its word, as in "2-1 中小企业声明函", or have run into the line before it.
_FORM_NUMBER = deferred(r"(\d{1,2}-\d{1,2}) ?[^\W\d].{1,30}$")
_LABEL_AT_END = deferred(r"(?:_|agreement|contract) (?:exhibit|schedule|annex|appendix|attachment) (\w{1,2})$")
# Anywhere else, a dotted number that nothing cites is taken for a label too.
_DOTTED = deferred(r"(?<![\d.])\d{1,2}(?:\.\d{1,2})+(?!\d)")
_CITING = deferred(
    r"(?:(?:section|clause|article|paragraph)s?|[§第见按照据合章知同议]"
    r"|[\d)] ?[,、和及或至]|\b(?:and|or|through|to|see|under))\s*$"
)
_CITING_REACH = 40
_LINE = deferred(r"[^\n]+")
_RUN_IN_TITLE = deferred(r"[^.:;。\n]{2,80}(?=[.:]|$)")
_NOT_SPELLING = deferred(r"\b(?:the|and|of|forms?)\b|(?<=[a-z]{3})s\b|[\W_的及与和]")
_LONGEST_HEADING = 80
_ALIKE = 75  # of 100: one character in four may differ


def spelling(folded: str) -> str:
    """Alike for two ways to write one title."""
    return _NOT_SPELLING.sub("", folded)


def division(label: Label | Section) -> str:
    """English uses section, article and clause for one another; the larger divisions are kept apart."""
    kind = label.kind if isinstance(label, Label) else label.label_kind
    return kind if kind in ("volume", "part", "chapter", "attachment", "item") else "clause"


def readings(label: Label) -> set[str]:
    return {label.number, label.number.removesuffix(".0"), label.letter or label.number}


@dataclass(frozen=True)
class Part:
    document: OpenDocument
    position: int
    title: str  # its spelling

    @property
    def section(self) -> Section:
        return self.document.tree.sections[self.position]


class Directory:
    def __init__(self, documents: Iterable[tuple[OpenDocument, str]]) -> None:
        self.numbers: set[str] = set()
        self.divisions: set[str] = set()
        self.highest = 0  # of the clauses
        self.parts: dict[tuple[OpenDocument, str, str], list[Part]] = defaultdict(list)  # by division and number
        self.numbered: set[tuple[str, str]] = set()
        self._titled: dict[tuple[OpenDocument, str, str], list[Part]] = defaultdict(list)
        self.headings: set[str] = set()
        self.supplied: set[tuple[str, str]] = set()  # attachments, by family and number
        self.listed: set[tuple[str, str]] = set()
        for document, folded in documents:
            self._read_sections(document)
            self._read_lines(folded)
            name = re.sub(r"[_+]|(?<!\d)-|-(?!\d)", " ", fold(PurePath(document.ref.name).stem))
            self.headings.add(spelling(name))
            for label in find_labels(name) + find_labels(folded[:_LONGEST_HEADING].partition("\n")[0]):
                self.supplied |= _keys(label)
        self._all_headings = "\n".join(self.headings)
        self._has_title: dict[str, bool] = {}

    def bearers(self, document: OpenDocument, label: Label) -> list[Part]:
        return [part for number in readings(label) for part in self.parts.get((document, division(label), number), ())]

    def titled(self, document: OpenDocument, label: Label, title: str) -> list[Part]:
        """The parts of the label's rank that bear the title. Chinese titles are often quoted loosely."""
        if title.isascii():
            return self._titled.get((document, division(label), title), [])
        return [
            part
            for part in self._titled.get((document, division(label), ""), ())
            if len(part.title) > 3
            and (title.startswith(part.title) or title in part.title or fuzz.ratio(title, part.title) >= _ALIKE)
        ]

    def has_title(self, folded: str) -> bool:
        """Whether a heading holds these words."""
        words = spelling(folded)
        if words not in self._has_title:
            self._has_title[words] = words in self.headings or (len(words) > 3 and words in self._all_headings)
        return self._has_title[words]

    def _read_sections(self, document: OpenDocument) -> None:
        tree = document.tree
        for position, section in enumerate(tree.sections):
            if section.section_type in ("furniture", "footnote"):
                continue
            is_heading = tree.is_heading(position)
            run_in = None if is_heading or not section.number else _RUN_IN_TITLE.match(tree.title(position))
            title = spelling(tree.titles[position] if is_heading else run_in[0] if run_in else "")
            if is_heading:
                self.headings.add(title)
            if not section.number:
                continue
            part, kind = Part(document, position, title), division(section)
            self.divisions.add(kind)
            self.numbered.add((kind, section.number))
            self.parts[document, kind, section.number].append(part)
            if title and (is_heading or title.isascii()):
                self._titled[document, kind, title if title.isascii() else ""].append(part)
            if kind == "attachment" and is_heading and _has_content(tree.text[section.end : section.subtree_end][:400]):
                self.supplied.update(*map(_keys, find_labels(fold(section.label or ""))))
            if kind != "attachment":
                self._add_number(section.number)
                # 3.2 may be printed as 2. under Article 3.
                above = (tree.sections[a].number for a in tree.lineage(tree.parent(position)))
                self.numbers.update(f"{number}.{section.number}" for number in above if number)
            if kind == "clause" and (head := section.number.partition(".")[0]).isdecimal():
                self.highest = max(self.highest, int(head))

    def _read_lines(self, folded: str) -> None:
        """The outline may have missed a label, or taken it for part of a sentence."""
        for found in _LOOSE_NUMBER.finditer(folded):
            self._add_number(label_number(found[1].replace(" ", "")))
        for found in _DOTTED.finditer(folded):
            if not _CITING.search(folded, max(0, found.start() - _CITING_REACH), found.start()):
                self._add_number(label_number(found[0]))
        lines = [(line, leading_label(line.lstrip(" (【"))) for line in _LINE.findall(folded)]
        kinds = [None, *(label and label.kind for _, label in lines), None]
        for at, (line, label) in enumerate(lines):
            is_short = len(line) <= _LONGEST_HEADING
            in_list = label and label.kind in (kinds[at], kinds[at + 2])
            if label and label.kind == "attachment":
                (self.supplied if is_short and not in_list else self.listed).update(_keys(label))
            elif label and is_short:  # a chapter that only the contents list is in another volume
                self.numbered.add((division(label), label.number))
                self._add_number(label.number)
            elif bare := _FORM_NUMBER.match(line) or _LABEL_AT_END.search(line, max(0, len(line) - 40)):
                self.supplied.add(("", label_number(bare[1])))
            elif not label and len(line) <= _LONGEST_HEADING // 2 and line[-1] not in ".。;,":
                self.headings.add(spelling(line))

    def _add_number(self, number: str) -> None:
        while number:
            self.numbers.add(number)
            number = number.rpartition(".")[0]


def _has_content(following: str) -> bool:
    """The first line of a list of attachments may have been taken for a heading."""
    label = leading_label(following.strip())
    return len(following) > _LONGEST_HEADING and not (label and label.kind == "attachment")


def _keys(label: Label) -> set[tuple[str, str]]:
    return {(label.family, number) for number in readings(label)} if label.family else set()
