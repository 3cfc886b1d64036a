"""Furniture that says something which the document says nowhere else, such as a contract number in a header."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from pincite.language.labels import leading_label
from pincite.language.patterns import deferred
from pincite.model.document import Section, Span

_PAGE = (
    r"page\s*\|?\s*(?:[\divx]+\b)?(?:\s*(?:of|/)\s*\d*)?(?![a-z])|[第共]\s*\d*\s*[页頁]"
    r"|\d{1,3}\s*(?:of|/)\s*\d{1,3}|- ?\d{1,4} ?-"
)
_PAGE_FIRST = deferred(rf"(?:(?:{_PAGE})(?![\d/])[\s|,，/·-]*)+", re.IGNORECASE)
_PAGE_LAST = deferred(rf"[\s|,，·]*(?<![a-z\d/-])(?:(?:{_PAGE})[\s|,，/·]*)+$", re.IGNORECASE)
_BARE_NUMBERS = deferred(r"(?:[\divx]{1,4}\s+)?(.*?)(?:[\s.·…_-]+(?:\d{1,4}|[ivx]{1,5}|[A-Z]-\d+))?", re.DOTALL)
_NOT_WORDS = deferred(r"[\W_]+")
_ENTRY_END = deferred(r"[.·…_]{3}|\t(?=\W*\d{1,3}\W*$)")
_CAPTION = deferred(r"(?:tableof)?contents|index|目[录錄次]|pages?|页码|continued")
_ABBREVIATIONS = {
    r"(?:\b(?:no|nr|ref)\b|#)\W*[a-z/-]*\d": "reference number",
    r"\b(?:a/c|acct|iban)\b": "bank account number",
    r"\b(?:rev|ver|v)\.? ?\d": "version",
}
_LONGEST = 400  # characters; no running line is longer


def telling_furniture(text: str, sections: Sequence[Section]) -> dict[int, list[Span]]:
    """By the position of its section: the first of each distinct line, without its page number."""
    found: dict[str, list[tuple[int, Span]]] = defaultdict(list)
    for position, section in enumerate(sections):
        for span in _lines(text, section) if section.section_type == "furniture" else ():
            found[_key(text[slice(*_without_bare_numbers(text, span))])].append((position, span))
    if not found:
        return {}
    body = "\n".join(_key(section.text_content) for section in sections if section.section_type != "furniture")
    telling = defaultdict(list)
    for key, places in found.items():
        if len(key) < 3 or (key.isdigit() and len(key) < 6) or _CAPTION.fullmatch(key):
            continue
        position, span = places[0]
        if len({text[slice(*each)] for _, each in places}) > 1:  # the number counts pages
            span = _without_bare_numbers(text, span)
        if not _is_repeated(text[slice(*span)], body):
            telling[position].append(span)
    return {position: sorted(spans) for position, spans in telling.items()}


def spelled_out(line: str) -> str:
    """The words for what a running line abbreviates. It has no heading or sentence around it to be found by."""
    return ". ".join(words for short, words in _ABBREVIATIONS.items() if re.search(short, line, re.IGNORECASE))


def _key(text: str) -> str:
    return _NOT_WORDS.sub("", text).lower()


def _lines(text: str, section: Section) -> Iterator[Span]:
    for start, end in [(row.start, row.end) for row in section.rows] or [(section.start, section.end)]:
        if end - start < _LONGEST:
            start = first.end() if (first := _PAGE_FIRST.match(text, start, end)) else start
            end = last.start() if (last := _PAGE_LAST.search(text, start, end)) else end
        yield start, end


def _without_bare_numbers(text: str, span: Span) -> Span:
    found = _BARE_NUMBERS.fullmatch(text, *span) if span[1] - span[0] < _LONGEST else None
    return found.span(1) if found else span


def _is_repeated(line: str, body: str) -> bool:
    """An entry of the contents repeats a heading, though its label and what follows its words may differ."""
    label, ending = leading_label(line), _ENTRY_END.search(line)
    if not (label or ending):
        return _key(line) in body or f"\n{_key(line).rstrip('0123456789')}\n" in body
    words = line[label.end if label else 0 : ending.start() if ending else None]
    return _key(re.split("(?<=..)（", words)[0]).rstrip("0123456789") in body
