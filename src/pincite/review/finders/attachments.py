"""Attachments that are referred to and are not among the files."""

from collections import defaultdict
from collections.abc import Iterator

from pincite.model.answer import Finding
from pincite.model.document import Note
from pincite.review.body import MOST_CITED, WORDS, Body, Mention, cite_words, listed, printed
from pincite.review.directory import readings, spelling
from pincite.review.finders.titles import misnumbered, titles_given


def missing(body: Body) -> Iterator[Finding | Note]:
    """Most were simply not supplied. One whose number lies well beyond all that are there is a slip."""
    directory = body.directory
    # 附表1 is there as 附件1, and 附件2 as 附件2-1.
    supplied = {each for _, number in directory.supplied for each in (number, _stem(number))}
    absent: dict[tuple[str, str], list[Mention]] = defaultdict(list)
    for mention in body.mentions:
        label = mention.label
        if label.family and readings(label).isdisjoint(supplied) and _is_ours(mention):
            absent[label.family, label.number].append(mention)
    for family in [family for family, number in absent if number == "h" and (family, "1") in absent]:
        absent[family, "i"] = absent.pop((family, "1"))  # the letter, and no numeral
    known = {(family, _rank(number)) for family, number in (*directory.listed, *directory.supplied, *absent)}
    last = {family: _rank(number) for family, number in sorted(directory.supplied, key=lambda each: _rank(each[1]))}
    names = []
    for (family, number), mentions in sorted(absent.items(), key=lambda each: (each[0][0], _rank(each[0][1]))):
        body.pulse()
        titles = (title for mention in mentions for title in titles_given(mention))
        if any(spelling(title) in directory.headings for title in titles) or misnumbered(body, mentions[0]):
            continue
        name, (style, rank) = printed(mentions[0].document, mentions[0].span), _rank(number)
        last_style, last_rank = last.get(family, ("", 0))
        is_beyond = last_style == style != "other" and rank > last_rank and (family, (style, rank - 1)) not in known
        if is_beyond and (family, number) not in directory.listed and (family, (style, 1)) in known:
            citations = (cite_words(each.document, each.span) for each in mentions[:MOST_CITED])
            yield body.finding("dangling_reference", "dangling", citations, place=name)
        else:
            names.append(name)
    if names:
        yield body.note("attachments_not_supplied", document=body.documents[0].ref.name, names=listed(names))


def _stem(number: str) -> str:
    return number.replace(".", "-").partition("-")[0]


def _rank(number: str) -> tuple[str, int]:
    """A schedule that is numbered after its clause, as 4.2 is, stands in no series."""
    if number.isdecimal():
        return "number", int(number)
    return ("letter", ord(number) - ord("a") + 1) if len(number) == 1 else ("other", 0)


def _is_ours(mention: Mention) -> bool:
    """Not a public form or list, such as GSA Schedule 70 or Schedule 13D."""
    start = mention.span[0]
    before = mention.document.parse.text[max(0, start - 12) : start]
    return not (WORDS["public_schedule"].fullmatch(mention.label.number) or WORDS["acronym_before"].search(before))
