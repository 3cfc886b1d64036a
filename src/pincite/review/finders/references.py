"""References to clauses and chapters that are not there."""

import re
from collections import defaultdict
from collections.abc import Iterator

from pincite.language.labels import label_number
from pincite.model.answer import Finding
from pincite.model.document import Note
from pincite.review.body import MOST_CITED, WORDS, Body, Mention, cite_words, listed, printed
from pincite.review.directory import Part, division, readings
from pincite.review.finders.titles import misnumbered
from pincite.review.grouping import role_of

_LIMB = re.compile(r"(?<![a-z\d])(\d{1,2}|[a-z]|[ivx]{2,5}|[一二三四五六七八九十]{1,3}) ?[).、]")
# A number far beyond the last clause, such as Section 409, is a statute's.
_FARTHEST_BEYOND = 10
# More misses than this are one fault: the numbering was lost, or the references are to another document.
_MOST_SLIPS = 5


def to_nothing(body: Body) -> Iterator[Finding | Note]:
    limbs: dict[Part, set[str]] = {}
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
        is_main = len(roles) == 1 or roles[mention.document] in ("agreement", "tender")
        if not _is_missing(body, mention) and not (is_main and _lacks_limb(body, mention, limbs)):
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


def _lacks_limb(body: Body, mention: Mention, limbs: dict[Part, set[str]]) -> bool:
    """The (d) of 8.2(d), where 8.2 has limbs and none is (d)."""
    label = mention.label
    parts = body.directory.bearers(mention.document, label) if label.items else []
    if len(parts) != 1 or "." not in label.number:
        return False  # a plain number, or one that repeats, may be any list's
    (part,) = parts
    if part not in limbs:
        marks = _LIMB.findall(body.folded(part.document), part.section.start, _end_of(part))
        limbs[part] = {*marks, *map(label_number, marks)}
    return bool(limbs[part] & {"a", "1"}) and not limbs[part].issuperset(label.items)


def _end_of(part: Part) -> int:
    """Where the next clause of its rank begins, though the outline may have closed it earlier."""
    tree, own = part.document.tree, part.section
    for position in range(tree.at(own.subtree_end - 1) + 1, len(tree.sections)):
        section = tree.sections[position]
        if section.number and division(section) != "item" and not section.number.startswith(f"{own.number}."):
            return section.start
    return len(tree.text)
