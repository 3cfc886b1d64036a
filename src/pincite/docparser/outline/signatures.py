"""Signature blocks: the lines where a party signs or seals, with the names and dates around them."""

from collections import Counter
from collections.abc import Sequence

from pincite.docparser.layout import Table
from pincite.docparser.outline.entries import Entry, width
from pincite.docparser.outline.words import pattern
from pincite.model.document import Note
from pincite.model.errors import InputError

MOST_ON_PAGE, MOST_IN_DOCUMENT = 3, 10
_MARKS = {name: pattern("signature", name) for name in ("seal", "sign")}
_OPENING, _DETAIL = pattern("signature", "opening"), pattern("signature", "detail")


def mark_signatures(entries: Sequence[Entry], refuse_many: bool) -> list[Note]:
    starts: list[Entry] = []
    seen: set[str] = set()
    for entry in (entry for entry in entries if not entry.is_aside):
        marks = _marks(entry)
        if marks and (not seen or marks & seen):
            starts.append(entry)
            seen = set()
        if marks or (seen and _is_short(entry) and _DETAIL.search(entry.text)):
            entry.type, entry.label = "signature", None
            seen |= marks
        else:
            seen = set()
    notes = _notes(starts)
    if notes and refuse_many:
        remedy = "Check it by hand, or unset PINCITE_REFUSE_MANY_SIGNATURES."
        raise InputError("many_signatures", f"The file is refused. {notes[0].message}", remedy)
    return notes


def _is_short(entry: Entry) -> bool:
    return entry.type == "paragraph" and not entry.label and width(entry.text) < 150 and entry.text[-1] not in "。；"


def _marks(entry: Entry) -> set[str]:
    if isinstance(entry.block, Table):
        lines = entry.text.split("\n")
        is_block = len(entry.block.rows) <= 10 and width(entry.text) < 700 and "。" not in entry.text
        return {name for name, mark in _MARKS.items() if is_block and any(map(mark.search, lines[:4]))}
    if _OPENING.match(entry.text):
        return {"opening"}
    return {name for name, mark in _MARKS.items() if mark.search(entry.text)} if _is_short(entry) else set()


def _notes(starts: list[Entry]) -> list[Note]:
    notes = [
        Note("many_signatures", f"Page {page} has {count} signature blocks: review them by hand.", page)
        for page, count in Counter(entry.page for entry in starts if entry.page).items()
        if count > MOST_ON_PAGE
    ]
    if len(starts) > MOST_IN_DOCUMENT:
        notes.append(Note("many_signatures", f"The document has {len(starts)} signature blocks: review them by hand."))
    return notes
