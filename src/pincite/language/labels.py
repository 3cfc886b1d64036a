"""Clause labels: at the start of a paragraph (第三章, 3.4.1, (a)), and as addresses in running text."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import cast, get_args

from pincite.language.folding import HAN, HAN_RUN, fold
from pincite.language.numerals import EN_NUMBER_WORDS, parse_chinese, parse_english, parse_roman
from pincite.language.patterns import deferred
from pincite.model.document import LabelKind
from pincite.model.errors import InputError

_WORDS = tomllib.loads((Path(__file__).parent / "data" / "labels.toml").read_text(encoding="utf-8"))
_NOT = _WORDS["not_labels"]


@dataclass(frozen=True, slots=True)
class Label:
    start: int
    end: int
    kind: LabelKind
    number: str  # "2", "3.4.1", "a"; empty for a bare 附件. A lone I, V or X is read as a numeral
    family: str | None = None  # of an attachment: 附件, 附录, 附表, 格式, schedule, exhibit, annex, appendix...
    items: tuple[str, ...] = ()  # the (a)(ii) of Section 8.2(a)(ii), as ("a", "2")
    style: str = ""  # labels of one list share it: "第章", "一、", "(a)", "1.1"
    letter: str | None = None  # the other reading of a lone I, V or X


def _any_of(words: Sequence[str]) -> str:
    return "|".join(re.escape(word) for word in sorted(words, key=len, reverse=True))


_ZH_DIGIT = "[零〇一二两三四五六七八九十百千壹贰叁肆伍陆柒捌玖拾]"
_ZH = _ZH_DIGIT + "{1,8}"
_DOTTED = r"\d{1,3}(?:\.\d{1,3}){0,6}(?!\d)"
_NUMBER_WORD = f"(?:{_any_of(EN_NUMBER_WORDS[1:-4])})"
_EN_NUMBER = (
    rf"(?:\d{{1,4}}(?:\.\d{{1,3}}){{0,6}}(?!\d)[a-z]?|{_NUMBER_WORD}(?:-{_NUMBER_WORD})?|[ivxl]{{2,7}}|[a-z])"
    r"(?![a-z0-9])"
)
_ITEMS = rf"(?P<items>(?: ?\((?:\d{{1,2}}|[a-z]|[ivx]{{2,5}}|{_ZH})\))*)"
_ZH_MEASURE = rf"(?!{_any_of(_NOT['zh_words'])})[{_NOT['zh_measures']}]"
_MEASURE = deferred(rf" ?(?:[%‰°/~]|{_ZH_MEASURE}|(?:{_any_of(_NOT['en_measures'])})\b)")
_ZH_ATTACHMENTS = "|".join(" ?".join(word) for word in _WORDS["attachments"] if not word.isascii())
_EN_ATTACHMENTS = _any_of([word for word in _WORDS["attachments"] if word.isascii()])

_ZH_WORDED = deferred(rf"第 ?(?P<number>{_ZH}|{_DOTTED}){_ITEMS} ?(?P<word>{_any_of(_WORDS['zh_units'])})")
_ZH_ATTACHMENT = deferred(
    rf"(?P<word>{_ZH_ATTACHMENTS}) ?(?P<open>\()?"
    rf"(?P<number>(?>(?:(?!{_NOT['zh_one_words']}){_ZH_DIGIT}){{1,8}})(?:-\d{{1,2}})?|\d{{1,3}}(?:[.-]\d{{1,2}}){{0,3}}(?!\d)|(?:[ivx]{{2,5}}|[a-z])(?![a-z]))"
    r"(?(open)\))(?![份个页张套])"
)
_EN_WORDED = deferred(
    rf"(?<![a-z])(?P<word>{_any_of(_WORDS['en_words'])})s?(?:(?<![a-z])\s*|\s+(?:- )?|(?=\d))"
    rf"(?P<number>{_EN_NUMBER}){_ITEMS}"
)
_EN_ATTACHMENT = deferred(
    rf"(?<![a-z])(?P<word>{_EN_ATTACHMENTS})(?:\s+|-|(?=\d))(?:no\. ?)?(?P<open>\")?"
    rf"(?P<number>{_EN_NUMBER}(?:-\d{{1,2}}(?!\d))?)(?(open)\"){_ITEMS}"
)
_WORDED = (_ZH_WORDED, _ZH_ATTACHMENT, _EN_WORDED, _EN_ATTACHMENT)
_BARE_ADDRESS = deferred(
    rf"(?:第 ?)?(?<![\d.])(?P<number>\d{{1,2}}(?:\.\d{{1,3}}){{1,6}})(?!\d){_ITEMS}(?P<word> ?[条款项目节])?"
)
_BEFORE_VERB = deferred(rf"\b(?:{_any_of(_NOT['before_verbs'])}) $")

_MARKS = deferred(r"[\s★▲△☆*※#◆●■\u200b]*")
_BARE_ATTACHMENT = deferred(rf"(?P<word>{_ZH_ATTACHMENTS}|{_EN_ATTACHMENTS}) ?(?=:|$)")
_DECIMAL = deferred(
    rf"(?P<number>\d{{1,2}}(?:\. ?\d{{1,2}}){{2}}(?!\.?\d)|\d{{1,3}}(?:\.\d{{1,3}}){{1,6}})(?!\d)[.、]?"
    rf"(?=$|[ \t(\"《“【\[{HAN}]|[a-z]{{3}})"
)
_WHOLE = deferred(r"(?P<number>\d{1,4}) ?(?P<mark>、|\.(?!\d)|\.(?=\d{4} ?年))")
_UNMARKED = deferred(rf"(?P<number>\d{{1,2}})(?=[ \t]+[^\W\d]|[{HAN}])")
_ITEM = deferred(
    rf"(?P<open>[(〔] ?)?(?P<number>{_ZH}|\d{{1,3}}|[ivxl]{{2,7}}|(?P<letter>[a-z])(?P=letter)?)"
    r"(?P<mark>(?(open) ?[)〕][、.]?|(?:\)|、| 、|\.(?![a-z]\.|\d))))"
)
_ZH_OPENERS = frozenset("第" + _ZH_DIGIT + "".join(word[0] for word in _WORDS["attachments"]))
_CIRCLED = {chr(first + n): n + 1 for first in (0x2460, 0x2474, 0x2488) for n in range(20)}


def label_number(folded: str) -> str:
    """三 and iii become 3, and 08.01 becomes 8.1. Letters stay."""
    if folded[0].isdigit():
        return re.sub(r"(?<!\d)0+(?=\d)", "", folded)
    head, dash, tail = folded.partition("-")
    if not head.isascii():
        value: object = parse_chinese(head)
    elif len(head) == 1 and head not in "ivx":
        value = None
    elif (whole := parse_english(folded)) is not None:
        return str(int(whole))
    else:
        value = parse_roman(head)
    return folded if value is None else f"{value}{dash}{tail}"


def find_labels(folded: str) -> list[Label]:
    """The addresses in a folded text, in order. 第3.4.1条 and a bare 3.4.1 are of kind "clause"."""
    found = [
        _worded(match)
        for pattern in _WORDED
        for match in pattern.finditer(folded)
        if not (match["number"] == "a" and _BEFORE_VERB.search(folded, max(0, match.start() - 12), match.start()))
    ]
    for match in _BARE_ADDRESS.finditer(folded):
        certain = match["word"] or match[0][0] == "第" or match["number"].count(".") > 1
        if certain and not _MEASURE.match(folded, match.end("number") if not match["word"] else len(folded)):
            found.append(Label(*match.span(), "clause", label_number(match["number"]), items=_items(match)))
    labels: list[Label] = []
    for label in sorted(found, key=lambda label: (label.start, -label.end)):
        if not labels or label.start >= labels[-1].end:
            labels.append(label)
    return labels


def leading_label(text: str, patterns: tuple[str, ...] = ()) -> Label | None:
    """The label that a paragraph starts with, after any ★ or ▲. `text` is as printed; `patterns` are the user's."""
    head = text[:48]
    start = cast(re.Match[str], _MARKS.match(head)).end()
    if start == len(head):
        return None
    for kind, pattern in compile_patterns(patterns):
        if (match := pattern.match(text, start)) and match[1]:
            return Label(start, match.end(), kind, label_number(fold(match[1])), style=pattern.pattern)
    if head[start] in _CIRCLED:
        return Label(start, start + 1, "item", str(_CIRCLED[head[start]]), style="①")
    if (first := fold(head[start])) > "〔" and first not in _ZH_OPENERS:  # most lines of Chinese
        return None
    folded = fold(head)
    if folded[start].isdigit():
        return _numbered(head, folded, start) or _item(head, folded, start)
    for pattern in _WORDED:
        if match := pattern.match(folded, start):
            return _worded(match)
    if match := _BARE_ATTACHMENT.match(folded, start):
        family = _WORDS["attachments"][match["word"].replace(" ", "")]
        return Label(start, match.end("word"), "attachment", "", family, style=family)
    return _item(head, folded, start)


def comes_next(before: Label, label: Label) -> bool:
    """Is `label` the one after `before`, in digits or in letters?"""
    (stem, _, last), (next_stem, _, next_last) = before.number.rpartition("."), label.number.rpartition(".")
    if last.isdigit() and next_last.isdigit():
        return stem == next_stem and int(next_last) == int(last) + 1
    return len(last) == 1 and next_last == chr(ord(last) + 1)


@cache
def compile_patterns(patterns: tuple[str, ...]) -> list[tuple[LabelKind, re.Pattern[str]]]:
    compiled = []
    for entry in patterns:
        kind, _, expression = entry.partition("=")
        try:
            pattern = re.compile(expression)
            if kind not in get_args(LabelKind) or not pattern.groups:
                raise re.error("it needs a known kind, and a group for the number")
        except re.error as error:
            remedy = f"Write KIND=REGEX, where KIND is one of {', '.join(get_args(LabelKind))}."
            raise InputError("bad_setting", f"The label pattern {entry!r} is not valid: {error}.", remedy) from error
        compiled.append((cast(LabelKind, kind), pattern))
    return compiled


def _items(match: re.Match[str]) -> tuple[str, ...]:
    return tuple(label_number(item) for item in re.findall(r"\((.+?)\)", match.groupdict().get("items") or ""))


def _letter(number: str) -> str | None:
    return number if number in ("i", "v", "x") else None


def _worded(match: re.Match[str]) -> Label:
    word, printed = match["word"].replace(" ", ""), match["number"]
    label = Label(*match.span(), "attachment", label_number(printed), items=_items(match), letter=_letter(printed))
    if family := _WORDS["attachments"].get(word):
        return replace(label, family=family, style=family)
    depth = label.number.count(".")
    if match.re.pattern == _EN_WORDED.pattern:
        return replace(label, kind=_WORDS["en_words"][word], style=word + ".1" * depth)
    if depth:
        return replace(label, kind="clause", style="1" + ".1" * depth)
    return replace(label, kind=_WORDS["zh_units"][word], style=f"第{word}")


def _numbered(text: str, folded: str, start: int) -> Label | None:
    if match := _DECIMAL.match(folded, start):
        measure = _MEASURE.match(folded, match.end("number"))
        if match["number"].startswith("0") or (measure and measure[0].strip() not in _NOT["zh_whole_measures"]):
            return None
        number = label_number(match["number"].replace(" ", ""))
        style = "1.0" if number.partition(".")[2] == "0" else "1" + ".1" * number.count(".")
        return Label(start, match.end(), "clause", number.removesuffix(".0"), style=style)
    if (match := _WHOLE.match(folded, start)) and int(match["number"]) < 1900:
        return Label(start, match.end(), "clause", label_number(match["number"]), style="1")
    if (match := _UNMARKED.match(folded, start)) and not _MEASURE.match(folded, match.end()):
        first = text[match.end() :].lstrip()[:1]
        if first.isupper() or HAN_RUN.match(first):
            return Label(start, match.end(), "clause", label_number(match["number"]), style="1 ")
    return None


def _item(text: str, folded: str, start: int) -> Label | None:
    if not (match := _ITEM.match(folded, start)):
        return None
    printed = match["number"]
    number = label_number(printed)
    if printed.isdigit():
        if match["mark"] in (".", "、"):
            return None
        sample = "1"
    elif not printed.isascii():
        sample = "一"
    else:
        if match["mark"] == "." and not (text[match.end() :][:1].isspace() or HAN_RUN.match(text, match.end())):
            return None
        if not number.isdigit() and len(printed) > 1 and not (match["letter"] and match["open"]):
            return None
        sample = "i" if number.isdigit() else "a"
        sample = sample.upper() if text[match.start("number")].isupper() else sample
    style = f"({sample})" if match["open"] else sample + (")" if match["mark"] == ")" else "、")
    return Label(start, match.end(), "item", number, style=style, letter=_letter(printed))
