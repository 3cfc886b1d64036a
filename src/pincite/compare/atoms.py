"""The smallest things that an edit changes: a word, a Chinese character, a quantity, a reference or a label."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from pincite.compare.clauses import IN_A_LIST, Address, Clause, Reading, squeezed
from pincite.compare.vocabulary import MEANINGS, PATTERNS
from pincite.language.folding import HAN, INVISIBLE, expand, fold
from pincite.language.labels import find_labels, label_number, leading_label
from pincite.language.numerals import EN_NUMBER_WORDS, parse_number
from pincite.language.quantities import Quantity, find_quantities

AtomKind = Literal["word", "label", "reference", "quantity"]


class Atom(NamedTuple):
    start: int
    end: int
    meaning: str  # alike for two ways to say one thing, and empty for what says nothing
    kind: AtomKind = "word"
    address: Address = ()


_LETTER = rf"[^\W\d_{HAN}]"
_PHRASES = "|".join(
    re.escape(phrase).replace(r"\ ", " +") + r"\b" * phrase.isascii()
    for phrase in sorted(MEANINGS, key=len, reverse=True)
    if " " in phrase or (len(phrase) > 1 and not phrase.isascii())
)
_NUMBER_WORD = rf"(?:{'|'.join(sorted(EN_NUMBER_WORDS, key=len, reverse=True))})\b"
_PIECE = re.compile(
    r"(?=\S)(?:"
    rf"(?P<words>{_NUMBER_WORD}(?:[ -]{_NUMBER_WORD}){{0,12}})(?: ?\((?P<again>\d[\d,]*)\))?"
    r"|(?P<digits>\(\d[\d,.]*\)|(?:(?<![\w)])-|(?<![\w.)])\.)?\d+(?:[.,:]\d+)*)"
    r"|(?P<box>\( *\)|\[ *\])"
    rf"|{_PHRASES}|{_LETTER}(?:{_LETTER}|{INVISIBLE}|'(?={_LETTER}))*|(?<=s)'(?= [a-z])|_+|[^\s{INVISIBLE}])"
)
_EMAIL = re.compile(r"[a-z\d][a-z\d._+-]{0,63}@[a-z\d-]+(?:\.[a-z\d-]+)+")
_MINUS = re.compile(r"(?<![a-z])-[\d$€£¥]")
_THOUSANDS = re.compile(r",(?=\d{3}(?!\d))")
_ITEM = r"\((?:\d\d?|[a-z]|[ivx]{2,5}|[一二三四五六七八九十]{1,3})\)"
_TARGET = rf"(?P<target>(?P<number>\d{{1,3}}(?:\.\d{{1,3}})*(?!\d))(?:{_ITEM})*|(?:{_ITEM})+)"
_POINTED = re.compile(rf"(?:(?<![a-z])(?:{PATTERNS['pointers'].pattern}) |第 ?)(?=\(){_TARGET}")
_LISTED = re.compile(rf"(?: ?\([a-z ,&-]{{6,60}}\))?(?:{PATTERNS['joiners'].pattern}) ?{_TARGET}")
_BARE = re.compile(
    rf"(?<![\w.,])(?=\d\d?\.\d){_TARGET}(?![\d,]\d)|(?<=[{HAN}])\d\d?(?:\.\d+)+"
    rf"|(?:{_ITEM})+(?= (?:above|below))"
)
_INLINE_LABEL = re.compile(
    r"(?<![a-z\d)])\((?:[a-z]|[ivx]{2,5}|[一二三四五六七八九十]{1,3})\)|[①-⑳]"
    r"|(?:(?<=[:;,.。])|(?<=[:;,.。] )|(?<= and )|(?<= or )|(?<=^ )|^)\(\d\d?\)(?= ?[^\W\d])"
)
_INLINE_NUMBER = re.compile(r"""(?:(?<=[a-z)"]{2}[.;:] )|(?<=[。;]))\d\d?(?:(?:\.\d\d?)+\.?|\.)(?= ?["(]?[^\W\d])""")


def atoms_of(reading: Reading, clause: Clause) -> list[Atom]:
    """In order, covering all that is visible in the clause."""
    folded, printed = reading.folded, reading.text
    atoms = _between(folded, printed, clause.start, clause.label[0])
    if clause.label[0] < clause.label[1]:
        atoms.append(Atom(*clause.label, "", "label"))
    for start, end in clause.cells or [(clause.start, clause.end)]:
        if clause.cells and PATTERNS["ticks"].fullmatch(folded, start, end):
            atoms.append(Atom(start, end, "☑"))
        else:
            atoms += _between(folded, printed, max(start, clause.label[1]), end)
    return atoms


def meanings_of(quote: str) -> tuple[str, ...]:
    """What a quoted sentence or row says, whatever its number, its references and its spelling."""
    label = leading_label(quote)
    serial = re.match(r"[\d.]{1,8}\t", quote)
    start = serial.end() if serial else label.end if label else 0
    atoms = _between(re.sub(r"\s", " ", fold(quote)), quote, start, len(quote))
    return tuple(atom.meaning for atom in atoms if atom.meaning)


def _between(folded: str, printed: str, start: int, end: int) -> list[Atom]:
    if start >= end:
        return []
    text = folded[start:end]
    atoms: list[Atom] = []
    position = 0
    for special in [*_specials(text, printed[start:end]), Atom(len(text), len(text), "")]:
        atoms += [_plain(found, start) for found in _PIECE.finditer(text, position, special.start)]
        if special.start < special.end:
            atoms.append(special._replace(start=start + special.start, end=start + special.end))
        position = special.end
    return atoms


def _plain(found: re.Match[str], offset: int) -> Atom:
    start, end = offset + found.start(), offset + found.end()
    if not found.lastgroup:
        is_minus = found[0] == "-" and _MINUS.match(found.string, found.start())
        return Atom(start, end, "-" if is_minus else _word_meaning(found[0]))
    if found["box"]:
        return Atom(start, end, "☐")
    if found["digits"]:
        return Atom(start, end, _THOUSANDS.sub("", found[0]), "quantity")
    if found["words"] and (value := parse_number(found["words"])) is not None:
        values = dict.fromkeys([f"{value.normalize():f}", (found["again"] or "").replace(",", "")])
        return Atom(start, end, " ".join(filter(None, values)), "quantity")
    return Atom(start, end, _word_meaning(found[0]))


@lru_cache(maxsize=1 << 14)
def _word_meaning(folded: str) -> str:
    word = " ".join(expand(folded).split())
    return "" if word[:1] == "_" else MEANINGS.get(word, word)


def _specials(text: str, printed: str) -> list[Atom]:
    """Quantities, references and inline labels. Where two overlap, the one found first holds."""
    quantities = [Atom(q.start, q.end, _meaning(q, text), "quantity") for q in find_quantities(text)]
    named = list(_named_references(text))
    numbers = (found for found in _INLINE_NUMBER.finditer(text) if not printed[found.end() :][:2].strip().islower())
    candidates = [
        *(Atom(*found.span(), found[0]) for found in (_EMAIL.finditer(text) if "@" in text else ())),
        *named,
        *quantities,
        *(atom for first in named for atom in _listed_references(text, first)),
        *(Atom(*found.span(), "", "label") for found in numbers),
        *(_reference(found.start(), found[0]) for found in _BARE.finditer(text)),
        *(Atom(*found.span(), "", "label") for found in _INLINE_LABEL.finditer(text)),
    ]
    taken, kept = bytearray(len(text)), []
    for atom in candidates:
        if not any(taken[atom.start : atom.end]):
            taken[atom.start : atom.end] = b"\1" * (atom.end - atom.start)
            kept.append(atom)
    return sorted(kept)


def _meaning(quantity: Quantity, text: str) -> str:
    qualifiers = PATTERNS["qualifiers"].findall(text, quantity.start, quantity.end)
    restated = "" if quantity.restated is None else f"{quantity.restated.normalize():f}"
    # In accounts, an amount in brackets is negative.
    bracketed = text[quantity.start - 1 : quantity.start] + text[quantity.end : quantity.end + 1] == "()"
    sign = "-" * (bracketed and quantity.kind in ("money", "percent"))
    return f"{quantity.kind} {sign}{quantity.shown()} {quantity.unit} {restated} {qualifiers}"


def _named_references(text: str) -> Iterator[Atom]:
    for label in find_labels(text):
        number = f"{label.family} {label.number}" if label.family else label.number
        # The kind is part of the meaning in Chinese only, where 第三章 and 第三条 are two places.
        kind = squeezed(text[label.start : label.end])[-1:] if label.style.startswith("第") else ""
        address = (IN_A_LIST,) * (label.kind == "item") + (number, *label.items)
        yield Atom(label.start, label.end, f"§{kind}", "reference", address)
    for found in _POINTED.finditer(text):
        yield _reference(found.start("target"), found["target"])


def _listed_references(text: str, first: Atom) -> Iterator[Atom]:
    """The 3.2 and (c) of "Sections 3.1, 3.2 and (c)"."""
    end, family = first.end, first.address[0].rpartition(" ")[0]
    while found := _LISTED.match(text, end):
        # In "under Section 3, (b) any tax", the (b) opens the next limb.
        if not found["number"] and text[end - 1] != ")":
            return
        atom, end = _reference(found.start("target"), found["target"]), found.end()
        named = family and found["number"]
        yield atom._replace(address=(f"{family} {atom.address[0]}", *atom.address[1:])) if named else atom


def _reference(start: int, target: str) -> Atom:
    address = tuple(label_number(part) for part in re.findall(r"[^()]+", target))
    return Atom(start, start + len(target), "§", "reference", (IN_A_LIST,) * target.startswith("(") + address)
