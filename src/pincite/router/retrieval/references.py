"""All that a sentence refers to, whether or not the answer is there: clauses, parts and defined terms."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from pincite.language import lexicon
from pincite.router.query.addresses import keyed_rows
from pincite.router.query.places import find_places
from pincite.router.retrieval.sides import without
from pincite.router.route import Evidence, NamedPlace, Target
from pincite.shards.document import OpenDocument

_CLAUSE_NUMBER = re.compile(r"\d+(?:\.\d+)+")


@dataclass(frozen=True)
class Reference:
    kind: Literal["clause", "part", "row", "term"]  # a row is one that a data sheet keys by the sentence's own number
    span: tuple[int, int]  # in the sentence
    targets: Sequence[Target]


def references_in(found: Evidence, documents: Sequence[OpenDocument]) -> Iterator[Reference]:
    document, sentence = found.document, found.sentence
    section = document.tree.sections[sentence.section]
    unit = section.rows[sentence.row] if sentence.row >= 0 else section
    own = [Target(document, unit.start, unit.end, -1)]
    for place in places_in(found, documents):
        if not place.numbered:
            # A data sheet is often headed otherwise than it is called, or shares its heading with the clauses.
            targets = without(place.targets or [Target(document, 0, len(document.parse.text), -1)], own)
            yield from [Reference("part", place.span, targets)] * bool(targets)
        elif place.targets and not any(target.holds(document, sentence.start) for target in place.targets):
            yield Reference("clause", place.span, place.targets)
        if rows := without(rows_keyed_to(found, place), own):
            yield Reference("row", place.span, rows)
    words = document.parse.text[sentence.start : sentence.end]
    defined = document.tree.names_in_passing | document.tree.definitions
    used = {term: span for term, span in defined.items() if term in words}
    for term, (start, end) in used.items():
        is_own = sentence.start <= start < sentence.end or any(term in longer for longer in used.keys() - {term})
        if not is_own and (defining := next(document.sentences(start, end), None)):
            at = words.index(term)
            yield Reference("term", (at, at + len(term)), [Target(document, defining.start, defining.end, -1)])


def places_in(found: Evidence, documents: Sequence[OpenDocument]) -> list[NamedPlace]:
    """Without those of a statute, or of another agreement."""
    sentence, text = found.sentence, found.sentence.folded
    origin = Target(found.document, sentence.start, sentence.end, sentence.section)
    return [
        place
        for place in find_places(text, documents, titles=True, origin=origin)
        if not lexicon.pattern("other_law").search(text, 0, place.span[0])
        if not lexicon.pattern("other_law_after").search(text[place.span[1] :])
    ]


def rows_keyed_to(found: Evidence, place: NamedPlace) -> list[Target]:
    """Data sheets key their rows by the number of the clause that points to them."""
    tree, sentence = found.document.tree, found.sentence
    numbers = [tree.sections[above].number or "" for above in tree.lineage(sentence.section)]
    numbers += _CLAUSE_NUMBER.findall(tree.row_key(sentence.section, sentence.row)) if sentence.row >= 0 else []
    dotted = (number for number in numbers if "." in number)
    return [row for number in dotted for target in place.targets for row in keyed_rows(number, target, 2)]
