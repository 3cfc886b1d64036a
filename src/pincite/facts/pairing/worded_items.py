"""Items whose value is words, such as an address or a grade, which no arithmetic compares."""

import re
from collections.abc import Iterator, Sequence

from pincite.facts.extraction import Fact, facts_of
from pincite.language import lexicon
from pincite.language.terms import word_terms
from pincite.shards.document import OpenDocument
from pincite.shards.sentence import Sentence

Read = Sequence[tuple[OpenDocument, Sentence]]
_LIMB = re.compile(r"[^,;。]+")


def unconfirmed(first: Read, second: Read, subject: frozenset[str] = frozenset()) -> list[Fact]:
    """Those of either place that the other names with other words. With a `subject`, only the items that it names."""
    return [*_unconfirmed_by(first, second, subject), *_unconfirmed_by(second, first, subject)]


def _unconfirmed_by(statements: Read, other: Read, subject: frozenset[str]) -> Iterator[Fact]:
    for document, said in statements:
        for stated in _items(document, said):
            name, words = {term for term in word_terms(stated[1]) if not term[0].isdigit()}, word_terms(stated[2])
            if not name or (subject and 2 * len(name & subject) <= len(name)):
                continue
            naming = [sentence for _, sentence in other if name <= sentence.terms]
            if naming and not any(words <= sentence.terms for sentence in naming):
                yield Fact(document, said, *stated.span(2), "words", stated[2])


def _items(document: OpenDocument, said: Sentence) -> list[re.Match[str]]:
    """The whole sentence, or where it holds values, each of its limbs that holds none."""
    if said.row >= 0 and document.tree.sections[said.section].rows[said.row].header:
        return []
    facts, spans = facts_of(document, [said]), [(0, len(said.folded))]
    if facts:
        limbs = (limb.span() for limb in _LIMB.finditer(said.folded) if "\t" not in limb[0])
        spans = [(start, end) for start, end in limbs if not any(start < f.end and f.start < end for f in facts)]
    return [stated for span in spans if (stated := lexicon.pattern("item_in_words").fullmatch(said.folded, *span))]
