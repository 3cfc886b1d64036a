"""Blanks that were left unfilled, as one finding for each document."""

import re
from collections.abc import Iterator

from pincite.model.answer import Finding
from pincite.model.document import Span
from pincite.review.body import WORDS, Body, cite_words
from pincite.review.grouping import role_of
from pincite.shards.document import OpenDocument
from pincite.shards.sentence import Sentence

_RULE = re.compile(r"_+ *[A-Z]")  # a line across the page, or a field before the next one
_MOST_CITED = 10
_OPENING = 600  # later, a party's name and a line are a place to sign


def unfilled(body: Body) -> Iterator[Finding]:
    for document in body.documents:
        is_tender = role_of(document) == "tender"
        count, firsts = 0, list[Span]()
        for sentence in body.sentences(document):
            blanks = _blanks_in(body, document, sentence)
            if blanks and _should_be_filled(document, sentence, is_tender):
                count += len(blanks)
                firsts.append(blanks[0])
        if firsts:
            citations = (cite_words(document, span) for span in firsts[:_MOST_CITED])
            yield body.finding("blank", "blanks" if count > 1 else "blank", citations, count=count)


def _blanks_in(body: Body, document: OpenDocument, sentence: Sentence) -> list[Span]:
    text = sentence.folded
    # The searchable copy has spaces where an option is not ticked.
    if text != body.folded(document)[sentence.start : sentence.end] or WORDS["form_line"].search(text):
        return []
    is_opening = sentence.start < _OPENING
    if is_opening and (party := WORDS["party_field"].search(text)):
        spans = [party.span(1)]
    else:
        text = WORDS["filled"].sub(lambda found: "0" * len(found[0]), text)
        printed = document.parse.text[sentence.start : sentence.end]
        spans = [found.span() for found in WORDS["blank"].finditer(text) if not _RULE.match(printed, found.start())]
    return [(sentence.start + start, sentence.start + end) for start, end in spans]


def _should_be_filled(document: OpenDocument, sentence: Sentence, is_tender: bool) -> bool:
    """Forms and signature blocks are filled in later, and so is all of a tender but its notice and data sheet."""
    tree = document.tree
    if tree.sections[sentence.section].section_type == "signature":
        return False
    headings = tree.headings_over(sentence.section)
    titles = [tree.titles[above] for above in headings if tree.sections[above].start > 0]
    if any(WORDS["form_title"].search(title) for title in titles):
        return False
    # An exhibit is mostly a form, and a schedule holds terms. A filing's first line is its own exhibit number.
    attached = [tree.sections[above] for above in headings if tree.sections[above].section_type == "attachment"]
    if any(each.start > _OPENING and (is_tender or "schedule" not in (each.label or "").lower()) for each in attached):
        return False
    return not is_tender or any(WORDS["buyers_part"].search(title) for title in titles)
