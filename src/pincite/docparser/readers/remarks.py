"""What readers say about a file in the same words, whatever its format."""

from collections import Counter

from pincite.docparser.layout import Line, Paragraph
from pincite.language.folding import has_han
from pincite.model.document import Note

_WARNINGS = {
    "tracked_changes": "Tracked changes ({}) were accepted: the text is the document as it would stand after them.",
    "comments": "Comments ({}) are read as footnotes that start with [Comment] or [批注].",
    "hidden_text": "Text that is hidden ({} characters) was left out, as it is in print.",
    "hidden_cells": "Rows and columns that are hidden or filtered out ({}) were not read.",
    "hidden_slides": "Hidden slides ({}) were not read.",
    "struck_text": "Text that is struck through ({} characters) was left out.",
    "figure_not_read": "Large pictures or embedded objects ({}) were not read. To read them, save the file as PDF.",
    "part_not_read": "Embedded documents ({}) were not read. Open the file in Word and save it again.",
}


def warnings_of(counts: Counter[str]) -> list[Note]:
    return [Note(code, text.format(counts[code])) for code, text in _WARNINGS.items() if counts[code]]


def as_comment(text: str) -> str:
    """Marked, so that no quote passes a reader's remark off as the contract's words."""
    return f"{'[批注]' if has_han(text) else '[Comment]'} {' '.join(text.split())}"


def comment_paragraphs(text: str, counts: Counter[str]) -> list[Paragraph]:
    if not text.strip():
        return []
    counts["comments"] += 1
    return [Paragraph([Line(as_comment(text))], "footnote")]
