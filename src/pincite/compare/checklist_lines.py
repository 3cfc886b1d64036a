"""Which lines of a checklist are questions, and what they ask without the list's own numbering."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from pincite.compare.vocabulary import PATTERNS
from pincite.language.folding import fold
from pincite.language.labels import Label, leading_label

UNSEEN = re.compile("[\u200b\u200e\u200f\u2060\ufeff]")
_BULLET = re.compile(r"(?:[-*+–—] +(?:\[[ xX]?\] +)?|[•·◦▪●○■□☐☑✓√➢\uf0a7\uf0b7] *|[Qq]?\d{1,3}[:：](?!\d) *)")
_CODE = re.compile(r"[A-Z][.-]?\d{1,3}(?:\.\d{1,3})*[.)、．](?!\d) *|[A-Z]\.\d{1,3}(?:\.\d{1,3})* +")  # Q1. and A.2
_RULE = re.compile(r"[-=_—─═~*]{3,}")
_FRAMED = re.compile(r"([-=_—─═~*])\1+.*\1\1|【[^】]*】|\[[^\]]*\]")


@dataclass(frozen=True, slots=True)
class _Line:
    text: str
    words: str  # without its numbering
    label: Label | None
    asks: bool

    @classmethod
    def of(cls, text: str) -> "_Line":
        words = unnumbered(text)
        return cls(text, words, leading_label(text), bool(PATTERNS["asking"].search(fold(words))))

    @property
    def style(self) -> str:
        """Lines of one level of a list share it."""
        return self.label.style if self.label else "bullet" if self.words != self.text else ""

    @property
    def opens_a_list(self) -> bool:
        return self.label.number.rpartition(".")[2] in ("1", "a") if self.label else self.words != self.text


def cleaned(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFC", UNSEEN.sub("", cell)).split())


def is_column_head(cell: str) -> bool:
    return PATTERNS["question_heads"].fullmatch(fold(cleaned(cell)).strip(' :*"')) is not None


def unnumbered(question: str) -> str:
    """Left in, the 3.1 of "3.1 What is the cap?" would be looked up in each contract. "3.1条怎么说?" keeps it."""
    text = question.lstrip()
    end = mark.end() if (mark := _BULLET.match(text) or _CODE.match(text)) else _label_end(text)
    return unnumbered(text[end:].lstrip()) if end and any(map(str.isalpha, text[end:])) else question


def _label_end(text: str) -> int:
    label = leading_label(text)
    if not label or label.kind not in ("clause", "item") or not _is_bare(text[label.start : label.end]):
        return 0
    is_decimal = text[label.end - 1].isdigit()
    return 0 if is_decimal and PATTERNS["after_address"].match(fold(text[label.end :])) else label.end


def _is_bare(label: str) -> bool:
    """With a word, as in "Clause 3" or 第3.1条, it is an address."""
    return not re.match(r"第|[A-Za-z]+ *\d|§", label)


def questions_among(cells: Iterable[str]) -> tuple[str, ...]:
    """An empty cell stands for a blank line. A line that names a topic, such as "Governing law", is a question too."""
    lines = [_Line.of(cleaned(cell)) for cell in cells]
    headings = set(_headings(lines))
    kept = (line.words for at, line in enumerate(lines) if at not in headings and not line.text.startswith("#"))
    return tuple(dict.fromkeys(words for words in kept if any(map(str.isalpha, words)) and not is_column_head(words)))


def _headings(lines: list[_Line]) -> Iterator[int]:
    filled = [at for at, line in enumerate(lines) if line.text and not _RULE.fullmatch(line.text)]
    leads = []
    for at, following in pairwise(filled):
        line, below = lines[at], lines[following]
        if line.asks:
            continue
        is_title = at == filled[0] and PATTERNS["checklist_titles"].search(fold(line.text))
        is_underlined = below.asks and _RULE.fullmatch(lines[at + 1].text)
        if is_title or is_underlined or _heads(line, below):
            yield at
        elif below.asks and following == at + 1 and (at == 0 or not lines[at - 1].text):
            leads.append(at)
    if len(leads) > 1:  # one line alone above some questions may be a topic
        yield from leads


def _heads(line: _Line, below: _Line) -> bool:
    if _FRAMED.fullmatch(line.text) or (below.opens_a_list and below.style != line.style):
        return True
    is_part = line.label is not None and line.label.kind in ("volume", "part")
    return is_part or (below.asks and (line.text.endswith((":", "：")) or _is_shouted(line.words)))


def _is_shouted(words: str) -> bool:
    """A short word in capitals, such as VAT, is a topic."""
    return words.isascii() and words.isupper() and len(words) > 4
