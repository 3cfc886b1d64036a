"""An item that is stated twice is given once, with both citations."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from rapidfuzz import fuzz

from pincite.language.folding import fold
from pincite.language.labels import leading_label
from pincite.model.brief import BriefItem
from pincite.review.brief.words import bare, pattern, squeezed

_ALIKE = 90  # of 100
_TELLING = 24  # characters; a shorter cell needs its row's name


@dataclass
class _Said:
    item: BriefItem
    words: str


def without_repeats(items: Iterable[BriefItem], pulse: Callable[[], None]) -> list[BriefItem]:
    """Two items are one only if their figures and their denials are the same."""
    kept, alike = list[_Said](), dict[tuple[str, ...], list[_Said]]()
    for item in items:
        pulse()
        words = _words(item)
        earlier = alike.setdefault((item.kind, *pattern("decisive").findall(words)), [])
        if first := next((own for own in earlier if _repeats(item, words, own)), None):
            citations = dict.fromkeys(first.item.citations + item.citations)
            ordered = tuple(sorted(citations, key=lambda own: own.superseded))
            notes = tuple(dict.fromkeys(first.item.notes + item.notes))
            status = min(first.item.status, item.status, key=lambda own: own != "answered")
            first.item = replace(first.item, citations=ordered, notes=notes, status=status)
        else:
            earlier.append(said := _Said(item, words))
            kept.append(said)
    return [said.item for said in kept]


def _words(item: BriefItem) -> str:
    """Of a row, its longest cell, since the same words stand elsewhere as a paragraph."""
    text = item.label if item.kind == "mandatory" else max(item.label.split(" | "), key=len)
    text = item.label if len(text) < _TELLING else text
    label = leading_label(text)
    words = pattern("form_number").sub("", squeezed(fold(text[label.end if label else 0 :])))
    return re.sub(r"[^\w.%≥≤<>]|\.(?!\d)|的", "", bare(words) if item.kind == "document" else words)


def _repeats(item: BriefItem, words: str, earlier: _Said) -> bool:
    """Two goods may have a parameter in common, and two parties a duty."""
    first = earlier.item
    if item.kind == "obligation" and item.group != first.group:
        return False
    if item.kind == "mandatory":
        here, there = item.citations[-1], first.citations[-1]
        is_elsewhere = here.section_path[:1] != there.section_path[:1] or bool(item.notes and item.notes == first.notes)
        return is_elsewhere and words == earlier.words
    return fuzz.ratio(words, earlier.words, score_cutoff=_ALIKE) > 0
