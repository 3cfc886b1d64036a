"""Which printed lines belong to one paragraph."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from pincite.docparser.layout import Paragraph, Role
from pincite.docparser.pages.rows import Row, em, extents
from pincite.docparser.wrapping import ends_sentence, first_word, is_wide, starts_with_bullet, starts_with_field
from pincite.language.labels import leading_label

USUAL_LEADING = 1.5  # ems from one line to the next, where a document does not show its own
_LEADERS = ("....", "……", ". . .", "····")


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
    if above.role != line.role or abs(em(line) - size) > size * (0.3 if line.ocr else 0.13 if stopped else 0.2):
        return False
    if _is_spaced_off(rows, row, leading, stopped) or any(dots in above.text[-24:] for dots in _LEADERS):
        return False
    label = leading_label(line.text)
    if line.text[0].islower() and not label and not stopped and (in_cell or above.bbox[2] - last.left > 12 * size):
        return not starts_with_field(line.text)
    if not is_full(last, row, in_cell) or starts_with_bullet(line.text):
        return False
    indent = (line.bbox[0] - row.left - above.bbox[0] + last.left) / size
    if in_cell and _is_balanced(last) and _is_balanced(row) and abs(indent) < 2 and not stopped:
        indent = 0
    if len(rows) > 1 and indent > 0.9 and not (row.is_centred and not stopped):
        return False
    if label:
        return not stopped and _is_reference(rows, row, label.end, indent)
    if above.bold >= len(above.text) and not line.bold and len(rows) == 1 and not in_cell:
        return above.bbox[2] > last.right - 2 * size
    if starts_with_field(line.text) and indent > -0.9 and len(rows) == 1 and starts_with_field(above.text):
        return False
    if stopped and is_wide(above.text[-1]):
        # A first line that is indented as far as the one before it starts a paragraph of its own.
        return not (len(rows) == 1 and abs(indent) < 0.5) and not starts_with_field(line.text)
    return not (
        stopped and len(rows) == 1 and indent > 0.9 and not leading_label(above.text) and above.text[0].isalpha()
    )


def _is_spaced_off(rows: Sequence[Row], row: Row, leading: float, stopped: bool) -> bool:
    last = rows[-1]
    step = row.middle - last.middle
    if row.line.page != last.line.page or step < 0:
        return False
    usual = leading * em(last.line)
    if len(rows) > 1 and rows[-2].line.page == last.line.page and last.middle > rows[-2].middle:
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
    return bool(room < word + em(line) * (0.6 if in_cell else 1.2))


def _is_reference(rows: Sequence[Row], row: Row, label_end: int, indent: float) -> bool:
    """A wrapped sentence may bring "(30) days" or "第三章" to the start of a line."""
    above, rest = rows[-1].line, row.line.text[label_end:].lstrip()
    if len(row.parts) > 1 or (row.line.bold and above.bold < len(above.text)):
        return False
    if rest[:1].islower() or rest[:1] in "条款项目的和及或、，。；）”,.;)":
        return True
    own, new = leading_label(rows[0].line.text), leading_label(row.line.text)
    if own and new and own.style.split(".")[0] == new.style.split(".")[0] and len(rows) == 1 and abs(indent) < 0.5:
        return False
    first_indent = (row.line.bbox[0] - row.left - rows[0].line.bbox[0] + rows[0].left) / em(above)
    return not (own and new and own.style == new.style and abs(first_indent) < 0.5) and indent < 0.9
