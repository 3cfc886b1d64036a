"""Which paragraphs are headings, by their numbering and their type together."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from pincite.docparser.layout import Paragraph
from pincite.docparser.outline.entries import WORDED_KINDS, Entry, width
from pincite.docparser.outline.words import WORDS, pattern
from pincite.docparser.wrapping import is_wide, starts_with_bullet

_NAMED = re.compile(f"(?:{WORDS['named_heading']})$", re.IGNORECASE)
_SENTENCE, _KIND = pattern("sentence"), pattern("profile", "kind")
_CONTENTS = pattern("contents_heading")
_MINOR = frozenset(WORDS["minor_words"])
_WORD = re.compile(r"[A-Za-z][A-Za-z'’]*")
_FIELD_VALUE = re.compile(r"[：:]\s*\S|_{3}")
_RUN_IN_END = re.compile(r"(?<![A-Z]\.[A-Z])(?<!\bNo)(?<!\bInc)[.:](?= +\S)| [-–—](?= )")
_NAME_AND_COLON = re.compile(r"[^，。；：:]{2,16}[：:](?=\s*\S)")
_LONGEST, _LONGEST_PLAIN = 160, 78


def body_size(entries: Sequence[Entry]) -> float:
    sizes: Counter[float] = Counter()
    for entry in entries:
        if entry.type == "paragraph":
            sizes[round(entry.size * 2) / 2] += len(entry.text)
    return max(sizes, key=sizes.__getitem__, default=0.0)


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
    if bare.label.kind not in WORDED_KINDS:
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
    for before, entry, following in zip([None, *body], body, [*body[1:], None], strict=False):
        if entry.type != "paragraph" or entry.listed:
            continue
        entry.stands_out = _stands_out(entry, usual)
        if entry.label and entry.label.family and _is_mention(entry, before):
            entry.label = None
        elif entry.label:
            if not _is_numbered_heading(entry, following):
                entry.run_in = _run_in_end(entry)
                if not entry.run_in:
                    continue
            entry.type = "attachment" if entry.label.kind == "attachment" else "title"
        elif following and _is_unnumbered_heading(entry, following):
            entry.type = "title"
    _demote_empty(body)
    _demote_cover(body)
    _demote_before_contents(entries)


def _is_mention(entry: Entry, before: Entry | None) -> bool:
    """An attachment starts a page or stands out. Its name in plain type in mid-page only lists it."""
    if not _is_phrase(entry.words, _LONGEST) and not entry.declared and not entry.text[:6].isupper():
        return True
    is_plain = not (entry.stands_out or entry.centred or entry.text[:6].isupper())
    return bool(
        is_plain and entry.text[0].isascii() and entry.page and before and before.page == entry.page and entry.words
    )


def _is_phrase(text: str, longest: int) -> bool:
    if width(text) > longest or text[-1:] in ("。", "；", ";", "，", ",", "、") or "。" in text or ". ---" in text:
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


def _is_numbered_heading(entry: Entry, following: Entry | None) -> bool:
    label, words = entry.label, entry.words
    assert label
    if not _is_phrase(words, _LONGEST):
        is_set_apart = entry.declared or (entry.is_bold and label.kind in WORDED_KINDS and not _SENTENCE.search(words))
        return is_set_apart and width(words) <= _LONGEST and words[-1] not in "。；;" and not _run_in_end(entry)
    if label.kind in WORDED_KINDS and label.kind not in ("section", "article"):
        return True
    if _FIELD_VALUE.search(words) and not (entry.is_bold and label.style == "一、"):
        return False
    if entry.stands_out or (label.kind in WORDED_KINDS and not _SENTENCE.search(words) and "，" not in words):
        return bool(words) or label.kind in WORDED_KINDS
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
    return not (after and after.kind in WORDED_KINDS and label.kind not in WORDED_KINDS) and not (
        following.centred and not after
    )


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


def _is_unnumbered_heading(entry: Entry, following: Entry) -> bool:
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
    if entry.stands_out:
        return True
    leads = following.type == "table" or following.label is not None or width(following.text) > _LONGEST_PLAIN
    return leads and ((text.isupper() and text.isascii()) or (entry.centred and width(text) <= 60))


def _demote_empty(body: Sequence[Entry]) -> None:
    """Large type on the cover of a form heads nothing, and neither does a heading's echo below it."""
    for at, entry in enumerate(body):
        if entry.type != "title" or entry.label or entry.declared:
            continue
        before = body[at - 1]
        if at and before.is_heading and before.label and entry.text.replace(" ", "") in before.text.replace(" ", ""):
            entry.type = "paragraph"
        elif not _NAMED.search(entry.text):
            near = [other for step, other in enumerate(body[at + 1 : at + 9]) if other.page == entry.page or not step]
            if not any(other.label or other.type == "table" or _is_sentence(other.text) for other in near):
                entry.type = "paragraph"


def _is_sentence(text: str) -> bool:
    return text[-1] in "。；" or (width(text) > 50 and not _FIELD_VALUE.search(text[:24]) and not _is_phrase(text, 100))


def align_siblings(entries: Sequence[Entry]) -> None:
    """The members of one list are mostly all headings or all not. Call it once parents are known."""
    lists: dict[tuple[Entry | None, str], list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.label and not entry.label.family:
            lists[entry.parent, entry.label.style].append(entry)
    parents = {entry.parent for entry in entries if entry.label}
    for members in lists.values():
        share = sum(member.is_heading for member in members) / len(members)
        for member in members:
            if not member.is_heading and share >= 0.5 and len(members) > 2:
                _promote(member, member in parents)
            elif member.is_heading and share < 0.3 and not (member.stands_out or member.run_in):
                assert member.label
                member.type = member.type if member.label.kind in WORDED_KINDS else "paragraph"


def _promote(entry: Entry, has_items: bool) -> None:
    words = entry.words.removesuffix("。") if has_items and entry.label and entry.label.style == "一、" else entry.words
    named = _NAME_AND_COLON.match(words)
    if named and not words.isascii() and ("。" in words or (entry.label and entry.label.style == "一、")):
        entry.type, entry.run_in = "title", len(entry.text) - len(words) + named.end()
    elif (
        any(map(str.isalpha, words))
        and _is_phrase(words, _LONGEST_PLAIN)
        and not (_FIELD_VALUE.search(words) or _SENTENCE.search(words))
    ):
        entry.type = "title"


def _demote_before_contents(entries: Sequence[Entry]) -> None:
    """What stands before the contents, with no sentence under it, is the cover, whatever its style."""
    for at, entry in enumerate(entries[:40]):
        if entry.type == "furniture" and _CONTENTS.fullmatch(entry.text):
            for before in entries[:at]:
                before.type = "paragraph" if before.type == "title" else before.type
        if not entry.is_aside and (entry.label or _is_sentence(entry.text)):
            return


def _demote_cover(body: Sequence[Entry]) -> None:
    """A document's own title heads nothing: it stands on the first page, before the first label."""
    hints = [entry.level_hint for entry in body if entry.is_heading and entry.level_hint]
    after_text = named = False
    for at, entry in enumerate(body[:40]):
        if entry.label or (entry.page or 0) > (body[0].page or 0):
            break
        after_text |= width(entry.text) > _LONGEST
        names_kind = bool(_KIND.search(entry.text)) and (entry.centred or not (named or after_text))
        named |= names_kind
        if entry.type != "title" or (entry.level_hint and entry.level_hint > min(hints) and not entry.centred):
            continue
        leads_text = at + 1 < len(body) and width(body[at + 1].text) > _LONGEST_PLAIN
        heads_part = leads_text and (after_text or (at > 0 and not entry.centred))
        if names_kind or not (heads_part or hints.count(entry.level_hint or 0) > 1):
            entry.type = "paragraph"
