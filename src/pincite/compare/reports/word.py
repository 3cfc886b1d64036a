"""A comparison as a Word file with tracked changes."""

import io
from collections.abc import Iterable
from datetime import UTC, datetime
from itertools import count
from typing import Any

import docx
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Pt, RGBColor

from pincite.compare.reports import BaseOf
from pincite.compare.reports.redline import Piece, excerpt, redline
from pincite.compare.reports.text import Words, quantities_of, remarks_of, writable
from pincite.model.comparison import Comparison
from pincite.model.parse import Parse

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
        writer.aside("\n".join(lines), writer.document.sections[0].header.paragraphs[0])
        writer.tracked(redline(base, rows[0].changes), _heading_levels(base))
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
            writer.tracked(excerpt(change), {})
    return writer.saved()


def _heading_levels(base: Parse) -> dict[int, int]:
    """By where they start. A run-in heading is part of its paragraph."""
    headings = (s for s in base.sections if s.section_type in ("title", "attachment"))
    return {s.start: min(s.level, 4) for s in headings if base.text[s.end : s.end + 1] in ("\n", "")}


class _Writer:
    def __init__(self, say: Words) -> None:
        self.document: Any = docx.Document()
        self._say, self._ids, self._now = say, count(1), datetime.now(UTC)
        properties = self.document.core_properties
        properties.author, properties.comments, properties.created = "pincite", "", self._now
        normal = self.document.styles["Normal"]
        normal.font.name, normal.paragraph_format.space_after = "Calibri", Pt(6)
        normal.element.rPr.rFonts.set(qn("w:eastAsia"), "SimSun")
        self._end = self.document.element.body.sectPr

    def aside(self, text: str, paragraph: Any = None) -> None:
        paragraph = paragraph or self.document.add_paragraph()
        paragraph.paragraph_format.keep_with_next, paragraph.paragraph_format.space_after = True, Pt(2)
        font = paragraph.add_run(writable(text)).font
        font.size, font.color.rgb = Pt(8.5), RGBColor(0x55, 0x60, 0x70)

    def tracked(self, pieces: Iterable[Piece], heading_levels: dict[int, int]) -> None:
        paragraph = self._paragraph()
        for piece in pieces:
            position = piece.position
            for at, line in enumerate(piece.text.split("\n")):
                if at:
                    if piece.action != "keep":  # the paragraph mark is itself inserted or deleted
                        paragraph.get_or_add_pPr().append(mark := OxmlElement("w:rPr"))
                        mark.append(self._revision(piece))
                    paragraph = self._paragraph()
                if line:
                    if piece.action != "insert" and position in heading_levels:
                        paragraph.style = f"Heading{heading_levels[position]}"
                    paragraph.append(self._run(line, piece))
                position += len(line) + 1

    def saved(self) -> bytes:
        self.document.save(buffer := io.BytesIO())
        return buffer.getvalue()

    def _paragraph(self) -> Any:
        # Not add_paragraph(), which searches the whole body each time.
        self._end.addprevious(paragraph := OxmlElement("w:p"))
        return paragraph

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
        attributes = {
            "w:id": str(next(self._ids)),
            "w:author": f"pincite ({self._say(piece.nature or 'substantive')})",
            "w:date": f"{self._now:%Y-%m-%dT%H:%M:%SZ}",
        }
        return OxmlElement(_TAGS[piece.action], {qn(name): value for name, value in attributes.items()})
