"""The values in some words, each with the words that name it, and which new value takes which old one's place."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pincite.facts.amendments.changes import WORDS, Words
from pincite.facts.judging.differences import is_comparable
from pincite.language import lexicon
from pincite.language.labels import find_labels, leading_label
from pincite.language.quantities import Quantity, agreement, find_quantities
from pincite.language.terms import word_terms

# Specifications are given in more units than any list holds: 32GB, 1.6MPa, 120平方米.
_MEASURED = re.compile(
    r"(?<![\w.,/-])\d+(?:\.\d+)? ?([a-z℃°㎡]{1,5}\b)"
    r"|(?<![\d.第a-z])(?<!\d:)\d+(?:\.\d+)? ?([a-z℃°㎡]+|(?![条款项章节页号的和及与或中])[\u4e00-\u9fff])"
)
_FILLED = re.compile(r"(?<=[\u4e00-\u9fff])\((\d+(?:\.\d+)?)\)(?=[天日年个%元万])")
_LIMB = re.compile(r"[,;。\n、]|\. ")
_BEFORE, _AFTER = (24, 70), (4, 30)  # characters of a name, in Chinese and in English


@dataclass(frozen=True)
class Figure:
    words: Words
    kind: str
    value: Quantity | str
    name: frozenset[str]

    @property
    def unit(self) -> str:
        return self.value.unit if isinstance(self.value, Quantity) else self.kind

    def is_like(self, other: "Figure") -> bool:
        if isinstance(self.value, Quantity) and isinstance(other.value, Quantity):
            return is_comparable(self.value, other.value)
        return self.kind == other.kind

    def equals(self, other: "Figure") -> bool:
        if isinstance(self.value, Quantity) and isinstance(other.value, Quantity):
            return self.value.kind == other.value.kind and agreement(self.value, other.value) == "same"
        return self.value == other.value


def subject_terms(folded: str) -> frozenset[str]:
    """Without numbers, but for the year that says which year's figure is meant."""
    terms = word_terms(WORDS["formula"].sub(",", folded))
    return frozenset(term for term in terms if not term[0].isdigit() or f"{term}年度" in folded)


def figures_in(folded: str, at: Words, key: str = "") -> list[Figure]:
    """`folded` is the text of `at`. `key` names a value that has no words before it, as a row's key does."""
    bracketed = {found.start(1) for found in _FILLED.finditer(folded)}
    folded = _FILLED.sub(r" \1 ", folded.replace("_", " "))  # a filled blank: _90_日, or 开标后(90)天
    values: list[tuple[int, int, str, Quantity | str]] = [(q.start, q.end, q.kind, q) for q in find_quantities(folded)]
    if measured := list(_MEASURED.finditer(folded)):
        labels = [*find_labels(folded), *filter(None, [leading_label(folded)])]
        taken = [value[:2] for value in values] + [(label.start, label.end) for label in labels]
        values += [
            (*found.span(), found[1] or found[2], found[0].replace(" ", ""))
            for found in measured
            if not (found[1] and found[1] in lexicon.words("stop"))
            if not any(start < found.end() and found.start() < end for start, end in taken)
        ]
    values = sorted((own for own in values if not folded.startswith("年度", own[1] - 1)), key=lambda own: own[0])
    figures, english, earlier = [], folded.isascii(), 0
    for start, end, kind, value in values:
        limbs = _LIMB.split(folded[max(earlier, start - _BEFORE[english]) : start])
        before = subject_terms(limbs[-1]) or subject_terms(",".join([key, *limbs[-2:]]))
        is_deadline = folded.startswith("内", end)  # what is due follows it
        after = subject_terms(_LIMB.split(folded[end : end + (_BEFORE if is_deadline else _AFTER)[english]])[0])
        name = before | after if english or is_deadline or kind == "count" or not before else before
        words = Words(at.parse_id, at.start + start - (start in bracketed), at.start + end)
        figures.append(Figure(words, kind, value, name))
        earlier = end
    return figures


def likeness(first: frozenset[str], second: frozenset[str]) -> float:
    return 2 * len(first & second) / max(1, len(first) + len(second))


def paired(olds: Sequence[Figure], news: Sequence[Figure]) -> Iterator[tuple[Figure, Figure]]:
    """In order where there are as many of a kind before as after, and else by their names."""
    if len(olds) == len(news) == 1 and {olds[0].kind, news[0].kind} == {"money", "percent"}:
        yield olds[0], news[0]
        return
    for kind in dict.fromkeys(old.kind for old in olds):
        before, after = ([figure for figure in own if figure.kind == kind] for own in (olds, news))
        if len(before) == len(after):
            yield from zip(before, after, strict=True)
        elif len(after) == 1 and all(old.equals(before[0]) for old in before):
            yield from ((old, after[0]) for old in before)
        else:
            fits = [(likeness(old.name, new.name) + 0.3 * old.equals(new), old, new) for old in before for new in after]
            for fit, old, new in sorted(fits, key=lambda entry: -entry[0]):
                if fit > 0.3 and old in before and new in after:
                    before.remove(old)
                    after.remove(new)
                    yield old, new
