"""Each value that a sentence states, with the words that say what it is for."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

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
_UNIT_IN_HEADER = re.compile(r"\((?:单位:|in )?([^()]{1,16})\)|(天|月|日)数|\b(days|months|years|weeks)\b|(%)")
_UNIT_CELL = re.compile(r"\t([^\W\d]{1,5})(?=\t|$)")
_HAS_WORDS = re.compile(r"[^\W\d].*[^\W\d]")
_DIGIT_ORDINAL = re.compile(r"(?<=第)[1-9](?!\d)")
_CONJUNCTION = re.compile(r"[、和及]| (?:and|or|but) ")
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
    def _limbs(self) -> tuple[list[int], int]:
        """The starts of the sentence's limbs up to the one that holds the value, and that limb's end."""
        text = self.sentence.folded
        breaks = [found.span() for found in lexicon.pattern("clause_break").finditer(text)]
        # "Sixty days for A and ten days for B": a conjunction between two values of a kind parts limbs too.
        for left, right in pairwise(sorted([self.start, *self._rivals])):
            if not any(left < start < right for start, _ in breaks):
                breaks += [found.span() for found in _CONJUNCTION.finditer(text, left, right)][-1:]
        breaks.sort()
        starts = [0, *(end for _, end in breaks if end <= self.start)]
        return starts, next((start for start, _ in breaks if start >= self.end), len(text))

    @cached_property
    def _rivals(self) -> list[int]:
        return [q.start for q in self.sentence.quantities if q.kind == self.kind.split()[0] and q.start != self.start]

    @cached_property
    def clause_span(self) -> Span:
        """The value's limb, with those before it back to another value of its kind."""
        starts, end = self._limbs
        taken = max((rival for rival in self._rivals if rival < starts[-1]), default=-1)
        return next(start for start in starts if start > taken), end

    @cached_property
    def wordless(self) -> str:
        """The sentence with every value blanked out: what a value is must never decide what it is compared with."""
        text = _spelled_ordinals(self.sentence.folded)
        label = leading_label(text)
        blanks = [(q.start, q.end) for q in self.sentence.quantities] + [(self.start, self.end)]
        for start, end in blanks + ([(0, label.end)] if label and not self.in_table else []):
            text = text[:start] + " " * (end - start) + text[end:]
        return text

    @property
    def clause(self) -> str:
        return self.wordless[slice(*self.clause_span)]

    @property
    def surroundings(self) -> str:
        """The row, or the value's clause with what follows it up to the limb of the next such value."""
        text, (start, end) = self.sentence.folded, self.clause_span
        if self.in_table and not self._rivals:
            return text
        return text[start : end if any(rival > self.start for rival in self._rivals) else None]

    @property
    def has_rivals(self) -> bool:
        return bool(self._rivals)

    @property
    def is_total(self) -> bool:
        return bool(lexicon.pattern("total").search(self._own_name))

    @cached_property
    def name_span(self) -> Span | None:
        """Where the sentence names its item outright: a row's first words, or those before "is", 为 or a colon."""
        text = self.sentence.folded
        if self.in_table and "\t" in text[: self.start]:
            cells = re.finditer(r"[^\t]+", text[: text.rindex("\t", 0, self.start)])
            if cell := next((c for c in cells if _HAS_WORDS.search(c[0]) and len(c[0]) <= _LONGEST_NAME), None):
                return cell.span()
        start = self.clause_span[0]
        named = lexicon.pattern("named_item").search(self.clause[: self.start - start])
        if not named or named[group := named.lastindex or 0] in lexicon.words("generic_items"):
            return None
        return start + named.start(group), start + named.end(group)

    @cached_property
    def name(self) -> str:
        """In a table whose items run along the header, the column's."""
        own, generic = self._own_name, lexicon.words("generic_items")
        return (
            self.column
            if self.in_table and own in generic and self.column not in generic and not self.is_total
            else own
        )

    @property
    def _own_name(self) -> str:
        return _spelled_ordinals(self.sentence.folded[slice(*self.name_span)]).strip(" *★▲:") if self.name_span else ""

    @cached_property
    def name_terms(self) -> frozenset[str]:
        return word_terms(self.name)

    @cached_property
    def terms(self) -> frozenset[str]:
        """The words nearest to the value."""
        starts, end = self._limbs
        own = _words(self.wordless[starts[-1] : end])
        return (own if len(own) > 2 and not self.in_table else _words(self.clause)) | self.name_terms

    @cached_property
    def wide_terms(self) -> frozenset[str]:
        """All the words that may name its item."""
        start, end = self.clause_span
        alone = not self._rivals
        return self.terms | word_terms(self.wordless[start : None if alone else end])

    @cached_property
    def column(self) -> str:
        return fold(self.document.tree.column_name(self.sentence.section, self.span[0])) if self.in_table else ""

    @cached_property
    def ordinals(self) -> frozenset[str]:
        """第一批 and 第二批 differ by one character, and are not the same item."""
        found = lexicon.pattern("ordinal").findall(self.name if self.in_table and self.name else self.clause)
        return frozenset(map(_ordinal_number, found))

    @cached_property
    def in_table(self) -> bool:
        """In a row that is one statement. A long cell is prose that happens to stand in a table."""
        sentence = self.sentence
        if sentence.row < 0:
            return False
        row = self.document.tree.sections[sentence.section].rows[sentence.row]
        return sentence.end - sentence.start >= len(self.document.parse.text[row.start : row.end].strip())

    @cached_property
    def companions(self) -> frozenset[tuple[str, str]]:
        """Values of other kinds in the same limb: the 40% tells which payment a deadline is for."""
        (*_, start), end = self._limbs
        others = (q for q in self.sentence.quantities if start <= q.start < end and q.kind not in self.kind)
        return frozenset((q.shown(), q.unit) for q in others)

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
        # A price list keeps the unit in the next cell.
        if unit := _UNIT_IN_HEADER.search(header) or _UNIT_CELL.match(sentence.folded, cell.end()):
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


def _spelled_ordinals(text: str) -> str:
    return _DIGIT_ORDINAL.sub(lambda digit: "一二三四五六七八九"[int(digit[0]) - 1], text)


def _words(text: str) -> frozenset[str]:
    return frozenset(term for term in word_terms(text) if not term[0].isdigit())


def _ordinal_number(word: str) -> str:
    word = re.sub(r"^第\s?|(?<=\d)(?:st|nd|rd|th)$", "", word)
    return lexicon.table("ordinals").get(word) or str(parse_number(word) or word)
