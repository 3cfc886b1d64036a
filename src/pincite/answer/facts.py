"""Each value that a sentence states, with the words that say what it is for."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from pincite.language import lexicon
from pincite.language.folding import fold
from pincite.language.labels import leading_label
from pincite.language.numerals import parse_number
from pincite.language.quantities import Agreement, Quantity, agreement, find_quantities
from pincite.language.terms import word_terms
from pincite.model.document import Span
from pincite.shards.document import OpenDocument
from pincite.shards.sentence import Sentence

_BARE_NUMBER_CELL = re.compile(r"(?<=\t)\d[\d,]*(?:\.\d+)?(?=\t|$)")
_UNIT_IN_HEADER = re.compile(r"\((?:单位:|in )?([^()]{1,16})\)|(天|月|日)数|\b(days|months|years|weeks)\b")
_HAS_WORDS = re.compile(r"[^\W\d]{2}")
_LONGEST_NAME = 40


@dataclass(frozen=True, eq=False)
class Fact:
    document: OpenDocument
    sentence: Sentence
    start: int  # of the value, within the sentence
    end: int
    kind: str  # a quantity's kind, or the item of a named alternative
    value: Quantity | str

    @property
    def span(self) -> Span:
        return self.sentence.start + self.start, self.sentence.start + self.end

    @property
    def shown(self) -> str:
        return self.document.parse.text[slice(*self.span)]

    @cached_property
    def clause_span(self) -> Span:
        """The limb of the sentence that holds the value, with the one before it if it has no value of its own."""
        text = self.sentence.folded
        breaks = [found.span() for found in lexicon.pattern("clause_break").finditer(text)]
        starts = [0, *(end for _, end in breaks if end <= self.start)]
        end = next((start for start, _ in breaks if start >= self.end), len(text))
        start = starts.pop()
        if starts and not any(starts[-1] <= other.start < start for other in self.sentence.quantities):
            start = starts[-1]
        return start, end

    @cached_property
    def clause(self) -> str:
        """With every value blanked out: what a value is must never decide what it is compared with."""
        text = self.sentence.folded
        label = leading_label(text)
        blanks = [(q.start, q.end) for q in self.sentence.quantities] + [(self.start, self.end)]
        for start, end in blanks + ([(0, label.end)] if label else []):
            text = text[:start] + " " * (end - start) + text[end:]
        return text[slice(*self.clause_span)]

    @cached_property
    def name_span(self) -> Span | None:
        """Where the sentence names its item outright: a row's first words, or what stands before "is", 为 or a colon."""
        text = self.sentence.folded
        if "\t" in text[: self.start]:
            cells = re.finditer(r"[^\t]+", text[: text.rindex("\t", 0, self.start)])
            if cell := next((c for c in cells if _HAS_WORDS.search(c[0]) and len(c[0]) <= _LONGEST_NAME), None):
                return cell.span()
        start = self.clause_span[0]
        named = lexicon.pattern("named_item").search(self.clause[: self.start - start])
        return (start + named.start(named.lastindex or 0), start + named.end(named.lastindex or 0)) if named else None

    @cached_property
    def name(self) -> str:
        return self.sentence.folded[slice(*self.name_span)].strip(" *★▲:") if self.name_span else ""

    @cached_property
    def name_terms(self) -> frozenset[str]:
        return word_terms(self.name)

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(term for term in word_terms(self.clause) if not term[0].isdigit()) | self.name_terms

    @cached_property
    def column(self) -> str:
        return fold(self.document.tree.column_name(self.sentence.section, self.span[0])) if self.in_table else ""

    @cached_property
    def ordinals(self) -> frozenset[str]:
        """第一批 and 第二批 differ by one character, and are not the same item."""
        found = lexicon.pattern("ordinal").findall(self.name if self.in_table and self.name else self.clause)
        return frozenset(map(_ordinal_number, found))

    @property
    def in_table(self) -> bool:
        return self.sentence.row >= 0

    def agreement(self, other: "Fact") -> Agreement:
        if isinstance(self.value, Quantity) and isinstance(other.value, Quantity):
            return agreement(self.value, other.value)
        return "same" if self.value == other.value else "different"


def facts_of(document: OpenDocument, sentences: Iterable[Sentence]) -> list[Fact]:
    facts = []
    for sentence in sentences:
        if sentence.unticked:
            continue
        found = [(q.start, q.end, q) for q in sentence.quantities if q.unit != "year"]
        found += _cells_with_units_in_header(document, sentence) if sentence.row >= 0 else []
        for start, end, quantity in sorted(found, key=lambda entry: entry[0]):
            kind = f"count {quantity.unit}" if quantity.kind == "count" else quantity.kind
            facts.append(Fact(document, sentence, start, end, kind, quantity))
        facts += _choices(document, sentence)
    return facts


def _cells_with_units_in_header(document: OpenDocument, sentence: Sentence) -> list[tuple[int, int, Quantity]]:
    found = []
    for cell in _BARE_NUMBER_CELL.finditer(sentence.folded):
        header = fold(document.tree.column_name(sentence.section, sentence.start + cell.start()))
        if unit := _UNIT_IN_HEADER.search(header):
            spelled = unit[unit.lastindex or 0].replace("月", "个月").replace("个个", "个")
            quantities = find_quantities(f"{cell[0]} {spelled}") or find_quantities(f"{spelled} {cell[0]}")
            found += [(*cell.span(), quantity) for quantity in quantities[:1]]
    return found


def _choices(document: OpenDocument, sentence: Sentence) -> list[Fact]:
    """A sentence that names both alternatives chooses neither."""
    if not lexicon.pattern("may_choose").search(sentence.folded):
        return []
    found: dict[str, list[Fact]] = {}
    for name, pattern in lexicon.patterns("choices").items():
        if match := pattern.search(sentence.folded):
            item, _, choice = name.partition(": ")
            found.setdefault(item, []).append(Fact(document, sentence, *match.span(), item, choice))
    return [facts[0] for facts in found.values() if len(facts) == 1]


def _ordinal_number(word: str) -> str:
    word = re.sub(r"^第\s?|(?<=\d)(?:st|nd|rd|th)$", "", word)
    return lexicon.table("ordinals").get(word) or str(parse_number(word) or word)
