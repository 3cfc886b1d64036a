"""Attachments that are referred to and are not among the files."""

from collections import defaultdict
from collections.abc import Iterator

from pincite.model.answer import Finding
from pincite.model.document import Note
from pincite.review.body import MOST_CITED, WORDS, Body, Mention, cite_words, listed, printed
from pincite.review.directory import readings
from pincite.review.finders.titles import misnumbered, titles_given

_MOST_SLIPS = 2


def missing(body: Body) -> Iterator[Finding | Note]:
    """One that no list names, while its fellows are there, is a slip. The others were simply not supplied."""
    directory = body.directory
    supplied = {number for _, number in directory.supplied}  # 附表1 and 附件1 are one
    absent: dict[str, dict[str, list[Mention]]] = defaultdict(lambda: defaultdict(list))
    for mention in body.mentions:
        label = mention.label
        if label.family and readings(label).isdisjoint(supplied) and _is_ours(mention):
            body.pulse()
            absent[label.family][label.number].append(mention)
    families, names = {family for family, _ in directory.supplied}, []
    stems = {number.replace(".", "-").partition("-")[0] for number in supplied}
    for family, numbers in absent.items():
        for number, mentions in numbers.items():
            # 附件2 may be there as 附件2-1 and 附件2-2, or under its title alone.
            titles = (title for mention in mentions for title in titles_given(mention))
            if number in stems or any(map(directory.has_title, titles)) or misnumbered(body, mentions[0]):
                continue
            name = printed(mentions[0].document, mentions[0].span)
            is_listed = (family, number) in directory.listed or number.replace(".", "-").partition("-")[0] in stems
            if family in families and len(numbers) <= _MOST_SLIPS and not is_listed:
                citations = (cite_words(each.document, each.span) for each in mentions[:MOST_CITED])
                yield body.finding("dangling_reference", "dangling", citations, place=name)
            else:
                names.append(name)
    if names:
        yield body.note("attachments_not_supplied", document=body.documents[0].ref.name, names=listed(sorted(names)))


def _is_ours(mention: Mention) -> bool:
    """Not a public form or list, such as GSA Schedule 70 or Schedule 13D."""
    start = mention.span[0]
    before = mention.document.parse.text[max(0, start - 12) : start]
    return not (WORDS["public_schedule"].fullmatch(mention.label.number) or WORDS["acronym_before"].search(before))
