"""Pair two places as wholes: every item of a schedule is looked for in the clause."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pincite.facts.extraction import Fact, facts_of
from pincite.facts.pairing.subjects import is_relevant, is_wanted
from pincite.facts.pairing.values import Pair, align, align_on_subject
from pincite.facts.pairing.worded_items import Read, unconfirmed
from pincite.language.folding import fold
from pincite.router.retrieval.sentences import has_names
from pincite.router.route import Search, Side
from pincite.shards.document import OpenDocument
from pincite.shards.sentence import Sentence

_READ_WHOLE = 60_000  # characters; a larger place is read only where it names an item of the other
_HANDFUL, _FEW_FACTS, _MOST_FACTS = 4, 30, 300
_MOST_MENTIONS = 200


class Paired(NamedTuple):
    pairs: list[Pair]
    unmatched: list[Fact]
    by_structure: bool = False  # the places alone say what is compared with what, so that nothing is left to read


def pair_whole_places(first: Side, second: Side, search: Search) -> Paired | None:
    """None where the places must be read by subject instead."""
    if not first.targets or not second.targets or min(first.size, second.size) > _READ_WHOLE:
        return None
    read = [_sentences(side, other) for side, other in ((first, second), (second, first))]
    facts = [[fact for document, sentence in side for fact in facts_of(document, [sentence])] for side in read]
    tables = [rows for side in facts if (rows := [fact for fact in side if fact.in_table])]
    listed = min(tables or facts, key=len)
    if len(listed) > _MOST_FACTS or (search.own and (len(listed) > _FEW_FACTS or not tables)):
        return None
    pairs, whole = align(facts[0], facts[1]), True
    if not pairs and not tables and max(map(len, facts)) <= _HANDFUL:
        pairs, listed = align_on_subject(facts[0], facts[1], ()), [*facts[0], *facts[1]]
    by_structure = not search.own or _is_one_schedule(listed, pairs)
    if search.own:
        pairs = [pair for pair in pairs if pair.first.in_table or pair.second.in_table]
        if asked := _asked_for(listed, search):
            pairs, listed, whole = [pair for pair in pairs if {pair.first, pair.second} & {*asked}], asked, False
        else:
            pairs, listed = _about_subject(pairs, listed, [first, second], search)
    if not pairs:
        return None
    paired = {fact for pair in pairs for fact in (pair.first, pair.second)}
    expected = [*listed, *(_siblings(facts, paired) + _second_thoughts(facts, paired) if whole else ())]
    unmatched = [fact for fact in dict.fromkeys(expected) if fact not in paired and not fact.is_total]
    in_words = unconfirmed(read[0], read[1]) if whole else []
    return Paired(pairs, unmatched + in_words, by_structure)


def _is_one_schedule(rows: Sequence[Fact], pairs: Sequence[Pair]) -> bool:
    """Rows of one kind, such as instalments, which the other place names too, and all in one clause."""
    own = {*rows}
    partners = [b if a in own else a for a, b in ((pair.first, pair.second) for pair in pairs) if {a, b} & own]
    named = {fact.sentence for pair in pairs for fact in (pair.first, pair.second)}
    clauses = {(fact.document, *fact.document.tree.headings_over(fact.sentence.section)[:1]) for fact in partners}
    listed = [fact for fact in rows if not fact.is_total]
    return (
        len(clauses) == 1
        and all(fact.sentence in named for fact in listed)
        and any(_in_schedule(fact, rows) for fact in listed)
    )


def _sentences(side: Side, other: Side) -> Read:
    if side.size <= _READ_WHOLE:
        return [(t.document, sentence) for t in side.targets for sentence in t.document.sentences(t.start, t.end)]
    listed = [fact for t in other.targets for fact in facts_of(t.document, t.document.sentences(t.start, t.end))]
    names = sorted({re.escape(fact.name) for fact in listed if fact.name})[:_MOST_FACTS]
    found: dict[tuple[OpenDocument, int], Sentence] = {}
    for target in side.targets if names else ():
        words = fold(target.document.parse.text[target.start : target.end])
        for _, mention in zip(range(_MOST_MENTIONS), re.finditer("|".join(names), words), strict=False):
            for sentence in target.document.sentences(target.start + mention.start(), target.start + mention.end()):
                found[target.document, sentence.number] = sentence
    return [(document, sentence) for (document, _), sentence in found.items()]


def _asked_for(listed: Sequence[Fact], search: Search) -> list[Fact]:
    """The rows that the question names, if it names some of the table's own."""
    named = [fact for fact in listed if fact.name and is_wanted(fact, search)]
    exact = [fact for fact in named if fact.name in search.text or (search.names and has_names(search, fact.name))]
    subject = search.text.strip(", ")
    return exact or [fact for fact in named if len(subject) > 1 and subject in fact.name]


def _about_subject(
    pairs: list[Pair], listed: list[Fact], sides: Sequence[Side], search: Search
) -> tuple[list[Pair], list[Fact]]:
    relevant = {e.sentence for side in sides for hit in side.hits for e in hit.evidence if is_relevant(e, search)}
    about = [pair for pair in pairs if {pair.first.sentence, pair.second.sentence} & relevant]
    if about:
        columns = {_column(fact) for pair in about for fact in (pair.first, pair.second) if _in_schedule(fact, listed)}
        tables = {column[:2] for column in columns if column}
        pairs = [p for p in pairs if p in about or any((_column(f) or ())[:2] in tables for f in (p.first, p.second))]
        listed = [fact for fact in listed if _column(fact) in columns or fact.sentence in relevant]
    return [pair for pair in pairs if is_wanted(pair.first, search)], [f for f in listed if is_wanted(f, search)]


def _siblings(sides: Sequence[list[Fact]], paired: set[Fact]) -> list[Fact]:
    """Unpaired facts that are worded like a paired one of their place: an item that the other place leaves out."""
    return [
        fact
        for side in sides
        for known in side
        if known in paired and not known.in_table
        for fact in side
        if fact.kind == known.kind and 2 * len(fact.terms & known.terms) >= max(len(fact.terms), len(known.terms), 2)
    ]


def _second_thoughts(sides: Sequence[list[Fact]], paired: set[Fact]) -> list[Fact]:
    """Another value for a paired item: a cap in its own sentence, or a note under its table."""
    return [
        fact
        for side in sides
        for known in side
        if known in paired
        for fact in side
        if fact.kind == known.kind and not fact.in_table and fact.agreement(known) != "same"
        if ((known.name and known.name in fact.clause) if known.in_table else fact.sentence is known.sentence)
    ]


def _column(fact: Fact) -> tuple[int, int, str, str] | None:
    return (id(fact.document), fact.sentence.section, fact.column, fact.kind) if fact.in_table else None


def _in_schedule(fact: Fact, listed: Sequence[Fact]) -> bool:
    """A schedule's column holds one kind of value, of items that belong together. A data sheet's holds all kinds."""
    if not fact.in_table:
        return False
    rows = [row for row in fact.document.tree.sections[fact.sentence.section].rows if not row.header]
    return sum(_column(other) == _column(fact) for other in listed) >= 0.6 * len(rows)
