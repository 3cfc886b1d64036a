"""Struck-through words keep their place while a page is laid out, and then leave the text."""

from dataclasses import replace

import numpy as np

from pincite.docparser.layout import Line, Paragraph
from pincite.docparser.wrapping import is_wide


def drop_struck(paragraph: Paragraph) -> None:
    lines = (line if line.struck is None else _rest(line) for line in paragraph.lines)
    paragraph.lines = [line for line in lines if line.text] or [Line("")]


def _rest(line: Line) -> Line:
    assert line.struck is not None and line.boxes is not None
    text, kept = line.text, list[int]()
    for at in np.flatnonzero(~line.struck).tolist():
        after_space = not kept or text[kept[-1]] == " "
        if text[at] == " " and after_space:
            continue
        if kept and after_space and at - kept[-1] > 1 and (text[at] in ".,;:)" or is_wide(text[at])):
            kept.pop()
        kept.append(at)
    kept = kept[:-1] if kept and text[kept[-1]] == " " else kept
    bold = sum(at < line.bold for at in kept)
    return replace(
        line, text="".join(text[at] for at in kept), boxes=line.boxes[kept], bold=bold, upright_x=None, struck=None
    )
