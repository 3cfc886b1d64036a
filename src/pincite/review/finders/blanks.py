"""Blanks that were left unfilled, as one finding for each document."""

from collections.abc import Iterator

from pincite.model.answer import Finding
from pincite.model.document import Span
from pincite.review.body import WORDS, Body, cite_words
from pincite.review.grouping import role_of
from pincite.shards.document import OpenDocument
from pincite.shards.sentence import Sentence

_MOST_CITED = 10


def unfilled(body: Body) -> Iterator[Finding]:
    for document in body.documents:
        is_tender = role_of(document) == "tender"
        count, firsts = 0, list[Span]()
        for sentence in body.sentences(document):
            # The searchable copy has spaces where an option is not ticked.
            text = body.folded(document)[sentence.start : sentence.end]
            blanks = list(WORDS["blank"].finditer(text)) if text == sentence.folded else []
            if blanks and not WORDS["form_line"].search(text) and _should_be_filled(document, sentence, is_tender):
                count += len(blanks)
                firsts.append((sentence.start + blanks[0].start(), sentence.start + blanks[0].end()))
        if firsts:
            citations = (cite_words(document, span) for span in firsts[:_MOST_CITED])
            yield body.finding("blank", "blanks" if count > 1 else "blank", citations, count=count)


def _should_be_filled(document: OpenDocument, sentence: Sentence, is_tender: bool) -> bool:
    """Forms and signature blocks are filled in later, and so is all of a tender but its notice and data sheet."""
    tree = document.tree
    if tree.sections[sentence.section].section_type == "signature":
        return False
    headings = tree.headings_over(sentence.section)
    titles = [tree.titles[above] for above in headings if tree.sections[above].start > 0]
    if any(WORDS["form_title"].search(title) for title in titles):
        return False
    if is_tender:
        in_attachment = any(tree.sections[above].section_type == "attachment" for above in headings)
        return not in_attachment and any(WORDS["buyers_part"].search(title) for title in titles)
    return True
