"""Reads a DOCX file from its XML, as Word shows it with all tracked changes accepted."""

import re
from collections import Counter
from itertools import takewhile
from pathlib import Path

from pincite.docparser.layout import Block, Flow, Line, Paragraph, Role, paragraphs_in
from pincite.docparser.readers.package import Element, Package, R, W, damaged, switch, value
from pincite.docparser.readers.remarks import comment_paragraphs, warnings_of
from pincite.docparser.readers.word.figures import Figure
from pincite.docparser.readers.word.inline import MC, Content, InlineReader, checkbox_control, chosen_alternative
from pincite.docparser.readers.word.number_formats import format_number
from pincite.docparser.readers.word.numbering import Numbering
from pincite.docparser.readers.word.revisions import accept_changes
from pincite.docparser.readers.word.styles import ParagraphFormat, RunFormat, Styles
from pincite.docparser.readers.word.tables import framed_cells, read_table
from pincite.docparser.unread import PackedPicture
from pincite.model.settings import Settings

_LEAST_WIDTH, _LEAST_HEIGHT, _LEAST_AREA = 150, 36, 15_000  # points; logos, seals and signatures are smaller
_BITMAP = re.compile(r"\.(?:png|jpe?g|tiff?|bmp|gif|webp)$", re.IGNORECASE)
_AROUND_PAGE_NUMBER = re.compile(r"(?:\W|\d{1,4}(?!\d)|page|of|[第共页頁])*+|\W*[ivx]+\W*", re.IGNORECASE)
_POINTS = {"pt": 1.0, "in": 72.0, "cm": 28.35, "mm": 2.835, "px": 0.75}
_EMU_PER_POINT = 12700


def read_docx(path: Path, settings: Settings) -> Flow:
    with Package(path, settings) as package:
        return _DocumentReader(package, None).read()


def read_docx_and_figures(path: Path, settings: Settings) -> tuple[Flow, list[Figure]]:
    """The pictures that OCR could read are returned, and not reported as unread."""
    figures: list[Figure] = []
    with Package(path, settings) as package:
        return _DocumentReader(package, figures).read(), figures


class _DocumentReader:
    def __init__(self, package: Package, figures: list[Figure] | None) -> None:
        self._package, self._figures = package, figures
        self._main = package.main_part("word/document.xml")
        self._links = package.relationships(self._main)
        self._counts: Counter[str] = Counter()
        self._styles = Styles(self._linked("styles"))
        self._numbering = Numbering(self._linked("numbering"), self._styles)
        self._notes = {
            (kind, note.get(W + "id")): note
            for kind in ("footnote", "endnote", "comment")
            if (part := self._linked(f"{kind}s")) is not None
            for note in part
        }
        self._note_counts: Counter[str] = Counter()
        self._is_paper_white = False

    def read(self) -> Flow:
        body = self._part(self._main).find(W + "body")
        if body is None:
            raise damaged("it holds no Word document")
        backdrops = (f"{W}background", ".//{*}anchor[@behindDoc='1']", ".//{*}shape", ".//{*}rect")
        self._is_paper_white = all(body.getroottree().find(each) is None for each in backdrops)
        blocks = self._story(body, "body") + self._headers_and_footers(body)
        counts = self._counts
        if self._figures:  # a table inside a cell keeps no place for a picture
            places = set(map(id, paragraphs_in(blocks)))
            counts["figure_not_read"] += sum(id(figure.place) not in places for figure in self._figures)
            self._figures[:] = [figure for figure in self._figures if id(figure.place) in places]
        return Flow(blocks, warnings_of(counts))

    def _part(self, name: str) -> Element:
        root = self._package.xml(name)
        self._counts["tracked_changes"] += accept_changes(root)
        return root

    def _linked(self, kind: str) -> Element | None:
        return next((self._part(link.part) for link in self._links.values() if link.kind == kind), None)

    def _headers_and_footers(self, body: Element) -> list[Block]:
        ids = dict.fromkeys(use.get(R + "id", "") for use in body.iter(W + "headerReference", W + "footerReference"))
        distinct: dict[str, Block] = {}
        parts = {link_id: link.part for link_id, link in self._links.items() if link.kind in ("header", "footer")}
        for part in (parts[link_id] for link_id in ids if link_id in parts):
            for paragraph in paragraphs_in(self._story(self._part(part), "furniture")):
                if not _AROUND_PAGE_NUMBER.fullmatch(paragraph.lines[0].text):
                    distinct.setdefault(paragraph.lines[0].text, paragraph)
        return list(distinct.values())

    def _story(self, root: Element, role: Role) -> list[Block]:
        return self._blocks(root, role, InlineReader(self._styles, self._numbering, role == "furniture"), None)

    def _blocks(self, parent: Element, role: Role, inline: InlineReader, notes: list[Block] | None) -> list[Block]:
        """Footnotes go to `notes`, if given, so that those of a table follow the whole table."""
        blocks: list[Block] = []
        run_in: tuple[Content, ParagraphFormat, str] | None = None
        for node in parent:
            own_notes: list[Block] = [] if notes is None else notes
            if node.tag == W + "p":
                properties = node.find(W + "pPr")
                style = self._styles.paragraph(properties)
                content = inline.read(node, style)
                mark = None if properties is None else properties.find(W + "rPr")
                joins_next = self._styles.run(style.run, mark).hidden or switch(mark, "specVanish")
                breaks_section = properties is not None and properties.find(W + "sectPr") is not None
                label = self._numbering.label(style) if content.pieces or not (joins_next or breaks_section) else ""
                if self._drop_unseen(content, style, node, role):
                    label = ""
                if run_in:
                    content.pieces[:0] = run_in[0].pieces
                    style, label, run_in = run_in[1], run_in[2], None
                if joins_next and content.pieces and (after := node.getnext()) is not None and after.tag == W + "p":
                    run_in = (content, style, label)
                else:
                    blocks += self._printed(content, style, label, role)
                self._counts["hidden_text"] += content.hidden_characters
                for graphic in content.graphics:
                    blocks += self._graphic(graphic, role)
                for reference in content.note_references:
                    own_notes += self._note(reference)
            elif node.tag == W + "tbl" and (cells := framed_cells(node)):
                blocks += [block for cell in cells for block in self._blocks(cell, role, inline, notes)]
            elif node.tag == W + "tbl":
                table = read_table(node, lambda cell, kept=own_notes: self._blocks(cell, role, inline, kept))  # type: ignore[misc]
                blocks += [table] if paragraphs_in([table]) else []
            elif node.tag == W + "sdt" and (box := checkbox_control(node)):
                blocks.append(Paragraph([Line(box)], role))
            elif node.tag == W + "sdt":
                gallery = value(node.find(f"{W}sdtPr/{W}docPartObj"), "docPartGallery")
                inside = self._blocks(node, role, inline, notes)
                if gallery == "Table of Contents":
                    _mark_contents(inside)
                blocks += inside
            elif node.tag in (W + "sdtContent", W + "customXml"):
                blocks += self._blocks(node, role, inline, notes)
            elif node.tag == MC + "AlternateContent" and len(node):
                blocks += self._blocks(chosen_alternative(node), role, inline, notes)
            elif node.tag == W + "altChunk":
                self._counts["part_not_read"] += 1
            if notes is None:
                blocks += own_notes
        return blocks

    def _drop_unseen(self, content: Content, style: ParagraphFormat, node: Element, role: Role) -> bool:
        """Takes out what is struck through, or white on white paper. Says whether that was all."""
        if not any(run.struck or run.white for _, run in content.pieces):
            return False
        is_framed = next(node.iterancestors(W + "tc", W + "txbxContent"), None) is not None
        on_paper = self._is_paper_white and role == "body" and not (style.shaded or is_framed)
        kept: list[tuple[str, RunFormat]] = []
        after_gap = False
        for text, run in content.pieces:
            if text != "\n" and (run.struck or (on_paper and run.white and not run.shaded)):
                self._counts["struck_text" if run.struck else "hidden_text"] += len(text.strip())
                after_gap = True
            else:
                kept.append((text.lstrip(" ") if after_gap and kept and kept[-1][0].endswith(" ") else text, run))
                after_gap = False
        content.pieces = kept
        return not any(text.strip() for text, _ in kept)

    def _printed(self, content: Content, style: ParagraphFormat, label: str, role: Role) -> list[Block]:
        if role == "body" and (content.in_contents or style.contents):
            role = "furniture"
        level = style.heading_level if role == "body" else None
        lines = _lines(content.pieces, label, is_heading=level is not None)
        return [Paragraph([line], role, None if index else level, style.centred) for index, line in enumerate(lines)]

    def _graphic(self, graphic: Element, role: Role) -> list[Block]:
        blocks: list[Block] = []
        boxes = list(graphic.iter(W + "txbxContent"))
        for box in boxes:
            if not any(outer in boxes for outer in box.iterancestors(W + "txbxContent")):
                blocks += self._story(box, role)
        is_picture = next(graphic.iter("{*}blip", "{*}imagedata", "{*}chart", "{*}relIds"), None) is not None
        width, height = _size(graphic)
        is_large = width >= _LEAST_WIDTH and height >= _LEAST_HEIGHT and width * height >= _LEAST_AREA
        # However small, an equation of the old editor is a picture of figures.
        is_large |= any("Equation" in each.get("ProgID", "") for each in graphic.iter("{*}OLEObject"))
        if not (is_picture and is_large) or role == "furniture":
            return blocks
        if self._figures is not None and role == "body" and not boxes and (picture := self._bitmap(graphic)):
            self._figures.append(Figure(picture, (width, height), place := Paragraph([Line("")])))
            return [place]
        self._counts["figure_not_read"] += 1
        return blocks

    def _bitmap(self, graphic: Element) -> PackedPicture | None:
        """The one picture that a graphic shows. That of an embedded object is only a preview."""
        uses = list(graphic.iter("{*}blip", "{*}imagedata"))
        link = self._links.get(uses[0].get(R + "embed") or uses[0].get(R + "id", "")) if len(uses) == 1 else None
        if not link or not _BITMAP.search(link.part) or graphic.tag == W + "object":
            return None
        cuts = [cut.get(side, "") for cut in graphic.iter("{*}srcRect") for side in "ltrb"][:4] or [""] * 4
        return PackedPicture(
            link.part, tuple(min(int(cut[:6]) / 100_000, 0.99) if cut.isdecimal() else 0 for cut in cuts)
        )

    def _note(self, reference: Element) -> list[Block]:
        """The mark stays out of the sentence, where it would change a number that stands before it."""
        kind = reference.tag.removeprefix(W).removesuffix("Reference")
        note = self._notes.pop((kind, reference.get(W + "id")), None)
        paragraphs = [] if note is None else paragraphs_in(self._story(note, "footnote"))
        if kind == "comment":
            return list(comment_paragraphs(" ".join(each.lines[0].text for each in paragraphs), self._counts))
        if reference.get(W + "customMarkFollows") not in ("1", "true"):
            self._note_counts[kind] += 1
            if paragraphs:
                mark = format_number(self._note_counts[kind], "decimal" if kind == "footnote" else "lowerRoman")
                first = paragraphs[0].lines[0]
                first.text, first.bold = f"{mark} {first.text}", 0
        return list(paragraphs)


def _lines(pieces: list[tuple[str, RunFormat]], label: str, is_heading: bool) -> list[Line]:
    """People end paragraphs with line breaks, so a break parts them, except inside a title or a sentence."""
    groups: list[list[tuple[str, RunFormat]]] = [[]]
    for piece in pieces:
        if piece[0] == "\n":
            groups.append([])
        else:
            groups[-1].append(piece)
    lines: list[Line] = []
    for line in (line for group in groups if (line := _line(group)).text):
        last = lines[-1] if lines else None
        in_title = is_heading and len(lines) == 1 and len(line.text) < 80 and not re.search(r"[。；;：:]", line.text)
        in_sentence = last and re.search(r"[A-Za-z,]$", last.text) and re.match(r"[a-z]{2,}\b(?![.)])", line.text)
        if last and (in_title or in_sentence):
            last.bold += 1 + line.bold if last.bold == len(last.text) and line.bold else 0
            last.text += " " + line.text
        else:
            lines.append(line)
    if label and lines:
        lines[0].text = f"{label} {lines[0].text}"
        lines[0].bold += len(label) + 1 if lines[0].bold else 0
    elif any(char.isalnum() or char in "☑☐" for char in label):
        lines.append(Line(label))
    return lines


def _line(pieces: list[tuple[str, RunFormat]]) -> Line:
    sizes: Counter[float] = Counter()
    for text, run in pieces:
        sizes[run.size] += len(text.strip())
    marked = takewhile(lambda piece: piece[1].bold or piece[1].underlined or piece[0].isspace(), pieces)
    lead = "".join(text for text, _ in marked).strip()
    whole = "".join(text for text, _ in pieces).strip()
    return Line(whole, size=sizes.most_common(1)[0][0] if sizes else 0.0, bold=len(lead))


def _mark_contents(blocks: list[Block]) -> None:
    """Adds the title above the entries, and no more: people often go on typing the document inside the control."""
    paragraphs = paragraphs_in(blocks)
    for paragraph in takewhile(lambda before: before.role != "furniture", paragraphs[:2]):
        if any(later.role == "furniture" for later in paragraphs[1:3]):
            paragraph.role, paragraph.level_hint = "furniture", None


def _size(graphic: Element) -> tuple[float, float]:
    for extent in graphic.iter("{*}extent"):
        sides = [extent.get("cx", ""), extent.get("cy", "")]
        width, height = (int(side[:12]) / _EMU_PER_POINT if side.isdecimal() else 0.0 for side in sides)
        return width, height
    for shape in graphic.iter("{*}shape"):
        sizes = re.findall(r"\b(?<!-)(?:width|height):(\d+(?:\.\d+)?)(pt|in|cm|mm|px)", shape.get("style", ""))
        if len(sizes) == 2:
            width, height = (float(size) * _POINTS[unit] for size, unit in sizes)
            return width, height
    return 0.0, 0.0
