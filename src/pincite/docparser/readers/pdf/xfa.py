"""A dynamic XFA form has only a placeholder page. Its captions and values stand in XML beside it."""

import re
from collections import defaultdict, deque
from typing import TYPE_CHECKING, Any

import pymupdf

from pincite.docparser.layout import Block, Line, Paragraph

if TYPE_CHECKING:
    from lxml.etree import _Element


def form_blocks(pdf: Any) -> list[Block] | None:
    """One paragraph for each text and each filled field; None if the file is no such form."""
    catalog = pdf.pdf_catalog()
    kind, streams = pdf.xref_get_key(catalog, "AcroForm/XFA")
    if kind == "null":
        return None
    try:
        if kind == "xref" and not pdf.xref_is_stream(number := int(streams.split()[0])):
            streams = pdf.xref_object(number)
        data = b"".join(pdf.xref_stream(int(number)) or b"" for number in re.findall(r"(\d+) 0 R", streams))
    except (RuntimeError, ValueError, pymupdf.mupdf.FzErrorBase):
        data = b""
    if pdf.xref_get_key(catalog, "NeedsRendering")[1] != "true" and not re.search(rb"dynamicRender\s*>required", data):
        return None
    from lxml import etree

    root = etree.fromstring(data or b"<xdp/>", etree.XMLParser(recover=True, resolve_entities=False, no_network=True))
    return [] if root is None else [Paragraph([Line(text)]) for text in _texts(root) if text]


def _texts(root: "_Element") -> list[str]:
    values: dict[str, deque[str]] = defaultdict(deque)
    for node in root.iterfind("{*}datasets/{*}data//{*}*"):
        if not len(node):
            values[node.tag.rpartition("}")[2]].append(_words(node))
    texts = []
    for node in root.iterfind("{*}template//{*}*"):
        tag, name = node.tag.rpartition("}")[2], node.get("name", "")
        if any(each.get("presence") in ("hidden", "invisible") for each in (node, *node.iterancestors())):
            values.pop(name, None)
        elif tag == "draw" and node.find("{*}value/{*}image") is None:
            texts.append(_words(node.find("{*}value")))
        elif tag == "field" and values[name] and (value := values[name].popleft()):
            caption = _words(node.find("{*}caption/{*}value")).rstrip(":：") or name
            if node.find("{*}ui/{*}checkButton") is not None:
                texts.append(f"{'☑' if value == (_words(node.find('{*}items/{*}*')) or '1') else '☐'} {caption}")
            elif node.find("{*}ui/{*}imageEdit") is None:
                texts.append(f"{caption}: {value}")
            else:
                values.pop(name)
    # The further rows of a table, and data that is bound to a field of another name.
    return texts + [f"{name}: {value}" for name, rest in values.items() for value in rest if 0 < len(value) < 5000]


def _words(node: "_Element | None") -> str:
    return "" if node is None else " ".join("".join(map(str, node.itertext())).split())
