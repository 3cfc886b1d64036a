"""HTML as a browser shows it: its paragraphs, lists and tables, with no markup."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from pincite.docparser.layout import Block, Flow, Line, Paragraph, Table, TableCell
from pincite.docparser.readers.remarks import warnings_of
from pincite.docparser.superscripts import superscript

_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|mso-hide\s*:\s*all", re.IGNORECASE)
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_TABLE_PARTS = ("table", "tr", "td", "th")
_BREAKING = {
    *("p", "div", "br", "hr", "li", "ul", "ol", "blockquote", "pre", "center", "section", "dt", "dd", "caption"),
    *("nav", "header", "footer", "main", "article", "aside", "address", "figcaption", "summary"),
    *_HEADINGS,
    *_TABLE_PARTS,
}
_SOFT_BREAK = re.compile(r"(?<=[\u3000-\u9fff\uff00-\uffef])\n(?=[\u3000-\u9fff\uff00-\uffef])")
_TASKS = {"[ ] ": "☐ ", "[x] ": "☑ ", "[X] ": "☑ "}


def read_html(html: str) -> Flow:
    from lxml import etree

    reader = _HtmlReader()
    # Old filings never close their <font>, and so nest deeper than a tree may.
    parser = etree.HTMLParser(target=reader, encoding="utf-8", huge_tree=True)  # type: ignore[arg-type, call-arg, unused-ignore]
    etree.fromstring(f"{html} ".encode(errors="replace"), parser)
    return Flow(reader.blocks, warnings_of(reader.counts))


@dataclass(frozen=True, slots=True)
class _Style:
    left_out: str | None = None  # the warning that counts such text
    heading: int | None = None
    bold: bool = False
    centred: bool = False
    raised: bool = False
    verbatim: bool = False

    def inside(self, tag: str, values: Mapping[str, str]) -> "_Style":
        left_out, css = self.left_out, values.get("style", "")
        if tag in ("script", "style", "title", "template"):
            left_out = "code"
        elif "hidden" in values or _HIDDEN.search(css):
            left_out = left_out or "hidden_text"
        elif tag in ("s", "del", "strike") or "line-through" in css.lower():
            left_out = left_out or "struck_text"
        return replace(
            self,
            left_out=left_out,
            heading=_HEADINGS.get(tag, self.heading),
            bold=self.bold or tag in ("b", "strong", "u"),
            centred=tag == "center" or values.get("align") == "center" or (self.centred and tag not in _TABLE_PARTS),
            raised=self.raised or tag == "sup",
            verbatim=self.verbatim or tag == "pre",
        )


@dataclass
class _OpenTable:
    table: Table
    busy_until: dict[int, int] = field(default_factory=dict)  # for each column, the first row that no cell covers


class _HtmlReader:
    """lxml's target, which is told of the start and end of every element, stated or implied."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.blocks: list[Block] = []
        self._styles = [_Style()]
        self._text = self._marker = ""
        self._bold = self._table_depth = 0
        self._written: list[int | None] = []  # for each open list, its first number
        self._shown: list[int] = []
        self._open: _OpenTable | None = None

    def start(self, tag: str, values: Mapping[str, str]) -> None:
        if tag in _BREAKING:
            self.close()
        self._styles.append(self._styles[-1].inside(tag, values))
        if tag in _TABLE_PARTS:
            self._start_table_part(tag, values)
        elif tag == "input" and values.get("type", "").lower() in ("checkbox", "radio"):
            self.data("☑" if "checked" in values else "☐")
        elif tag == "input" and values.get("type", "text").lower() in ("text", "number", "date"):
            self.data(values.get("value", ""))
        else:
            self._start_list_part(tag, values)

    def end(self, tag: str) -> None:
        if tag in _BREAKING:
            self.close()
        self._styles[max(1, len(self._styles) - 1) :] = []
        if tag in ("ol", "ul") and self._shown:
            del self._shown[-1], self._written[-1]
        elif tag == "table" and self._table_depth:
            self._table_depth -= 1
            self._open = self._open if self._table_depth else None

    def data(self, data: str) -> None:
        style = self._styles[-1]
        if style.left_out:
            self.counts[style.left_out] += len(data.strip())
            return
        data = superscript(data, self._text) if style.raised else data
        *whole, last = data.split("\n") if style.verbatim else [data]
        for line in whole:
            self._text += line
            self.close()
        if style.bold and not self._text[self._bold :].strip():
            self._bold = len(self._text) + len(last)
        self._text += last

    def _start_list_part(self, tag: str, values: Mapping[str, str]) -> None:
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

    def _start_table_part(self, tag: str, values: Mapping[str, str]) -> None:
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

    def close(self) -> None:
        """Ends the paragraph."""
        text, bold = (" ".join(_SOFT_BREAK.sub("", part).split()) for part in (self._text, self._text[: self._bold]))
        self._text, self._bold = "", 0
        if not text:
            return
        text = _TASKS.get(text[:4], text[:4]) + text[4:]
        line = Line(self._marker + text, bold=len(self._marker + bold) if bold else 0)
        style = self._styles[-1]
        paragraph = Paragraph([line], "heading" if style.heading else "body", style.heading, style.centred)
        self._marker = ""
        if self._open and self._open.table.rows and self._open.table.rows[-1]:
            self._open.table.rows[-1][-1].paragraphs.append(paragraph)
        else:
            self.blocks.append(paragraph)


def _integer(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 10 else 1
