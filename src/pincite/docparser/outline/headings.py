"""Which paragraphs are headings, by their numbering and their type together."""

import re
from collections import Counter
from collections.abc import Sequence

from pincite.docparser.layout import Paragraph
from pincite.docparser.outline.entries import Entry, width
from pincite.docparser.outline.words import WORDS, pattern
from pincite.docparser.wrapping import is_wide, starts_with_bullet

_NAMED = re.compile(f"(?:{WORDS['named_heading']})$", re.IGNORECASE)
_CITING, _SENTENCE = pattern("citing"), pattern("sentence")
_MINOR = frozenset(WORDS["minor_words"])
_WORD = re.compile(r"[A-Za-z][A-Za-z'’]*")
_FIELD_VALUE = re.compile(r"[：:]\s*\S|_{3}")
_RUN_IN_END = re.compile(r"(?<![A-Z]\.[A-Z])(?<!\bNo)(?<!\bInc)[.:](?= +\S)| [-–—](?= )")
_WORDED = ("volume", "part", "chapter", "section", "article", "attachment")
_LONGEST, _LONGEST_PLAIN = 160, 78


def body_size(entries: Sequence[Entry]) -> float:
    sizes: Counter[float] = Counter()
    for entry in entries:
        if entry.type == "paragraph":
            sizes[round(entry.size * 2) / 2] += len(entry.text)
    return max(sizes, key=sizes.__getitem__, default=0.0)


def drop_cited_labels(entries: Sequence[Entry]) -> None:
    """A sentence may begin with an address: "Schedule 2 forms part of…", "第三章的规定…"."""
    for entry in entries:
        label = entry.label
        if not label or entry.declared:
            continue
        rest = entry.text[label.end :]
        if label.style == "1 ":
            cited = width(entry.text) > _LONGEST_PLAIN and not entry.bold and not _run_in_end(entry)
        elif label.kind in _WORDED or label.style[0].isalpha() and label.kind == "clause":
            long = width(rest) > _LONGEST or rest[-1:] in ("。", "；")
            glued = is_wide(rest[:1] or " ") and rest[0] not in "：（【" and label.kind != "article"
            lower = rest.lstrip()[:1].islower()
            cited = bool(
                lower or (long and glued) or (_CITING.match(rest) and (long or "，" in rest or rest[0] in "的,;)"))
            )
        else:
            cited = False
        if cited:
            entry.label = None


def join_split_headings(entries: Sequence[Entry]) -> list[Entry]:
    """ "ARTICLE IV" on one line and "TERM" on the next are one heading."""
    kept: list[Entry] = []
    for entry in entries:
        before = kept[-1] if kept else None
        if before and before.label and not before.words and _completes(before, entry):
            assert isinstance(before.block, Paragraph) and isinstance(entry.block, Paragraph)
            before.block.lines += entry.block.lines
            before.block.spaced_lines = len(before.block.lines) - len(entry.block.lines)
            before.bold = len(before.text) + 1 + entry.bold if entry.bold else before.bold
            before.text += " " + entry.text
            before.size, before.centred = max(before.size, entry.size), before.centred or entry.centred
        else:
            kept.append(entry)
    return kept


def _completes(bare: Entry, entry: Entry) -> bool:
    assert bare.label
    if entry.type != "paragraph" or entry.label or entry.page != bare.page:
        return False
    if bare.label.kind not in _WORDED:
        return True
    stands_out = entry.centred or entry.is_bold or entry.declared or _is_title_case(entry.text) or not entry.size
    return (
        stands_out
        and _is_phrase(entry.text, 100)
        and not _FIELD_VALUE.search(entry.text)
        and entry.text[-1] not in ":："
    )


def mark_headings(entries: Sequence[Entry]) -> None:
    body = [entry for entry in entries if not entry.is_aside]
    usual = body_size(body)
    for entry, following in zip(body, [*body[1:], None], strict=False):
        if entry.type != "paragraph":
            continue
        if entry.label:
            if not _is_numbered_heading(entry, following, usual):
                entry.run_in = _run_in_end(entry)
                if not entry.run_in:
                    continue
            entry.type = "attachment" if entry.label.kind == "attachment" else "title"
        elif following and _is_unnumbered_heading(entry, following, usual):
            entry.type = "title"
    _demote_cover(body)


def _is_phrase(text: str, longest: int) -> bool:
    if width(text) > longest or text[-1:] in ("。", "；", ";", "，", ",", "、") or "。" in text:
        return False
    return not text.endswith((".", "; and", "; or")) or (_is_title_case(text) and ". " not in text)


def _is_title_case(text: str) -> bool:
    words = _WORD.findall(text)
    lower = sum(word[0].islower() and word not in _MINOR for word in words)
    return bool(words) and words[0][0].isupper() and lower <= len(words) // 6 and not any(map(is_wide, text))


def _stands_out(entry: Entry, usual: float) -> bool:
    assert isinstance(entry.block, Paragraph)
    larger = entry.size > (1.3 if entry.block.lines[0].ocr else 1.12) * usual > 0
    return entry.declared or entry.is_bold or larger or entry.block.bookmarked


def _is_numbered_heading(entry: Entry, following: Entry | None, usual: float) -> bool:
    label, words = entry.label, entry.words
    assert label
    if not _is_phrase(words, _LONGEST):
        return entry.declared and width(words) <= _LONGEST_PLAIN and words[-1] not in "。；;"
    if label.kind in _WORDED and label.kind not in ("section", "article"):
        return True
    if _FIELD_VALUE.search(words) and not (entry.is_bold and label.style == "一、"):
        return False
    if _stands_out(entry, usual) or (label.kind in _WORDED and not _SENTENCE.search(words) and "，" not in words):
        return bool(words) or label.kind in _WORDED
    if not words or not following or _SENTENCE.search(words) or width(words) > _LONGEST_PLAIN:
        return False
    if label.style == "一、":
        return True
    # In body type, only what follows tells a heading from an item of a list.
    after = following.label
    if "，" in words or (words[-1] in ":：" and width(words) > 30) or words[0].islower():
        return False
    if after and (after.style == label.style or (after.number.rpartition(".")[2] not in ("1", "a"))):
        return False
    return not (after and after.kind in _WORDED and label.kind not in _WORDED) and not (following.centred and not after)


def _run_in_end(entry: Entry) -> int:
    """The end of "5.2 Security." in "5.2 Security. Provider will…", or 0."""
    assert entry.label
    text, start = entry.text, len(entry.text) - len(entry.words)
    if start >= len(text):
        return 0
    if is_wide(text[start]):
        if bracketed := re.compile(r"【[^】]{1,20}】(?=.)").match(text, start):
            return bracketed.end()
        end = entry.bold
        parted = start + 1 < end < min(start + 20, len(text) - 12) and " " in text[end - 1 : end + 1]
        return len(text[:end].rstrip()) if parted and text[:end].rstrip()[-1] not in "，：:" else 0
    match = _RUN_IN_END.search(text, start, start + 110)
    if not match or text[start] in "\"“'‘":
        return 0
    words = text[start : match.start()]
    if _SENTENCE.search(words) or not (_is_title_case(words) or start < match.start() <= entry.bold < len(text) - 1):
        return 0
    if match[0] == ":" and len(text) - match.end() < 60:
        return 0
    return match.end()


def _is_unnumbered_heading(entry: Entry, following: Entry, usual: float) -> bool:
    text = entry.text
    if entry.declared:
        return width(text) <= _LONGEST and text[-1] not in "。；"
    if not _is_phrase(text, 100) or _FIELD_VALUE.search(text) or starts_with_bullet(text) or text[0] in "(（[$":
        return False
    if sum(char.isalpha() for char in text) < max(2, len(text.replace(" ", "")) * 0.6) or text[0].islower():
        return False
    if _NAMED.search(text) and width(text) <= 60 and "见" not in text and (entry.size or not text.isascii()):
        return True
    if text[-1] in ":：." or "，" in text or _SENTENCE.search(text):
        return False
    if _stands_out(entry, usual):
        return True
    leads = following.type == "table" or following.label is not None or width(following.text) > _LONGEST_PLAIN
    return leads and (text.isupper() and text.isascii() or entry.centred and width(text) <= 60)


def _demote_cover(body: Sequence[Entry]) -> None:
    """A document's own title heads nothing: it stands before the first sentence and the first label."""
    hints = Counter(entry.level_hint for entry in body if entry.is_heading)
    for at, entry in enumerate(body[:40]):
        if entry.label or (entry.page or 0) > (body[0].page or 0) or width(entry.text) > _LONGEST:
            break
        repeats = entry.level_hint is not None and hints[entry.level_hint] > 1
        leads_text = at > 0 and not entry.centred and at + 1 < len(body) and width(body[at + 1].text) > _LONGEST_PLAIN
        if entry.type == "title" and not repeats and not leads_text:
            entry.type = "paragraph"
