"""Tenders also tick an option by filling its box."""

import re
from collections.abc import Sequence

from pincite.docparser.layout import Block, paragraphs_in
from pincite.docparser.wrapping import joined
from pincite.language.folding import has_han

_FILLED, _EMPTY = re.compile("[■◼▣⬛█]"), re.compile("[□☐◻⬜]")
_DOT, _RING = re.compile("[●◉⦿]"), re.compile(r"[○◯](?<![一二三四五六七八九十○].)(?![一二三四五六七八九十○年])")
_NEAR = 3  # paragraphs
_LONGEST_OPTION = 100  # Latin letters


def tick_filled_boxes(blocks: Sequence[Block]) -> None:
    """Beside an empty box ■ becomes ☑, and so does ● beside ○. By themselves they are bullets."""
    paragraphs = paragraphs_in(blocks)
    texts = [joined(paragraph.lines) for paragraph in paragraphs]
    for at, (paragraph, text) in enumerate(zip(paragraphs, texts, strict=True)):
        if _FILLED.search(text) and not re.search("[■█]{2}", text):
            near = (
                texts[max(0, at - _NEAR) : at + _NEAR + 1] if has_han(text) or len(text) < _LONGEST_OPTION else [text]
            )
            for line in paragraph.lines if any(map(_EMPTY.search, near)) else ():
                line.text = _FILLED.sub("☑", line.text)
        elif _DOT.search(text) and _RING.search(text):
            for line in paragraph.lines:
                line.text = _RING.sub("☐", _DOT.sub("☑", line.text))
