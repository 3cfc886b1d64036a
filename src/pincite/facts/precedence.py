"""Does the document say which of two differing statements prevails?"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from pincite.facts.extraction import Fact
from pincite.language import lexicon
from pincite.router.query.places import find_places
from pincite.router.route import Evidence, Target
from pincite.shards.document import OpenDocument

_LIST_BREAK = re.compile(r"[;、]|\(\w{1,3}\)")
_LIST_LENGTH = 300


@dataclass(frozen=True)
class Override:
    winner: Fact
    rule: Evidence


def find_override(first: Fact, second: Fact) -> Override | None:
    documents = list(dict.fromkeys((first.document, second.document)))
    for winner, loser in ((first, second), (second, first)):
        gives_way = lexicon.pattern("yields").search(loser.sentence.folded)
        if gives_way and _names(gives_way[0], winner, loser, documents):
            return Override(winner, Evidence(loser.document, loser.sentence))
    for rule in (rule for document in documents for rule in _rules(document)):
        text = rule.sentence.folded
        if order := lexicon.pattern("order_of_precedence").search(text):
            # The list may run on in the sentences that follow.
            after = rule.document.sentences(rule.sentence.end, rule.sentence.end + _LIST_LENGTH)
            for entry in _LIST_BREAK.split(";".join([text[order.end() :], *(sentence.folded for sentence in after)])):
                for winner, loser in ((first, second), (second, first)):
                    if _names(entry, winner, loser, documents):
                        return Override(winner, rule)
        for said in lexicon.pattern("precedence").finditer(text):
            for winner, loser in ((first, second), (second, first)):
                wins = _names(said[said.lastindex or 0], winner, loser, documents, rule)
                if wins and (_names(text, loser, winner, documents, rule) or _chapter(rule) == _chapter(loser)):
                    return Override(winner, rule)
    return None


def _rules(document: OpenDocument) -> Iterator[Evidence]:
    for cue in lexicon.pattern("precedence_cue").finditer(document.parse.text):
        yield from (Evidence(document, s) for s in document.sentences(*cue.span()) if not s.unticked)


def _names(words: str, fact: Fact, other: Fact, documents: list[OpenDocument], rule: Evidence | None = None) -> bool:
    """Do the words name a place that holds `fact` and not `other`?"""
    targets = [target for place in find_places(words, documents, titles=True) for target in place.targets]
    if rule and lexicon.pattern("this_place").search(words):
        tree = rule.document.tree
        own = [tree.sections[above] for above in tree.headings_over(rule.sentence.section)]
        targets += [Target(rule.document, section.start, section.subtree_end, 0) for section in own]
    if lexicon.pattern("main_text").search(words) and _in_attachment(other) and not _in_attachment(fact):
        return True
    if lexicon.pattern("any_attachment").search(words) and _in_attachment(fact) and not _in_attachment(other):
        return True
    return any(t.holds(fact.document, fact.span[0]) and not t.holds(other.document, other.span[0]) for t in targets)


def _in_attachment(fact: Fact) -> bool:
    tree = fact.document.tree
    return any(tree.sections[above].section_type == "attachment" for above in tree.lineage(fact.sentence.section))


def _chapter(found: Fact | Evidence) -> tuple[int, int]:
    return id(found.document), [*found.document.tree.lineage(found.sentence.section)][-1]
