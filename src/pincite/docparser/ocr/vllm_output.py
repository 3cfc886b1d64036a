"""Unlimited-OCR's output: `<|det|>label [x0, y0, x1, y1]<|/det|>text` for each block, with tables in HTML."""

import re
from typing import Any

import lxml.html
import numpy as np

from pincite.docparser.layout import Line, PageLayout, Paragraph, Role, Table, TableCell
from pincite.language.folding import has_han
from pincite.model.document import Note, Page, Rect

_BLOCK = re.compile(r"<\|det\|>\s*([\w ]*?)\s*\[+([^<]*?)\]+\s*<\|/det\|>")
_SPECIAL_TOKEN = re.compile(r"<\|ref\|>.*?<\|/ref\|>|<\|det\|>[^<]*|<[|｜][^<>]*[|｜]>")
_SCALE = 999
_MOST_SPANNED = 200
_ROLES: dict[str, Role] = {
    **dict.fromkeys(("title", "sub_title"), "heading"),
    **dict.fromkeys(("header", "footer", "page_number"), "furniture"),
    **dict.fromkeys(("footnote", "page_footnote"), "footnote"),
}


def read_output(output: str, page: Page) -> PageLayout:
    layout, whole = PageLayout(page, []), (0.0, 0.0, page.width, page.height)
    before, *parts = _BLOCK.split(output)
    for label, numbers, content in [("text", "", before), *zip(parts[::3], parts[1::3], parts[2::3], strict=True)]:
        if not (content := _SPECIAL_TOKEN.sub("", content).strip()):
            continue
        box = _box(numbers, page)
        if box is None:
            layout.warnings = [
                Note("ocr_no_boxes", "The OCR model gave text without a place; it is boxed as the page.")
            ]
        box = box or whole
        for piece in re.split(r"(<table\b.*?(?:</table>|$))", content, flags=re.DOTALL):
            if not piece.startswith("<table"):
                layout.lines += _lines(piece, box, _ROLES.get(label, "body"))
            elif (table := _table(piece, box)).rows:
                layout.tables.append(table)
    return layout


def _box(numbers: str, page: Page) -> Rect | None:
    found = [min(int(number), _SCALE) / _SCALE for number in re.findall(r"\d{1,6}", numbers)]
    if len(found) < 4:
        return None
    xs, ys = found[0::2], found[1::2]
    return (min(xs) * page.width, min(ys) * page.height, max(xs) * page.width, max(ys) * page.height)


def _lines(content: str, box: Rect, role: Role | None) -> list[Line]:
    """Every character is cited with its block's box. Only the layout rules see the block cut into its paragraphs."""
    marked = (re.sub(r"^#+ |\*\*", "", " ".join(line.split())) for line in content.splitlines())
    texts = [text for text in marked if text.strip()]
    x0, y0, x1, y1 = box
    ems = sum(1 if has_han(char) else 0.5 for text in texts for char in text)
    size = min((y1 - y0) / max(len(texts), 1) / 1.2, ((x1 - x0) * (y1 - y0) / max(ems, 1) / 1.5) ** 0.5)
    lines = []
    for index, text in enumerate(texts):
        top, bottom = (y0 + (y1 - y0) * share / len(texts) for share in (index, index + 1))
        boxes = np.tile(np.array(box, np.float32), (len(text), 1))
        edges = np.linspace(x0, x1, len(text) + 1, dtype=np.float32)
        spans = np.column_stack([edges[:-1], edges[1:]])
        lines.append(Line(text, 1, boxes, (x0, top, x1, bottom), size, 0, True, role, spans))
    return lines


def _table(html: str, box: Rect) -> Table:
    root: Any = lxml.html.fromstring(f"<div>{re.sub(r'<br ?/?>', chr(10), html)}</div>")
    rows = [row for row in root.iter("tr") if len(list(row.iterancestors("table"))) <= 1]
    table, covered = Table([], bbox=box), set[tuple[int, int]]()
    for index, row in enumerate(rows):
        table.rows.append([])
        column = 0
        for cell in row.iterchildren("td", "th"):
            while (index, column) in covered:
                column += 1
            across, down = _span(cell.get("colspan")), min(_span(cell.get("rowspan")), len(rows) - index)
            covered.update((index + below, column + right) for below in range(down) for right in range(across))
            paragraphs = [Paragraph([line]) for line in _lines(cell.text_content(), box, None)]
            table.rows[-1].append(TableCell(paragraphs, column, across, down))
    return table


def _span(text: str | None) -> int:
    return min(max(int(text[:6]), 1), _MOST_SPANNED) if text and text.isdecimal() else 1
