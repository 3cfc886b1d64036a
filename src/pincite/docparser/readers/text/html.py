"""HTML as a browser shows it: its paragraphs, lists and tables, with no markup."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

from pincite.docparser.layout import Block, Flow, Line, Paragraph, Table, TableCell
from pincite.docparser.superscripts import superscript
from pincite.model.document import Note

_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_BREAKING = {"p", "div", "br", "hr", "li", "ul", "ol", "blockquote", "pre", "center", "section", "dt", "dd", "caption"}
_PAGE_BREAKING = _BREAKING | {"nav", "header", "footer", "main", "article", "aside", "address", "figcaption", "summary"}
_STRUCK = {"s", "del", "strike"}
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BOLD = {"b", "strong", "u"}
_UNSEEN = {"script", "style", "title"}
_INLINE = {"a", "i", "em", "span", "font", "sub", "code", "ins", "img", "small", "mark", "input"}
_WRAPPERS = {"html", "head", "body", "meta", "link", "thead", "tbody", "tfoot", "col", "colgroup", "details", "summary"}
_SOFT_BREAK = re.compile(r"(?<=[\u3000-\u9fff\uff00-\uffef])\n(?=[\u3000-\u9fff\uff00-\uffef])")
_WARNINGS = {
    "hidden_text": "Text that the page does not display was left out.",
    "struck_text": "Text that is struck through but not deleted is read like any other.",
}
_TASKS = {"[ ] ": "☐ ", "[x] ": "☑ ", "[X] ": "☑ "}


def read_html(html: str, *, whole_page: bool = True) -> Flow:
    """In a whole page every tag is markup; in Markdown an unknown one is a blank, such as <Company name>."""
    reader = _HtmlReader(whole_page)
    reader.feed(html)
    reader.close()
    reader.end_paragraph()
    return Flow(reader.blocks, [Note(code, text) for code, text in _WARNINGS.items() if code in reader.warnings])


@dataclass
class _OpenTable:
    table: Table
    busy_until: dict[int, int] = field(default_factory=dict)  # for each column, the first row that no cell covers


class _HtmlReader(HTMLParser):
    def __init__(self, whole_page: bool) -> None:
        super().__init__()
        self._whole_page, self._breaking = whole_page, _PAGE_BREAKING if whole_page else _BREAKING
        self._hiding: list[str] = []  # the element that is not shown, and those of its kind open inside it
        self.warnings: set[str] = set()
        self.blocks: list[Block] = []
        self._text = self._marker = ""
        self._bold = self._bold_depth = self._table_depth = 0
        self._heading: int | None = None
        self._centred = self._raised = self._verbatim = False
        self._written: list[int | None] = []  # for each open list, its first number
        self._shown: list[int] = []
        self._open: _OpenTable | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {name: value or "" for name, value in attrs}
        if self._hiding:
            self._hiding += [tag] * (tag == self._hiding[0])
        elif tag in _UNSEEN or (tag in ("div", "span") and _HIDDEN.search(values.get("style", ""))):
            self._hiding = [tag]
        elif tag in self._breaking or tag in _HEADINGS:
            self.end_paragraph()
            self._heading = _HEADINGS.get(tag, self._heading)
            self._centred |= tag == "center" or values.get("align") == "center"
            self._verbatim |= tag == "pre"
            self._start_list_part(tag, values)
        elif tag in ("table", "tr", "td", "th"):
            self.end_paragraph()
            self._start_table_part(tag, values)
        elif tag in _BOLD:
            self._bold_depth += 1
        elif tag in _STRUCK:
            self.warnings.add("struck_text")
        elif tag == "sup":
            self._raised = True
        elif not (self._whole_page or tag in _INLINE or tag in _WRAPPERS):
            self.handle_data(self.get_starttag_text() or "")

    def handle_endtag(self, tag: str) -> None:
        if self._hiding:
            if tag == self._hiding[0]:
                self._hiding.pop()
            return
        if tag in self._breaking or tag in _HEADINGS or tag in ("table", "td", "th"):
            self.end_paragraph()
            self._heading, self._centred, self._verbatim = None, False, False
        if tag in ("ol", "ul") and self._shown:
            del self._shown[-1], self._written[-1]
        elif tag == "table" and self._table_depth:
            self._table_depth -= 1
            self._open = self._open if self._table_depth else None
        self._bold_depth = max(0, self._bold_depth - (tag in _BOLD))
        self._raised &= tag != "sup"

    def handle_data(self, data: str) -> None:
        if self._hiding:
            if data.strip() and self._hiding[0] not in _UNSEEN:
                self.warnings.add("hidden_text")
            return
        data = superscript(data, self._text) if self._raised else data
        *whole, last = data.split("\n") if self._verbatim else [data]
        for line in whole:
            self._text += line
            self.end_paragraph()
        if self._bold_depth and not self._text[self._bold :].strip():
            self._bold = len(self._text) + len(last)
        self._text += last

    def _start_list_part(self, tag: str, values: dict[str, str]) -> None:
        if tag in ("ol", "ul"):
            self._written.append(_integer(values.get("start", "")) if tag == "ol" else None)
            self._shown.append(0)
        elif tag == "li" and self._written:
            first, count = self._written[-1], self._shown[-1]
            self._shown[-1] += 1
            # A list written 1. 1. 1. counts up. One written 1. 2. 4. keeps its numbers, since clauses cite them.
            written = _integer(values.get("value", ""))
            number = None if first is None else written if written > first else first + count
            self._marker = "" if number is None else f"{number}{values.get('data-mark', '.')} "

    def _start_table_part(self, tag: str, values: dict[str, str]) -> None:
        self._table_depth += tag == "table"
        if self._table_depth != 1:
            return
        if tag == "table" or not self._open:
            self._open = _OpenTable(Table([]))
            self.blocks.append(self._open.table)
            return
        table, busy = self._open.table, self._open.busy_until
        if tag == "tr" or not table.rows:
            table.rows.append([])
        if tag != "tr":
            row, column = len(table.rows) - 1, 0
            while busy.get(column, 0) > row:
                column += 1
            across, down = (min(1000, max(1, _integer(values.get(name, "")))) for name in ("colspan", "rowspan"))
            busy.update(dict.fromkeys(range(column, column + across), row + down))
            table.rows[-1].append(TableCell([], column, across, down))
            if tag == "th" and row == 0:
                table.header_rows = 1

    def end_paragraph(self) -> None:
        text, bold = (" ".join(_SOFT_BREAK.sub("", part).split()) for part in (self._text, self._text[: self._bold]))
        self._text, self._bold = "", 0
        if not text:
            return
        text = _TASKS.get(text[:4], text[:4]) + text[4:]
        line = Line(self._marker + text, bold=len(self._marker + bold) if bold else 0)
        paragraph = Paragraph([line], "heading" if self._heading else "body", self._heading, self._centred)
        self._marker = ""
        if self._open and self._open.table.rows and self._open.table.rows[-1]:
            self._open.table.rows[-1][-1].paragraphs.append(paragraph)
        else:
            self.blocks.append(paragraph)


def _integer(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 10 else 1
