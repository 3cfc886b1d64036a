"""Things that look like headings and are not: contents pages, and lists of chapters or attachments."""

import re
from collections import Counter
from collections.abc import Sequence

from pincite.docparser.layout import Table
from pincite.docparser.outline.entries import Entry, width
from pincite.docparser.outline.words import pattern
from pincite.docparser.writer import cell_text

_HEADING = pattern("contents_heading")
_LEADER = re.compile(r"(?:[.·．_-] ?){4,}\s*[-(]? ?(?:\d{1,4}|[ivx]{1,5}|[A-Z]-\d+) ?[-)]?$|[…⋯]{2,}[. ]*\d{1,4}$")
_PAGE_NUMBER = re.compile(r"(?<=\D)\s(?:\d{1,3}|[ivx]{1,5})$")
_NOT_WORDS = re.compile(r"[\W\d_]+")
_LISTED_KINDS = ("volume", "part", "chapter", "section", "article", "attachment")
_LONGEST_ENTRY = 150


def mark_contents(entries: Sequence[Entry]) -> None:
    body = [entry for entry in entries if not entry.is_aside]
    last_seen = {_key(entry): at for at, entry in enumerate(body) if entry.type == "paragraph"}
    at = 0
    while at < len(body):
        titled = len(body[at].text) < 24 and _HEADING.fullmatch(body[at].text.strip(" :："))
        end = _end_of_contents(body, at + bool(titled), last_seen, bool(titled))
        for entry in body[at:end]:
            entry.type, entry.label = "furniture", None
        at = max(end, at + 1)
    _unlabel_lists([entry for entry in body if not entry.is_aside])


def _key(entry: Entry) -> str:
    return _NOT_WORDS.sub("", entry.words[:60].split(". ")[0]).lower() or entry.text[:20]


def _has_page_numbers(table: Table) -> bool:
    ends = [next((text for cell in reversed(cells) if (text := cell_text(cell))), "") for cells in table.rows]
    numbers = [int(text) for text in ends if text.isdecimal() and len(text) < 4]
    return len(numbers) > len(ends) / 2 and sum(a > b for a, b in zip(numbers, numbers[1:], strict=False)) <= 1


def _end_of_contents(body: Sequence[Entry], start: int, last_seen: dict[str, int], titled: bool) -> int:
    """Entries end in a page number, or, under a contents heading, come again later."""
    end, count, listed = 0, 0, set[str]()
    for at in range(start, len(body)):
        entry = body[at]
        if isinstance(entry.block, Table):
            if not (titled and _has_page_numbers(entry.block)):
                break
            end, count = at + 1, count + len(entry.block.rows)
        elif _LEADER.search(entry.text[-30:]) or (
            (titled or count)
            and width(entry.text) < _LONGEST_ENTRY
            and _PAGE_NUMBER.search(entry.text)
            and entry.words[:-3]
        ):
            end, count = at + 1, count + 1
        elif not (titled or count) or width(entry.text) > _LONGEST_ENTRY or at - max(end, start) > 3:
            break
        elif _key(entry) in listed and (last_seen[_key(entry)] == at or entry.page != body[at - 1].page):
            break
        elif titled and last_seen.get(_key(entry), 0) > at and _follows(body[at - 1], entry):
            end, count = at + 1, count + 1
        listed.add(_key(entry))
    return end if count >= (2 if titled else 3) else 0


def _follows(before: Entry, entry: Entry) -> bool:
    return not (entry.page != before.page and entry.label and entry.label.number == "1" and entry.size > before.size)


def _unlabel_lists(body: Sequence[Entry]) -> None:
    """Labels of one kind that count up with nothing between them name parts that stand elsewhere."""
    counts = Counter((entry.label.style, entry.label.number) for entry in body if entry.label)
    run: list[Entry] = []
    for entry in [*body, None]:
        if run and entry and _is_next_in_list(run[-1], entry):
            run.append(entry)
            continue
        labels = [member.label for member in run if member.label]
        elsewhere = sum(counts[label.style, label.number] > 1 for label in labels)
        if len(run) > 1 and (elsewhere > len(run) / 2 + 0.5 or (len(run) > 2 and labels[0].kind == "attachment")):
            for member in run:
                member.label, member.bold, member.declared, member.size = None, 0, False, 0.0
        run = [entry] if entry and _may_be_listed(entry) else []


def _may_be_listed(entry: Entry) -> bool:
    label = entry.label
    is_sentence = label and label.kind in ("section", "article") and entry.text[-1] in "。."
    return bool(label and label.kind in _LISTED_KINDS and width(entry.text) < _LONGEST_ENTRY and not is_sentence)


def _is_next_in_list(before: Entry, entry: Entry) -> bool:
    if not (_may_be_listed(entry) and entry.label and before.label and entry.label.style == before.label.style):
        return False
    earlier, later = before.label.number, entry.label.number
    same_type = abs(entry.size - before.size) < 1.5 and entry.declared == before.declared
    own_page = entry.page != before.page and (entry.centred or entry.is_bold)
    return (len(earlier), earlier) < (len(later), later) and same_type and not own_page
