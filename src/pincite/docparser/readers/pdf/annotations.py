"""Tick-box fields and comments. MuPDF itself draws filled text fields and text boxes into the page's text."""

from typing import Any

import numpy as np
import pymupdf

from pincite.docparser.layout import Line, Role
from pincite.docparser.readers.remarks import as_comment

OWN_AUTHOR = "pincite"  # of the highlights that we write, whose comments hold questions and answers
_TICKABLE = (pymupdf.PDF_WIDGET_TYPE_CHECKBOX, pymupdf.PDF_WIDGET_TYPE_RADIOBUTTON)
_ALREADY_READ = (pymupdf.PDF_ANNOT_FREE_TEXT, pymupdf.PDF_ANNOT_POPUP)


def annotation_lines(page: Any, lines: list[Line], to_upright: Any) -> list[Line]:
    """`lines`, with ☑ or ☐ for each tick box and a footnote for each comment."""
    for widget in page.widgets(_TICKABLE):
        area = widget.rect * to_upright + (-2, -2, 2, 2)
        lines = [line for line in lines if len(line.text) > 1 or not area.contains(_centre(line))]
        # The buttons of a radio group share one value, so the state on show decides.
        state = page.parent.xref_get_key(widget.xref, "AS")[1].lstrip("/")
        ticked = (widget.field_value if state == "null" else state) not in ("Off", "", None, False)
        lines.append(_line(page, "☑" if ticked else "☐", widget.rect, to_upright, None))
    for annotation in page.annots():
        comment = " ".join(annotation.info["content"].split())
        if comment and annotation.type[0] not in _ALREADY_READ and annotation.info["title"] != OWN_AUTHOR:
            lines.append(_line(page, as_comment(comment), annotation.rect, to_upright, "footnote"))
    return lines


def _centre(line: Line) -> tuple[float, float]:
    return (line.bbox[0] + line.bbox[2]) / 2, (line.bbox[1] + line.bbox[3]) / 2


def _line(page: Any, text: str, rect: Any, to_upright: Any, role: Role | None) -> Line:
    boxes = np.tile(np.array(tuple(rect * page.rotation_matrix), np.float32), (len(text), 1))
    return Line(text, page.number + 1, boxes, tuple(rect * to_upright), min(rect.height, 11), role=role)
