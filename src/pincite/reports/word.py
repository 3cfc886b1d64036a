"""A comparison as a Word file with tracked changes."""

import io
from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime
from itertools import count, pairwise
from typing import Any

from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Pt, RGBColor

from pincite.model.comparison import Comparison
from pincite.model.parse import Parse
from pincite.reports.blocks import Line, TableRow, blocks_of
from pincite.reports.formats import BaseOf
from pincite.reports.redline import Piece, excerpt, redline
from pincite.reports.text import Words, quantities_of, remarks_of, writable
from pincite.reports.word_tables import new_document

_TEXT_WIDTH = 8640  # twentieths of a point
_TAGS = {"delete": "w:del", "insert": "w:ins"}


def of_comparison(comparison: Comparison, base_of: BaseOf) -> bytes:
    """One contract is shown whole. Of several, which would run to thousands of pages, only what changed."""
    say, rows = Words.of(comparison), comparison.comparisons
    writer = _Writer(say)
    base = base_of(rows[0]) if len(rows) == 1 and rows[0].status == "succeeded" else None
    if base:
        # In the page header, so that the body is the contract and nothing else.
        lines = [f"{rows[0].document} · {say('compared_with', base=comparison.base)} · {say.outcome(rows[0])}"]
        lines += [note.message for note in (*comparison.notes, *rows[0].notes)]
        noted = Counter(note.message for change in rows[0].changes for note in change.notes)
        lines += [f"{number} × {message}" for message, number in noted.items()]
        writer.aside("\n".join(lines), writer.document.sections[0].header.paragraphs[0])
        writer.tracked(redline(base, rows[0].changes), base)
        return writer.saved()
    writer.document.add_heading(writable(say("compared_with", base=comparison.base)), 0)
    writer.aside("\n".join([say("changed_only"), *(note.message for note in comparison.notes)]))
    for row in rows:
        writer.document.add_heading(writable(row.document), 1)
        writer.aside("\n".join([say.outcome(row), *(note.message for note in row.notes)]))
        for change in row.changes:
            places = " → ".join(dict.fromkeys(filter(None, map(say.place, (change.old, change.new)))))
            facts = [say(change.kind), say(change.nature), places, *quantities_of(change), *remarks_of(change)]
            writer.aside(" · ".join(filter(None, facts)))
            writer.tracked(excerpt(change))
    return writer.saved()


def _heading_levels(base: Parse) -> dict[int, int]:
    """By where they start. A run-in heading is part of its paragraph."""
    headings = (s for s in base.sections if s.section_type in ("title", "attachment"))
    return {s.start: min(s.level, 4) for s in headings if base.text[s.end : s.end + 1] in ("\n", "")}


def _element(tag: str, *children: Any, **attributes: object) -> Any:
    element = OxmlElement(tag, {qn(f"w:{name}"): str(value) for name, value in attributes.items()})
    element.extend(children)
    return element


class _Writer:
    def __init__(self, say: Words) -> None:
        self.document = new_document(space_after=6)
        self._say, self._ids, self._now = say, count(1), datetime.now(UTC)
        self._end = self.document.element.body.sectPr

    def aside(self, text: str, paragraph: Any = None) -> None:
        paragraph = paragraph or self.document.add_paragraph()
        paragraph.paragraph_format.keep_with_next, paragraph.paragraph_format.space_after = True, Pt(2)
        font = paragraph.add_run(writable(text)).font
        font.size, font.color.rgb = Pt(8.5), RGBColor(0x55, 0x60, 0x70)

    def tracked(self, pieces: Iterable[Piece], base: Parse | None = None) -> None:
        levels = _heading_levels(base) if base else {}
        for block in blocks_of(pieces, base):
            # Not add_paragraph(), which searches the whole body each time.
            self._end.addprevious(self._paragraph(block, levels) if isinstance(block, Line) else self._table(block))

    def saved(self) -> bytes:
        self._end.addprevious(OxmlElement("w:p"))  # Word cannot end on a table or on a tracked paragraph mark
        self.document.save(buffer := io.BytesIO())
        return buffer.getvalue()

    def _paragraph(self, line: Line, heading_levels: dict[int, int]) -> Any:
        paragraph: Any = OxmlElement("w:p")
        if start := next((piece for piece in line.pieces if piece.action != "insert"), None):
            level = heading_levels.get(start.position)
            paragraph.style = f"Heading{level}" if level else None
        if line.mark:
            paragraph.get_or_add_pPr().append(_element("w:rPr", self._revision(line.mark)))
        paragraph.extend(self._run(piece.text, piece) for piece in line.pieces)
        return paragraph

    def _table(self, rows: list[TableRow]) -> Any:
        width = max(row.columns[-1] for row in rows) + 1
        style = _element("w:tblPr", _element("w:tblStyle", val="TableGrid"), _element("w:tblW", w=5000, type="pct"))
        grid = _element("w:tblGrid", *(_element("w:gridCol", w=_TEXT_WIDTH // width) for _ in range(width)))
        table = _element("w:tbl", style, grid)
        for row in rows:
            properties = _element("w:trPr", *[_element("w:gridBefore", val=row.columns[0])] * bool(row.columns[0]))
            properties.extend([self._revision(row.revision)] if row.revision else [])
            table.append(element := _element("w:tr", properties))
            for lines, (first, after) in zip(row.cells, pairwise([*row.columns, width]), strict=True):
                span = _element("w:tcPr", _element("w:gridSpan", val=after - first))
                element.append(_element("w:tc", span, *(self._paragraph(line, {}) for line in lines)))
        return table

    def _run(self, text: str, piece: Piece) -> Any:
        run = OxmlElement("w:r")
        for at, part in enumerate(writable(text).split("\t")):
            if at:
                run.append(OxmlElement("w:tab"))
            if part:
                run.append(
                    OxmlElement("w:delText" if piece.action == "delete" else "w:t", {qn("xml:space"): "preserve"})
                )
                run[-1].text = part
        if piece.action == "keep":
            return run
        (revision := self._revision(piece)).append(run)
        return revision

    def _revision(self, piece: Piece) -> Any:
        """The nature stands in the author's name, so Word can colour, filter and accept the changes by nature."""
        author = f"pincite ({self._say(piece.nature or 'substantive')})"
        return _element(_TAGS[piece.action], id=next(self._ids), author=author, date=f"{self._now:%Y-%m-%dT%H:%M:%SZ}")
