"""Which file or heading "Amendment No. 2", "the second amendment" or 补充协议（二） means."""

import re
from collections.abc import Sequence
from pathlib import PurePath

from pincite.language import lexicon
from pincite.language.folding import fold
from pincite.language.numerals import parse_number
from pincite.language.word_file import WordFile
from pincite.router.route import Target
from pincite.shards.document import OpenDocument

WORDS = WordFile("places.toml")
_COVER, _LONGEST_TITLE = 200, 80  # characters


def own_names(document: OpenDocument) -> list[str]:
    return [fold(PurePath(document.ref.name).stem).replace("_", " "), fold(document.parse.profile.title or "")]


def is_bid(document: OpenDocument) -> bool:
    """By the first kind of document that its cover names: a bid recites its tender, and a tender has forms for bids."""
    lines = (
        "".join(own.folded.split(" ")) if not own.folded.isascii() else own.folded
        for own in document.sentences(0, _COVER)
    )
    titles = (WORDS["bid_or_tender"].search(line) for line in lines if len(line) <= _LONGEST_TITLE)
    return next((bool(found[1]) for found in titles if found), False)


def number_of(named: re.Match[str]) -> str:
    word = named[named.lastindex or 0]
    return lexicon.table("ordinals").get(word) or str(parse_number(word))


def find_amendment(number: str, documents: Sequence[OpenDocument]) -> list[Target] | None:
    """None where none bears the number, but an amendment with no number may well be the one."""

    def is_named_by(words: str) -> bool:
        return bool((named := WORDS["amendment"].search(words)) and number_of(named) == number)

    files = [
        Target(document, 0, len(document.parse.text), -1)
        for document in documents
        if is_named_by(",".join([*own_names(document), fold(document.parse.text[:_COVER])]))
    ]
    headed = [
        Target(document, section.start, section.subtree_end, position)
        for document in documents
        for position in document.tree.titles
        if is_named_by(fold((section := document.tree.sections[position]).text_content))
    ]
    if files or headed:
        return files or headed
    names = (",".join(own_names(document)) for document in documents)
    return None if any(WORDS["any_amendment"].search(n) and not WORDS["amendment"].search(n) for n in names) else []
