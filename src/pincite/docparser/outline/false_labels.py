"""Paragraphs that only seem to start with a label, or only seem not to."""

import re
from collections.abc import Sequence
from itertools import pairwise

from pincite.docparser.outline.entries import Entry, width
from pincite.docparser.outline.words import pattern
from pincite.docparser.wrapping import is_wide
from pincite.language.labels import Label, comes_next, label_number

_CITING = pattern("citing")
_UNMARKED = re.compile(r"([一二三四五六七八九十]{1,3})\s+[^\W\d][^，。；：]{1,24}")
_LONGEST_HEADING = 160
_BARE_NUMBER = "1 "  # the style of a number with no mark after it


def add_unmarked_labels(entries: Sequence[Entry]) -> None:
    """ "二 招标文件" has no mark after its numeral, so only its place in a sequence shows it to be a label."""
    numbered: list[tuple[Entry, Label]] = []
    for entry in entries:
        if entry.label and entry.label.style == "一、":
            numbered.append((entry, entry.label))
        elif entry.type == "paragraph" and not entry.label and (found := _UNMARKED.fullmatch(entry.text)):
            numbered.append((entry, Label(0, found.end(1), "item", label_number(found[1]), style="一、")))
    for (first, label), (second, following) in pairwise(numbered):
        # With nothing between them, they are the lines of a list.
        is_new = not (first.label and second.label) and comes_next(label, following)
        if is_new and entries.index(second) > entries.index(first) + 1:
            first.label, second.label = label, following


def drop_false_labels(entries: Sequence[Entry]) -> None:
    body = [entry for entry in entries if not entry.is_aside]
    for entry in body[:8]:
        # "Exhibit 10.5" on top of a contract is its number in a filing.
        label = entry.label
        if label and label.family == "exhibit" and ("." in label.number or label.number in ("4", "10", "99")):
            entry.label, entry.listed = None, True
    numbered = [(entry, entry.label) for entry in body if entry.label and entry.label.kind == "clause"]
    for at, (entry, label) in enumerate(numbered):
        if label.style == _BARE_NUMBER and not entry.declared:
            before, after = numbered[max(0, at - 30) : at], numbered[at + 1 : at + 31]
            if not _is_in_sequence(label, [each for _, each in before], [each for _, each in after]):
                entry.label = None
    for entry in body:
        if entry.label and not entry.declared and _is_cited(entry.label, entry.text[entry.label.end :]):
            entry.label = None


def _is_in_sequence(label: Label, before: list[Label], after: list[Label]) -> bool:
    """A street number or a quantity has no neighbours that count along with it."""
    if after and after[0].number.startswith(f"{label.number}."):
        return True
    earlier, later = ([each for each in side if "." not in each.number] for side in (before, after))
    return any(comes_next(each, label) for each in earlier[-1:]) or any(comes_next(label, each) for each in later[:1])


def _is_cited(label: Label, rest: str) -> bool:
    """A sentence may begin with an address: "Schedule 2 forms part of…", "第三章的规定…"."""
    if not label.style[0].isalpha() or (label.kind == "item" and label.style[0] != "第"):
        return False
    long = width(rest) > _LONGEST_HEADING or rest[-1:] in ("。", "；")
    glued = is_wide(rest[:1] or " ") and rest[0] not in "：（【" and label.kind not in ("article", "item")
    if rest.lstrip()[:1].islower() or (long and glued):
        return True
    return bool(_CITING.match(rest)) and rest[0] != "、" and (long or "，" in rest or rest[0] in "的,;)")
