"""References to clauses and chapters that are not there."""

from collections import defaultdict
from collections.abc import Iterator

from pincite.model.answer import Finding
from pincite.model.document import Note
from pincite.review.body import MOST_CITED, WORDS, Body, Mention, cite_words, listed, printed
from pincite.review.directory import division, readings
from pincite.review.finders.titles import misnumbered
from pincite.review.grouping import role_of

# A number far beyond the last clause, such as Section 409, is a statute's.
_FARTHEST_BEYOND = 10
# More misses than this are one fault: the numbering was lost, or the references are to another document.
_MOST_SLIPS = 5


def to_nothing(body: Body) -> Iterator[Finding | Note]:
    roles = {document: role_of(document) for document in body.each()}
    if set(roles.values()) <= {"amendment", "attachment"}:
        return  # they refer to an agreement that is not here
    missing: dict[tuple[str, ...], list[Mention]] = defaultdict(list)
    found: set[tuple[str, ...]] = set()
    for mention in body.mentions:
        body.pulse()
        label = mention.label
        if label.kind == "attachment" or mention.opens_line or roles[mention.document] == "amendment":
            continue
        address = (division(label), label.number, *label.items)
        if not _is_missing(body, mention):
            found.add(address)
        elif not misnumbered(body, mention):
            missing[address].append(mention)
    names = [printed(first.document, first.span) for first, *_ in missing.values()]
    if len(missing) > max(_MOST_SLIPS, len(found) // 4):
        yield body.note("references_not_checked", count=len(names), places=listed(names, 10))
        return
    for name, mentions in zip(names, missing.values(), strict=True):
        citations = (cite_words(each.document, each.span) for each in mentions[:MOST_CITED])
        yield body.finding("dangling_reference", "dangling", citations, place=name)


def broken_fields(body: Body) -> Iterator[Finding]:
    """What Word prints for a cross-reference whose target was deleted."""
    for document in body.each():
        if spans := [found.span() for found in WORDS["broken_field"].finditer(body.folded(document))]:
            citations = (cite_words(document, span) for span in spans[:MOST_CITED])
            yield body.finding("dangling_reference", "broken_field", citations, words=printed(document, spans[0]))


def _is_missing(body: Body, mention: Mention) -> bool:
    label, directory = mention.label, body.directory
    kind, head = division(label), label.number.partition(".")[0]
    if label.number == "0":  # a numbered field whose target lost its number
        return True
    if kind == "item" or not label.number.replace(".", "").isdecimal() or kind not in directory.divisions:
        return False
    if kind != "clause":
        return (kind, label.number) not in directory.numbered
    is_ours = WORDS["clause_word"].match(label.style) and int(head) <= directory.highest + _FARTHEST_BEYOND
    return bool(is_ours) and readings(label).isdisjoint(directory.numbers)
