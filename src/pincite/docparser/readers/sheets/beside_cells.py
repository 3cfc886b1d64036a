"""What a sheet shows besides its cells: text boxes, comments, and its printed header and footer."""

import re
from collections import Counter
from html import unescape

from pincite.docparser.layout import Line, Paragraph
from pincite.docparser.readers.drawing_text import shape_paragraphs
from pincite.docparser.readers.package import Element, Package
from pincite.docparser.readers.remarks import comment_paragraphs

_HEADER = re.compile(rb"<(?:\w+:)?(?:odd|even|first)(?:Header|Footer)\b[^>/]*>([^<]*)")
_HEADER_CODE = re.compile(r'&(?:"[^"]*"|K[\dA-Fa-f+-]{6}|\d+|[A-Z])')
_LEAST_PICTURE = 15_000 * 12_700**2  # 15,000 square points


def beside_cells(package: Package, part: str, source: bytes, counts: Counter[str]) -> list[Paragraph]:
    links = package.relationships(part).values()
    # A threaded comment is stored again as a plain one, with a preamble for older programs.
    threaded = {
        comment.get("ref") for link in links if link.kind == "threadedComment" for comment in package.xml(link.part)
    }
    paragraphs: list[Paragraph] = []
    for link in sorted(links, key=lambda link: link.kind != "drawing"):
        if link.kind == "drawing":
            paragraphs += _text_boxes(package.xml(link.part), counts)
        elif link.kind in ("comments", "threadedComment"):
            for comment in package.xml(link.part).iter("{*}comment", "{*}threadedComment"):
                words = "".join(node.text or "" for node in comment.iter("{*}t", "{*}text"))
                if words.strip() and (link.kind == "threadedComment" or comment.get("ref") not in threaded):
                    paragraphs += comment_paragraphs(f"{comment.get('ref')}: {words}", counts)
    for header in dict.fromkeys(_HEADER.findall(source[-20_000:])):
        for side in re.split(r"&[LCR]|\n", unescape(header.decode(errors="replace")).replace("&&", "＆")):
            if "&P" not in side and any(map(str.isalnum, words := " ".join(_HEADER_CODE.sub("", side).split()))):
                paragraphs.append(Paragraph([Line(words.replace("＆", "&"))], "furniture"))
    return paragraphs


def _text_boxes(drawing: Element, counts: Counter[str]) -> list[Paragraph]:
    paragraphs = []
    for shape in drawing.iter("{*}sp", "{*}pic", "{*}graphicFrame"):
        if (
            shape.find("{*}*/{*}cNvPr[@hidden='1']") is not None
            or next(shape.iterancestors("{*}Fallback"), None) is not None
        ):
            continue
        if shape.tag.endswith("}sp"):
            paragraphs += shape_paragraphs(shape, counts)
        else:
            sizes = [[each.get(side, "") for side in ("cx", "cy")] for each in shape.iterfind(".//{*}ext[@cx]")]
            areas = [int(cx) * int(cy) for cx, cy in sizes if cx.isdecimal() and cy.isdecimal()]
            counts["figure_not_read"] += not (areas and 0 < areas[0] < _LEAST_PICTURE)
    return paragraphs
