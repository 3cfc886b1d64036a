"""A clause that was copied into another chapter, attachment or file, and has another value there."""

import re
from collections import defaultdict
from collections.abc import Iterator

from rapidfuzz import fuzz

from pincite.facts.extraction import Fact
from pincite.facts.precedence import find_override
from pincite.facts.qualifiers import RESCALING, differing_qualifiers
from pincite.language import lexicon
from pincite.language.phrases import tokens_of
from pincite.language.quantities import Quantity
from pincite.model.answer import Finding
from pincite.review.body import WORDS, Body, cite_facts, printed
from pincite.review.grouping import without_amendments
from pincite.shards.document import OpenDocument

_LEAST_CLAUSE = 6  # words or characters
_LEAST_SENTENCE = 20
_ALIKE = 85  # of 100


def copied_clauses(body: Body) -> Iterator[Finding]:
    held = set(without_amendments(body))
    copies: dict[tuple[str, ...], dict[tuple[OpenDocument, int], list[Fact]]] = defaultdict(lambda: defaultdict(list))
    for fact in body.facts:
        body.pulse()
        if isinstance(fact.value, Quantity) and fact.kind != "phone" and fact.document in held:
            start, end = fact.clause_span
            words = _words(f"{fact.wordless[start : fact.start]} 0 {fact.wordless[fact.end : end]}")
            if len(words) > _LEAST_CLAUSE and not fact.in_table:
                copies[fact.kind, *words][_home(fact)].append(fact)
    reported = set()
    for homes in copies.values():
        body.pulse()
        # Words that take two values in one place are a formula for many things.
        if any(facts[0].agreement(other) != "same" for facts in homes.values() for other in facts[1:]):
            continue
        first, *others = (facts[0] for facts in homes.values())
        second = next((other for other in others if first.agreement(other) == "different"), None)
        if second and first.sentence not in reported and _are_copies(first, second):
            reported.add(first.sentence)
            values = " / ".join(printed(fact.document, fact.span) for fact in (first, second))
            yield body.finding("conflict", "copied_clause", cite_facts([first, second], sides=True), values=values)


def _are_copies(first: Fact, second: Fact) -> bool:
    ours, theirs = _words(first.wordless), _words(second.wordless)
    if min(len(ours), len(theirs)) < _LEAST_SENTENCE / (1 + ours[0].isascii()) or fuzz.ratio(ours, theirs) < _ALIKE:
        return False
    if any(WORDS["own_subject"].search(text) for fact in (first, second) for text in _surroundings(fact)):
        return False
    return not (differing_qualifiers(first, second) & RESCALING or find_override(first, second))


def _surroundings(fact: Fact) -> list[str]:
    tree = fact.document.tree
    return [fact.sentence.folded, *(tree.titles[above] for above in tree.headings_over(fact.sentence.section))]


def _home(fact: Fact) -> tuple[OpenDocument, int]:
    """The outermost chapter or attachment."""
    tree = fact.document.tree
    above = tree.lineage(fact.sentence.section)
    homes = [each for each in above if tree.sections[each].label_kind in ("volume", "part", "chapter", "attachment")]
    return fact.document, homes[-1] if homes else -1


def _words(folded: str) -> tuple[str, ...]:
    """The requirements say 采购人 where the contract says 甲方."""
    for party, names in lexicon.patterns("parties").items():
        folded = re.sub(names, f" {party} ", folded)
    return tokens_of(folded)
