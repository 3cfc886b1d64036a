"""A passage as a model sees it: its headings, lead-in, column names and row key, then its own words.

Training and answering both call `shown` and `said`, so a change here needs the models to be trained again.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from pincite.language.folding import has_han, plain
from pincite.shards.document import OpenDocument
from pincite.shards.sentence import Sentence

_HEADING, _LEAD_IN, _COLUMNS = 45, 120, 75  # in Latin letters; a Chinese character takes the room of three
_NEAREST_PARTS = 2


@dataclass(frozen=True, slots=True)
class Shown:
    setting: str
    body: str  # as long as the passage, so that offsets hold
    start: int


def shown(document: OpenDocument, passage: int) -> Shown:
    sentences = document.passage_sentences(passage)
    start, text = sentences[0].start, document.parse.text
    body = ""
    for sentence in (sentence for sentence in sentences if not sentence.unticked):
        body = body.ljust(sentence.start - start) + plain(text[sentence.start : sentence.end], sentence.folded)
    return Shown(plain(" > ".join(filter(None, _setting(document, sentences[0])))), body, start)


def said(document: OpenDocument, sentences: Sequence[Sentence]) -> str:
    """Sentences as the judge sees them: alone, but for what stands nearest above the first."""
    text, above = document.parse.text, list(filter(None, _setting(document, sentences[0])))[-_NEAREST_PARTS:]
    words = " ".join(plain(text[sentence.start : sentence.end], sentence.folded) for sentence in sentences)
    return " > ".join([*map(plain, above), words])


def _setting(document: OpenDocument, first: Sentence) -> list[str]:
    tree, text = document.tree, document.parse.text
    section, parent = tree.sections[first.section], tree.parent(first.section)
    parts = [_head(tree.titles[above], _HEADING) for above in reversed(tree.headings_over(parent)[:2])]
    if parent >= 0 and not tree.is_heading(parent):
        parts.append(_ends(tree.sections[parent].text_content))
    before = tree.sections[max(0, first.section - 1)]
    introduces = first.row >= 0 or before.text_content.rstrip().endswith((":", "："))
    if introduces and before.section_type == "paragraph" and first.section - 1 not in (parent, -1):
        parts.append(_ends(before.text_content))
    if first.row >= 0 and not section.rows[first.row].header:
        parts.append(_head(tree.column_name(first.section), _COLUMNS))
    unit = section.rows[first.row] if first.row >= 0 else section
    if earlier := text[unit.start : first.start].strip():
        parts.append(_ends(earlier))
    elif first.row >= 0 and (cells := section.rows[first.row].cells) and cells[0].column:
        parts.append(_head(tree.row_key(first.section, first.row), _HEADING))
    return parts


def _head(words: str, room: int) -> str:
    return words[: room // 3 if has_han(words) else room].strip()


def _ends(words: str) -> str:
    """A lead-in names its subject at its start, and says what follows at its end."""
    half = _LEAD_IN // (6 if has_han(words) else 2)
    return words.strip() if len(words) <= 2 * half else f"{words[:half]} … {words[-half:].strip()}"
