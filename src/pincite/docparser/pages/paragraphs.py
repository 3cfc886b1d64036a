"""Which printed lines belong to one paragraph."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from pincite.docparser.layout import Paragraph, Role
from pincite.docparser.pages.rows import Row, em, extents, is_block
from pincite.docparser.wrapping import ends_sentence, first_word, is_wide, starts_with_bullet, starts_with_field
from pincite.language.labels import Label, comes_next, leading_label

USUAL_LEADING = 1.5  # ems from one line to the next, where a document does not show its own
_CITED = re.compile(r"$|[条款项](?![目款件])|[的和及或、，。；）”,.;)]")
_PUNCTUATION = re.compile(r"[，。；”》,.;)]|：$|:$")
_LEADER = re.compile(r"(?:[.·] ?){5,}\s*\w{0,4}$|…{2,}[. ]*\d{0,4}$")


def leading_of(rows: Sequence[Row]) -> float | None:
    """The distance in ems between lines that are plainly wrapped."""
    steps = [
        (row.middle - above.middle) / em(above.line)
        for above, row in pairwise(rows)
        if above.right - above.line.bbox[2] < 4 * em(above.line) and above.line.text[-1].isalpha()
    ]
    steps = [step for step in steps if 0.7 < step < 3.6]
    return median(steps) if len(steps) >= 2 else None


def paragraphs_of(rows: Sequence[Row], leading: float, role: Role = "body", in_cell: bool = False) -> list[Paragraph]:
    groups: list[list[Row]] = []
    for row in rows:
        if groups and continues(groups[-1], row, leading, in_cell):
            groups[-1].append(row)
        else:
            groups.append([row])
    return [paragraph_of(group, role) for group in groups]


def paragraph_of(rows: Sequence[Row], role: Role = "body") -> Paragraph:
    role = "heading" if rows[0].line.role == "heading" and role == "body" else role
    return Paragraph([row.line for row in rows], role, centred=rows[-1].is_centred and _is_balanced(rows[0]))


def _is_balanced(row: Row) -> bool:
    return abs(row.line.bbox[0] - row.left - row.right + row.line.bbox[2]) < 2.5 * em(row.line)


def continues(rows: Sequence[Row], row: Row, leading: float, in_cell: bool = False) -> bool:
    """Is `row` the next line of the paragraph that `rows` begin? It may stand in another column or on another page."""
    last = rows[-1]
    above, line = last.line, row.line
    size, stopped = em(above), ends_sentence(above.text)
    if above.role or line.role:
        if above.role != line.role:
            return False
        if is_block(line):
            return row.after_break and line.role == "body" and not stopped and not leading_label(line.text)
    if abs(em(line) - size) > size * (0.3 if line.ocr else 0.13 if stopped else 0.2):
        return False
    if _is_spaced_off(rows, row, leading, stopped) or _LEADER.search(above.text[-24:]):
        return False
    label = leading_label(line.text)
    if line.text[0].islower() and not label and not stopped and (in_cell or above.bbox[2] - last.left > 12 * size):
        return not starts_with_field(line.text)
    if starts_with_bullet(line.text):
        return False
    if not (label or stopped or in_cell) and _is_stacked_title(rows, row):
        return True
    if not (is_full(last, row, in_cell) or (not label and not stopped and _is_nearly_full(rows, row))):
        return False
    indent = (line.bbox[0] - row.left - above.bbox[0] + last.left) / size
    if in_cell and _is_balanced(last) and _is_balanced(row) and abs(indent) < 2 and not stopped:
        indent = 0
    is_right_aligned = above.bbox[0] > (last.left + last.right) / 2 - 2 * size and not in_cell
    if (len(rows) > 1 and indent > 0.9 and (stopped or not row.is_centred)) or (is_right_aligned and abs(indent) > 1):
        return False
    if label:
        return not stopped and _is_reference(rows, row, label, indent)
    if len(rows) > 1:
        return not (stopped and is_wide(above.text[-1]) and starts_with_field(line.text))
    return _follows_first_line(last, row, indent, stopped, in_cell)


def _follows_first_line(first: Row, row: Row, indent: float, stopped: bool, in_cell: bool) -> bool:
    above, line = first.line, row.line
    if above.bold >= len(above.text) and not line.bold and not in_cell and above.bbox[2] < first.right - 2 * em(above):
        return False
    if indent > -0.9 and starts_with_field(line.text) and starts_with_field(above.text):
        return False
    if not stopped:
        return True
    if is_wide(above.text[-1]):
        # Two lines that are indented alike are two first lines.
        is_indented = above.bbox[0] - first.left > em(above) or in_cell
        return not (is_indented and abs(indent) < 0.5) and not starts_with_field(line.text)
    return indent < 0.9 or not above.text[0].isalpha() or leading_label(above.text) is not None


def _is_stacked_title(rows: Sequence[Row], row: Row) -> bool:
    """Bold lines set close, such as a statement's company, name and date."""
    above, line = rows[-1].line, row.line
    if len(rows) > 2 or any(each.line.bold < len(each.line.text) or len(each.parts) > 1 for each in (*rows, row)):
        return False
    aligned = abs(line.bbox[0] - above.bbox[0]) < 2 or (row.is_centred and rows[-1].is_centred)
    close = 0 < row.middle - rows[-1].middle < 1.35 * em(above) and not row.after_break
    return aligned and close and not is_wide(above.text[-1]) and not starts_with_field(line.text)


def _is_nearly_full(rows: Sequence[Row], row: Row) -> bool:
    """Quotations have a margin of their own, and text that was wrapped before printing has a ragged one."""
    last = rows[-1]
    x0, _, x1, _ = last.line.bbox
    if x1 - x0 < 18 * em(last.line) or len(last.parts) > 2 or starts_with_field(row.line.text):
        return False
    if len(rows) > 1 and abs(rows[-2].line.bbox[2] - x1) < em(last.line):
        return True
    is_heading = len(rows) == 1 and (last.line.bold >= len(last.line.text) or last.line.text.istitle())
    return not is_wide(last.line.text[-1]) and not is_heading and x1 - last.left > 0.78 * (last.right - last.left)


def _is_spaced_off(rows: Sequence[Row], row: Row, leading: float, stopped: bool) -> bool:
    last = rows[-1]
    step = row.middle - last.middle
    if row.after_break or row.line.page != last.line.page or step < 0:
        return False
    usual = leading * em(last.line)
    if (
        len(rows) > 1
        and not last.after_break
        and rows[-2].line.page == last.line.page
        and last.middle > rows[-2].middle
    ):
        usual = last.middle - rows[-2].middle
    elif is_wide(last.line.text[-1]) and not stopped:
        # Chinese documents change their line spacing from one part to the next.
        usual = max(usual, 1.9 * em(last.line))
    return step > usual * (1.22 if stopped and not row.line.ocr else 1.5)


def is_full(row: Row, following: Row, in_cell: bool = False) -> bool:
    """Was there no room on `row` for the first word of `following`?"""
    line = row.line
    room = row.right - line.bbox[2]
    if row.is_centred or (in_cell and _is_balanced(row)):
        room += line.bbox[0] - row.left
    if room < em(line):
        return True
    edges = extents(following.line)
    word = edges[len(first_word(following.line.text)) - 1, 1] - edges[0, 0]
    # In a narrow cell, a little room left is already a sign that the line was ended on purpose.
    return bool(room < word + min(1.3 * em(line), max(0.6 * em(line), 0.08 * (row.right - row.left))))


def _is_reference(rows: Sequence[Row], row: Row, label: Label, indent: float) -> bool:
    """A wrapped sentence may bring "(30) days" or "第三章" to the start of a line."""
    first, above, rest = rows[0], rows[-1].line, row.line.text[label.end :].lstrip()
    if len(row.parts) > 1 or (row.line.bold and above.bold < len(above.text)) or (row.is_centred and rest):
        return False
    own = leading_label(first.line.text)
    first_indent = (row.line.bbox[0] - row.left - first.line.bbox[0] + first.left) / em(above)
    if own and own.style == label.style and abs(first_indent) < 0.5 and comes_next(own, label):
        return False
    if rest[:1].islower() or _CITED.match(rest):
        return True
    if (
        label.kind not in ("clause", "item")
        and not _PUNCTUATION.search(rest)
        and row.right - row.line.bbox[2] > 6 * em(above)
    ):
        return False
    is_heading = len(rows) == 1 and own and abs(indent) < 0.5 and label.number.startswith(f"{own.number}.")
    return indent < 0.9 and not is_heading and label.style != "一、"
