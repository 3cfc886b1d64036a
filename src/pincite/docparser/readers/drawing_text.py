"""The paragraphs of a shape in DrawingML, which is how slides and the text boxes of sheets hold their words."""

import re
from collections import Counter

from pincite.docparser.layout import Line, Paragraph
from pincite.docparser.readers.package import Element
from pincite.docparser.readers.word.number_formats import format_number
from pincite.docparser.superscripts import superscript

_NUMBERINGS = {"alphaLc": "lowerLetter", "alphaUc": "upperLetter", "romanLc": "lowerRoman", "romanUc": "upperRoman"}
_MARKS = {"ParenBoth": "({})", "ParenR": "{})", "Plain": "{}"}


def shape_paragraphs(shape: Element, counts: Counter[str]) -> list[Paragraph]:
    """Struck-through characters are left out, and counted under "struck_text"."""
    paragraphs: list[Paragraph] = []
    numbers: dict[int, int] = {}
    for paragraph in shape.iter("{*}p"):
        lines = [" ".join(line.split()) for line in _text(paragraph, counts).split("\n") if line.strip()]
        if lines:
            lines[0] = _label(paragraph, numbers) + lines[0]
            paragraphs += [Paragraph([Line(line)]) for line in lines]
    return paragraphs


def _text(paragraph: Element, counts: Counter[str]) -> str:
    text = ""
    for run in paragraph.iter("{*}r", "{*}fld", "{*}br"):
        words = "\n" if run.tag.endswith("}br") else run.findtext("{*}t") or ""
        properties = run.find("{*}rPr")
        style = {} if properties is None else dict(properties.items())
        if style.get("strike", "noStrike") != "noStrike":
            counts["struck_text"] += len(words.strip())
        elif run.get("type") != "slidenum":
            text += superscript(words, text) if re.match("[1-9]", str(style.get("baseline"))) else words
    return text


def _label(paragraph: Element, numbers: dict[int, int]) -> str:
    """`numbers` holds the last number at each depth."""
    properties = paragraph.find("{*}pPr")
    depth = 0 if properties is None else _integer(properties.get("lvl"), 0)
    numbering = paragraph.find("{*}pPr/{*}buAutoNum")
    for deeper in [each for each in numbers if each > depth - (numbering is None)]:
        del numbers[deeper]
    if numbering is None:
        return ""
    numbers[depth] = numbers.get(depth, _integer(numbering.get("startAt"), 1) - 1) + 1
    kind = numbering.get("type", "")
    number = format_number(numbers[depth], "chineseCounting" if kind[:3] == "ea1" else _NUMBERINGS.get(kind[:7], ""))
    return next((mark for end, mark in _MARKS.items() if kind.endswith(end)), "{}.").format(number) + " "


def _integer(text: str | None, usual: int) -> int:
    return int(text[:6]) if text and text.isdecimal() else usual
