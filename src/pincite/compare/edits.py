"""The edits between two versions of a clause. An edit is substantive unless it is known not to be."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise, zip_longest

from rapidfuzz.distance import LCSseq

from pincite.compare.atoms import Atom, atoms_of
from pincite.compare.clauses import Address, Clause, Reading, squeezed
from pincite.compare.vocabulary import PATTERNS, are_interchangeable
from pincite.language.folding import INVISIBLE
from pincite.model.comparison import Edit, Nature, QuantityChange
from pincite.model.document import Span

_NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?")


@dataclass(frozen=True, slots=True)
class Versions:
    old: Reading
    new: Reading
    renumbered: set[tuple[Address, Address]]  # the two addresses of each clause that is in both
    defined: frozenset[str]  # the words of defined terms, as printed

    @property
    def formats_differ(self) -> bool:
        return self.old.parse.format != self.new.parse.format

    def same_target(self, old: Address, new: Address) -> bool:
        """Whether a changed reference only follows its target's new number."""
        shared = (cut for cut in range(min(len(old), len(new))) if old[len(old) - cut :] == new[len(new) - cut :])
        return any((old[: len(old) - cut], new[: len(new) - cut]) in self.renumbered for cut in shared)


@dataclass(slots=True)
class _Hunk:
    """Positions among each side's atoms."""

    old: range
    new: range
    nature: Nature


class _Text:
    def __init__(self, reading: Reading, clauses: Sequence[Clause]) -> None:
        self.reading, self.clauses = reading, clauses
        self.atoms = [atom for clause in clauses for atom in atoms_of(reading, clause)]
        self.printed = [_printed(reading.text[a.start : a.end], reading.folded[a.start : a.end]) for a in self.atoms]

    def part(self, positions: range) -> list[Atom]:
        return self.atoms[positions.start : positions.stop]

    def folded(self, positions: range) -> str:
        return squeezed("".join(self.reading.folded[atom.start : atom.end] for atom in self.part(positions)))

    def words(self, positions: range) -> list[str]:
        atoms = ((atom, self.reading.folded[atom.start : atom.end]) for atom in self.part(positions))
        return [word for atom, word in atoms if atom.meaning or word.isalnum()]

    def around(self, positions: range) -> Span:
        """The atoms with the white space on both sides."""
        start = self.atoms[positions.start - 1].end if positions.start else self.clauses[0].start
        return start, self.atoms[positions.stop].start if positions.stop < len(self.atoms) else self.clauses[-1].end

    def pieces(self, start: int, end: int) -> list[Span]:
        """The span without the page furniture and footnotes that interrupt it."""
        spans = []
        for before, after in pairwise(self.clauses):
            if start < after.start and before.end < end and self.reading.text[before.end : after.start].strip():
                spans += [(start, before.end)] * (start < before.end)
                start = min(after.start, end)
        return [*spans, (start, end)]


@lru_cache(maxsize=1 << 14)
def _printed(text: str, folded: str) -> str:
    if INVISIBLE in folded:
        text = "".join(char for char, plain in zip(text, folded, strict=True) if plain != INVISIBLE)
    return squeezed(text)


def edits_between(
    versions: Versions, old: Sequence[Clause], new: Sequence[Clause]
) -> tuple[list[Edit], list[QuantityChange]]:
    before, after = _Text(versions.old, old), _Text(versions.new, new)
    edits: list[Edit] = []
    quantities: list[QuantityChange] = []
    if "".join(before.printed) == "".join(after.printed):
        return edits, quantities
    hunks = list(_hunks(versions, before, after))
    if (value := _label_that_is_a_value(before, after)) is not None:
        for hunk in hunks:
            hunk.nature = "substantive" if value in hunk.old else hunk.nature
    for hunk in _joined(list(_beyond_format(hunks, before, after)) if versions.formats_differ else hunks, before):
        spans = _trimmed(versions, before.around(hunk.old), after.around(hunk.new))
        olds, news = before.pieces(*spans[0]), after.pieces(*spans[1])
        for first, second in zip_longest(olds, news):
            edits.append(edit_of(versions, first or (spans[0][1],) * 2, second or (spans[1][1],) * 2, hunk.nature))
        if hunk.nature == "substantive":
            quantities += _changed_quantities(versions, before.part(hunk.old), after.part(hunk.new))
    return edits, quantities


def edit_of(versions: Versions, old: Span, new: Span, nature: Nature) -> Edit:
    before, after = versions.old.text[slice(*old)], versions.new.text[slice(*new)]
    return Edit(old=before, new=after, old_span=old, new_span=new, nature=nature)


def _changed_quantities(versions: Versions, old: Sequence[Atom], new: Sequence[Atom]) -> list[QuantityChange]:
    sides = []
    for reading, own, other in ((versions.old, old, new), (versions.new, new, old)):
        kept = {atom.meaning for atom in other}
        changed = (atom for atom in own if atom.kind == "quantity" and atom.meaning not in kept)
        sides.append([" ".join(reading.text[atom.start : atom.end].split()) for atom in changed])
    return [QuantityChange(before=before, after=after) for before, after in zip_longest(*sides)]


def _hunks(versions: Versions, before: _Text, after: _Text) -> Iterator[_Hunk]:
    """Align what the words mean, then look at how the aligned ones and those between them are printed."""
    old, new = ([at for at, atom in enumerate(text.atoms) if atom.meaning] for text in (before, after))
    numbers: dict[str, int] = {}
    meanings = [
        [numbers.setdefault(text.atoms[at].meaning, len(numbers)) for at in positions]
        for text, positions in ((before, old), (after, new))
    ]
    blocks = LCSseq.editops(meanings[0], meanings[1]).as_matching_blocks()
    pairs = [(old[block.a + step], new[block.b + step]) for block in blocks for step in range(block.size)]
    for (last_a, last_b), (a, b) in pairwise([(-1, -1), *pairs, (len(before.atoms), len(after.atoms))]):
        if a - last_a > 1 or b - last_b > 1:
            yield from _unaligned(before, after, range(last_a + 1, a), range(last_b + 1, b))
        if a < len(before.atoms) and before.printed[a] != after.printed[b]:
            yield _Hunk(range(a, a + 1), range(b, b + 1), _reworded(versions, before, after, a, b))


def _unaligned(before: _Text, after: _Text, old: range, new: range) -> Iterator[_Hunk]:
    while old and new and before.printed[old[0]] == after.printed[new[0]]:
        old, new = old[1:], new[1:]
    while old and new and before.printed[old[-1]] == after.printed[new[-1]]:
        old, new = old[:-1], new[:-1]
    if "".join(before.printed[old.start : old.stop]) == "".join(after.printed[new.start : new.stop]):
        return
    first, second = before.part(old), after.part(new)
    if first and second and len(first + second) > 2 and first[0].kind == second[0].kind == "label":
        yield _Hunk(old[:1], new[:1], "numbering")
        yield from _unaligned(before, after, old[1:], new[1:])
        return
    if before.folded(old) == after.folded(new):
        yield _Hunk(old, new, "numbering" if any(atom.kind == "label" for atom in first + second) else "wording")
        return
    said = ["".join(atom.meaning for atom in atoms if atom.kind == "word") for atoms in (first, second)]
    values = [[atom for atom in atoms if atom.kind in ("quantity", "reference")] for atoms in (first, second)]
    labels = [sum(atom.kind == "label" for atom in atoms) for atoms in (first, second)]
    # A label that lost its line break reads as a number, opposite the label that it answers to.
    runs_in = all(
        len(own) <= other and all(map(_is_bare, own)) for own, other in zip(values, labels[::-1], strict=True)
    )
    words = [" ".join(text.words(positions)) for text, positions in ((before, old), (after, new))]
    if (said[0] != said[1] and not are_interchangeable(*words)) or not runs_in:
        yield _Hunk(old, new, "substantive")
    else:
        yield _Hunk(old, new, "numbering" if any(labels) else "wording")


def _label_that_is_a_value(before: _Text, after: _Text) -> int | None:
    """The position of a label that changed though no list did, as in "option (b)" or "2.5 GHz or better"."""
    old, new = ([at for at, atom in enumerate(text.atoms) if atom.kind == "label"] for text in (before, after))
    if len(old) != len(new):
        return None
    changed = [(a, b) for a, b in zip(old, new, strict=True) if before.printed[a] != after.printed[b]]
    if len(changed) != 1:
        return None
    [(a, b)] = changed
    marks = [text.folded(range(at, at + 1)).strip("().、") for text, at in ((before, a), (after, b))]
    opened = [
        (text.reading, clause)
        for text, at in ((before, a), (after, b))
        for clause in text.clauses
        if clause.label == text.atoms[at][:2]
    ]
    if opened:
        is_value = len(opened) == 2 and all(reading.is_out_of_sequence(clause) for reading, clause in opened)
    else:
        is_value = not before.printed[a][0].isdecimal()
    return a if is_value and marks[0] != marks[1] else None


def _is_bare(atom: Atom) -> bool:
    return " " not in atom.meaning


def _reworded(versions: Versions, before: _Text, after: _Text, a: int, b: int) -> Nature:
    """The nature of two atoms that were aligned as meaning the same, and are printed differently."""
    first, second = before.atoms[a], after.atoms[b]
    if first.address != second.address:
        return "numbering" if versions.same_target(first.address, second.address) else "substantive"
    words = {before.printed[a], after.printed[b]}
    if first.kind == "quantity" and _only_digits_differ(*words):
        return "substantive"
    if PATTERNS["cased_units"].fullmatch(first.meaning):
        return "substantive"
    if sum(bool(PATTERNS["latitude"].search(word.lower())) for word in words) == 1 and _is_negated(before, a):
        return "substantive"
    for word in words & versions.defined:
        # "Services" is the defined term and "services" is not, unless the word opens a sentence.
        if words == {word, word.lower()} and all(
            at and text.printed[at - 1].isalpha() for text, at in ((before, a), (after, b))
        ):
            return "substantive"
    return "wording"


def _is_negated(text: _Text, at: int) -> bool:
    lead = re.split("[.;]", " ".join(text.printed[max(0, at - 12) : at]))[-1]
    return PATTERNS["negations"].search(" ".join([lead, *text.printed[at + 1 : at + 2]]).lower()) is not None


def _only_digits_differ(old: str, new: str) -> bool:
    """A safety net for digits that the value of a quantity leaves out, such as the seconds of a deadline."""
    values = [[float(number.replace(",", "")) for number in _NUMBER.findall(text)] for text in (old, new)]
    return values[0] != values[1] and _NUMBER.sub("0", old) == _NUMBER.sub("0", new)


def _beyond_format(hunks: list[_Hunk], before: _Text, after: _Text) -> Iterator[_Hunk]:
    """Printing a file turns styles into text: capitals, the rules of blanks, running heads and footnote marks."""
    footnotes = before.reading.footnote_numbers | after.reading.footnote_numbers
    for hunk in hunks:
        sides = ((before, hunk.old), (after, hunk.new))
        old, new = ("".join(text.printed[own.start : own.stop]).replace("_", "") for text, own in sides)
        if old == new or (hunk.nature == "wording" and (old == new.upper() or new == old.upper())):
            continue
        if not (old and new):
            (text, own), (other, _) = sides[bool(new)], sides[not new]
            if other.reading.is_running_text(text.folded(own)):
                continue
            if old + new in footnotes and text.around(own)[0] == text.atoms[own.start].start:
                hunk.nature = "numbering"
        yield hunk


def _joined(hunks: list[_Hunk], before: _Text) -> list[_Hunk]:
    """A rewritten phrase is one edit, though a word or two in it match by chance."""
    joined: list[_Hunk] = []
    for hunk in hunks:
        if last := joined[-1] if joined and joined[-1].nature == hunk.nature else None:
            between = before.part(range(last.old.stop, hunk.old.start))
            sizes = [max(len(each.old), len(each.new)) for each in (last, hunk)]
            by_chance = hunk.nature == "substantive" and len(between) <= 2 and len(between) < min(sizes)
            if not between or by_chance:
                last.old, last.new = range(last.old.start, hunk.old.stop), range(last.new.start, hunk.new.stop)
                continue
        joined.append(hunk)
    return joined


def _trimmed(versions: Versions, old: Span, new: Span) -> tuple[Span, Span]:
    """Drop the white space that both sides have at an end. What one alone has is part of the edit."""
    (a, a_end), (b, b_end) = old, new
    first, second = versions.old.text[a:a_end], versions.new.text[b:b_end]
    if first[:1].isspace() and second[:1].isspace():
        first, second = first.lstrip(), second.lstrip()
        a, b = a_end - len(first), b_end - len(second)
    if first[-1:].isspace() and second[-1:].isspace():
        a_end, b_end = a + len(first.rstrip()), b + len(second.rstrip())
    return (a, a_end), (b, b_end)
