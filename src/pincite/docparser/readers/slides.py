"""A PowerPoint deck: each slide's title as a heading, then its shapes from the top down, then its notes."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from pincite.docparser.layout import Block, Flow, Line, Paragraph, Table, TableCell
from pincite.docparser.readers.drawing_text import shape_paragraphs
from pincite.docparser.readers.package import Element, Package, R, Relationship
from pincite.docparser.readers.remarks import comment_paragraphs, warnings_of
from pincite.model.settings import Settings

_TITLES, _FURNITURE = ("title", "ctrTitle"), ("ftr", "hdr", "dt")
_LEAST_PICTURE = 15_000 * 12_700**2  # 15,000 square points
_ROW = 12_700 * 12  # shapes whose tops are this close stand side by side


def read_pptx(path: Path, settings: Settings) -> Flow:
    blocks: list[Block] = []
    counts: Counter[str] = Counter()
    with Package(path, settings) as package:
        main = package.main_part("ppt/presentation.xml")
        links = package.relationships(main)
        for entry in package.xml(main).iterfind("{*}sldIdLst/{*}sldId"):
            if link := links.get(entry.get(R + "id", "")):
                blocks += _slide(package, link.part, counts)
    return Flow(blocks, warnings_of(counts))


def _slide(package: Package, part: str, counts: Counter[str]) -> Iterator[Block]:
    slide, links = package.xml(part), package.relationships(part)
    if slide.get("show") in ("0", "false"):
        counts["hidden_slides"] += 1
        return
    for tree in slide.iterfind("{*}cSld/{*}spTree"):
        for shape in _shapes(tree):
            yield from _blocks(shape, package, links, counts)
    for link in links.values():
        if link.kind == "notesSlide":
            notes = (shape for shape in package.xml(link.part).iter("{*}sp") if _placeholder(shape) == "body")
            for paragraph in (each for shape in notes for each in shape_paragraphs(shape, counts)):
                yield Paragraph(paragraph.lines, "footnote")
        elif link.kind == "comments":
            for comment in package.xml(link.part).iter("{*}cm"):
                words = " ".join(node.text or "" for node in comment.iter("{*}text", "{*}t"))
                yield from comment_paragraphs(words, counts)


def _shapes(group: Element) -> Iterator[Element]:
    for shape in sorted(group, key=_place):
        if shape.tag.endswith("}AlternateContent") and len(shape):
            yield from _shapes(shape[0])
        elif shape.find("{*}*/{*}cNvPr[@hidden='1']") is None:
            yield from _shapes(shape) if shape.tag.endswith("}grpSp") else [shape]


def _placeholder(shape: Element) -> str | None:
    found = shape.find("{*}*/{*}nvPr/{*}ph")
    return None if found is None else found.get("type", "body")


def _pair(shape: Element, path: str, *names: str) -> list[int]:
    found = shape.find(f".//{{*}}xfrm/{{*}}{path}")
    return [int(text[:12]) if found is not None and (text := found.get(name, "")).isdecimal() else 0 for name in names]


def _place(shape: Element) -> tuple[bool, int, int]:
    x, y = _pair(shape, "off", "x", "y")
    return _placeholder(shape) not in _TITLES, round(y / _ROW), x


def _blocks(shape: Element, package: Package, links: dict[str, Relationship], counts: Counter[str]) -> list[Block]:
    if (table := shape.find(".//{*}tbl")) is not None:
        return [Table([_cells(row, counts) for row in table.iterfind("{*}tr")])]
    if (diagram := shape.find(".//{*}relIds")) is not None and (link := links.get(diagram.get(R + "dm", ""))):
        return list(shape_paragraphs(package.xml(link.part), counts))
    if shape.tag.endswith(("}pic", "}graphicFrame")):
        width, height = _pair(shape, "ext", "cx", "cy")
        counts["figure_not_read"] += not 0 < width * height < _LEAST_PICTURE
    paragraphs, kind = shape_paragraphs(shape, counts), _placeholder(shape)
    if kind in _TITLES and paragraphs:
        return [Paragraph([Line(" ".join(each.lines[0].text for each in paragraphs))], "heading", 1)]
    return [Paragraph(each.lines, "furniture" if kind in _FURNITURE else "body") for each in paragraphs]


def _cells(row: Element, counts: Counter[str]) -> list[TableCell]:
    cells = []
    for column, cell in enumerate(row.iterfind("{*}tc")):
        if not {cell.get("hMerge"), cell.get("vMerge")} & {"1", "true"}:
            spans = (cell.get(name, "") for name in ("gridSpan", "rowSpan"))
            across, down = (max(1, int(span[:3])) if span.isdecimal() else 1 for span in spans)
            cells.append(TableCell(shape_paragraphs(cell, counts), column, across, down))
    return cells
