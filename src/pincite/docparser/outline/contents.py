"""Things that look like headings and are not: contents pages, and lists of chapters or attachments."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from pincite.docparser.layout import Table
from pincite.docparser.outline.entries import WORDED_KINDS, Entry, width
from pincite.docparser.outline.words import pattern
from pincite.docparser.outline.writer import cell_text
from pincite.language.labels import leading_label

_HEADING, _SENTENCE = pattern("contents_heading"), pattern("sentence")
_LEADER = re.compile(r"(?:[.·．_-] ?){4,}\s*[-(]? ?(?:\d{1,4}|[ivx]{1,5}|[A-Z]-\d+) ?[-)]?$|[…⋯]{2,}[. ]*\d{1,4}$")
_PAGE_NUMBER = re.compile(r"(?<=\D)\s(?:\d{1,3}|[ivx]{1,5})$")
_END_OF_NAME = re.compile(r"\. |(?<=\w\w) ?（")
_NOT_WORDS = re.compile(r"[\W\d_]+")
_LONGEST_ENTRY = 150


def mark_contents(entries: Sequence[Entry]) -> None:
    body = [entry for entry in entries if not entry.is_aside]
    last_seen = {_key(entry.words): at for at, entry in enumerate(body) if entry.type == "paragraph"}
    at = 0
    while at < len(body):
        titled = len(body[at].text) < 24 and _HEADING.fullmatch(body[at].text.strip(" :："))
        end = _end_of_contents(body, at + bool(titled), last_seen, bool(titled))
        if end and not titled and not _are_named_later(body[at:end], end, last_seen):
            at = end
            continue
        start = at
        while end and not titled and start > max(0, at - 3) and _leads_contents(body[start - 1], body[at]):
            start -= 1
        for entry in body[start:end]:
            entry.type, entry.label = "furniture", None
        at = max(end, at + 1)
    _unlabel_lists([entry for entry in body if not entry.is_aside])


def _are_named_later(run: Sequence[Entry], end: int, last_seen: dict[str, int]) -> bool:
    """A price list has leaders and numbers too."""
    keys = [_key(entry.words) for entry in run if entry.type == "paragraph"]
    return len(keys) < len(run) or 4 * sum(last_seen[key] >= end for key in keys if key) >= len(keys)


def _is_sentence(entry: Entry) -> bool:
    return entry.text[-1] in "。；" or (entry.text[-1] in ".;" and bool(_SENTENCE.search(entry.text)))


def _leads_contents(entry: Entry, first: Entry) -> bool:
    is_caption = len(entry.text) < 10 or (entry.label is not None and len(entry.text) < 60)
    return is_caption and entry.page is not None and entry.page == first.page


def _key(words: str) -> str:
    return _NOT_WORDS.sub("", _END_OF_NAME.split(words[:60], 1)[0]).lower()[:24]


def _names_later_headings(table: Table, at: int, last_seen: dict[str, int]) -> bool:
    names = [" ".join(map(cell_text, cells)).strip() for cells in table.rows]
    keys = [_key(name[label.end :].lstrip(". ") if (label := leading_label(name)) else name) for name in names]
    return len(keys) > 3 and sum(last_seen.get(key, 0) > at for key in keys if key) > len(keys) / 2


def _has_page_numbers(table: Table) -> bool:
    ends = [next((text for cell in reversed(cells) if (text := cell_text(cell))), "") for cells in table.rows]
    numbers = [int(text) for text in ends if text.isdecimal() and len(text) < 4]
    return len(numbers) > len(ends) / 2 and sum(a > b for a, b in pairwise(numbers)) <= 1


def _keeps_its_number(entry: Entry, last: Entry) -> bool:
    """`last` is the last paragraph with the same words. Where it ends in a number too, that is no page's."""
    return bool(entry.label and _PAGE_NUMBER.search(entry.words) and _PAGE_NUMBER.search(last.words))


def _end_of_contents(body: Sequence[Entry], start: int, last_seen: dict[str, int], titled: bool) -> int:
    """Entries end in a page number, or, under a contents heading, come again later."""
    end, count, listed = 0, 0, set[str]()
    led = set[str]()  # the entries with leaders, without their page numbers
    for at in range(start, len(body)):
        entry = body[at]
        if isinstance(entry.block, Table):
            paged, named = _has_page_numbers(entry.block), titled or count
            if not (paged or named) or paged + bool(named) + _names_later_headings(entry.block, at, last_seen) < 2:
                break
            end, count = at + 1, count + len(entry.block.rows)
            continue
        if _LEADER.search(entry.text[-30:]):
            end, count = at + 1, count + 1
            listed.add(_key(entry.words))
            led.add(entry.text.rstrip("0123456789").rstrip(" .·…"))
            continue
        if entry.text in led and _PAGE_NUMBER.search(entry.words):
            break
        # "Milestone 1" ends in a number too, but has its text under it, and is not the last entry of a contents page.
        following = body[at + 1] if at + 1 < len(body) else None
        heads_text = following and (
            following.type == "table" or _is_sentence(following) or width(following.text) > _LONGEST_ENTRY
        )
        if _is_sentence(entry) or (heads_text and _keeps_its_number(entry, body[last_seen[_key(entry.words)]])):
            break
        is_paged = entry.label and _PAGE_NUMBER.search(entry.words) and last_seen.get(_key(entry.words), 0) > at + 3
        if not (titled or count or is_paged) or width(entry.text) > _LONGEST_ENTRY or at - max(end, start) > 3:
            break
        key, before = _key(entry.words), body[at - 1]
        starts_body = entry.page != before.page and (entry.size > before.size + 1 or entry.centred > before.centred)
        if (
            (_PAGE_NUMBER.search(entry.words) and len(key) > 1)
            or (titled and any(dots in entry.text for dots in ("………", "......")))
            or (count and entry.label and entry.label.family and entry.page and entry.page == before.page)
        ):
            end, count = at + 1, count + 1
        elif count and (starts_body or (key in listed and (last_seen[key] == at or entry.page != before.page))):
            break
        elif titled and last_seen.get(key, 0) > at and not entry.declared and entry.text[-1] not in "。：:":
            end, count = at + 1, count + 1
        listed.add(key)
    return end if count >= (2 if titled else 3) else 0


def _unlabel_lists(body: Sequence[Entry]) -> None:
    """Labels of one kind that count up with nothing between them name parts that stand elsewhere."""
    runs: list[list[Entry]] = []
    for at, entry in enumerate(body):
        if runs and at - 2 >= 0 and runs[-1][-1] is body[at - 2] and body[at - 1].text[-1] in ":：":
            before = body[at - 2] if entry.label and entry.label.family and not body[at - 1].label else None
        else:
            before = body[at - 1] if runs and runs[-1][-1] is body[at - 1] else None
        if before and _is_next_in_list(before, entry):
            runs[-1].append(entry)
        elif _may_be_listed(entry):
            runs.append([entry])
    in_lists = {entry for run in runs if len(run) > 2 for entry in run[:-1]}
    others = Counter(_identity(entry) for entry in body if entry.label and entry not in in_lists)
    for run in (run for run in runs if len(run) > 1):
        elsewhere = sum(others[_identity(entry)] > (entry not in in_lists) for entry in run)
        assert run[0].label
        if (len(run) > 2 and (elsewhere > len(run) / 2 or run[0].label.family)) or (
            elsewhere == 2 == len(run) and run[0].label.family
        ):
            for entry in run:
                entry.label, entry.listed = None, True


def _identity(entry: Entry) -> tuple[str, str]:
    """Small labels recur all over a document, so their words must recur too."""
    assert entry.label
    return entry.label.style, entry.label.number if entry.label.kind in WORDED_KINDS else _key(entry.words)


def _may_be_listed(entry: Entry) -> bool:
    label = entry.label
    if not label or width(entry.text) > _LONGEST_ENTRY:
        return False
    if label.kind in ("section", "article") or label.style == "一、":
        return entry.text[-1] not in "。."
    return label.kind in WORDED_KINDS


def _is_next_in_list(before: Entry, entry: Entry) -> bool:
    if not (_may_be_listed(entry) and entry.label and before.label and entry.label.style == before.label.style):
        return False
    earlier, later = before.label.number, entry.label.number
    same_type = abs(entry.size - before.size) < 1.5 and (entry.declared, entry.is_bold) == (
        before.declared,
        before.is_bold,
    )
    own_page = entry.page != before.page and (entry.centred or entry.is_bold)
    return (len(earlier), earlier) < (len(later), later) and same_type and not own_page
