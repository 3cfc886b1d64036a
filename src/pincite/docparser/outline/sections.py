"""Entries into sections: spans in the text, levels and readable ids."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pincite.docparser.layout import Table
from pincite.docparser.outline.entries import Entry
from pincite.docparser.outline.writer import Writer
from pincite.language.labels import Label
from pincite.model.document import Rect, Row, Section, SectionType
from pincite.model.geometry import Geometry

_LABEL_PREFIXES = {"volume": "vol", "part": "part", "chapter": "ch", "section": "sec", "article": "art", "item": "item"}
_FAMILY_PREFIXES = {"附件": "att", "附录": "appendix", "附表": "table", "附图": "figure", "格式": "form"}
_TYPE_PREFIXES = {"paragraph": "p", "table": "t", "signature": "sig", "footnote": "fn", "furniture": "x"}


@dataclass(slots=True)
class Draft:
    type: SectionType
    parent: "Draft | None"
    start: int
    end: int
    label: Label | None = None
    rows: tuple[Row, ...] = ()
    subtree_end: int = 0
    id: str = ""
    level: int = 1


def write_entries(entries: Sequence[Entry], writer: Writer) -> list[Draft]:
    drafts: list[Draft] = []
    own: dict[Entry | None, Draft] = {}
    for entry in entries:
        writer.write("\n" if drafts else "")
        draft = Draft(entry.type, own.get(entry.parent), writer.length, 0, entry.label)
        if isinstance(entry.block, Table):
            draft.rows = writer.table(entry.block)
        else:
            writer.paragraph(entry.block)
        draft.end = writer.length
        own[entry] = draft
        drafts.append(draft)
        if entry.run_in:
            body = entry.text[entry.run_in :].lstrip()
            drafts.append(Draft("paragraph", draft, draft.end - len(body), draft.end))
            draft.end = draft.start + entry.run_in
    return drafts


def sections_of(drafts: Sequence[Draft], text: str, geometry: Geometry) -> tuple[Section, ...]:
    used: Counter[str] = Counter()
    for draft in drafts:
        prefix = f"{draft.parent.id}/" if draft.parent else ""
        stem = prefix + _name(draft, text)
        used[stem] += 1
        if draft.label or draft.type == "title":
            draft.id = stem if used[stem] == 1 else f"{stem}~{used[stem]}"
        else:
            draft.id = f"{stem}{used[stem]}"
        draft.level = draft.parent.level + 1 if draft.parent else 1
    for draft in reversed(drafts):
        draft.subtree_end = max(draft.subtree_end, draft.end)
        if draft.parent:
            draft.parent.subtree_end = max(draft.parent.subtree_end, draft.subtree_end)
    return tuple(_section(draft, text, *place) for draft, place in zip(drafts, _places(drafts, geometry), strict=True))


def _name(draft: Draft, text: str) -> str:
    if label := draft.label:
        if label.family:
            prefix = _FAMILY_PREFIXES.get(label.family, label.family)
        else:
            prefix = _LABEL_PREFIXES.get(label.kind, "att" if label.kind == "attachment" else "")
        return prefix + ("-" if prefix and label.number[:1].isalpha() else "") + label.number
    if draft.type == "title":
        return "h-" + "-".join(re.findall(r"[^\W_]+", text[draft.start : draft.end].lower())[:5])[:32]
    return _TYPE_PREFIXES[draft.type]


def _places(drafts: Sequence[Draft], geometry: Geometry) -> list[tuple[int | None, Rect | None]]:
    """Each section's first page, and its outline on that page."""
    lines = geometry.char_lines
    if not len(lines):
        return [(None, None)] * len(drafts)
    places: list[tuple[int | None, Rect | None]] = []
    for draft in drafts:
        own = lines[draft.start : draft.end]
        printed = np.flatnonzero(own >= 0)
        if not len(printed):
            places.append((None, None))
            continue
        page = int(geometry.line_pages[own[printed[0]]])
        if geometry.line_pages[own[printed[-1]]] != page or draft.rows:
            printed = printed[geometry.line_pages[own[printed]] == page]
        corners = geometry.char_boxes[draft.start : draft.end].take(printed, axis=0).T.copy()
        (x0, y0), (x1, y1) = corners[:2].min(axis=1).tolist(), corners[2:].max(axis=1).tolist()
        places.append((page, (round(x0, 2), round(y0, 2), round(x1, 2), round(y1, 2))))
    return places


def _section(draft: Draft, text: str, page: int | None, bbox: Rect | None) -> Section:
    label = draft.label
    return Section(
        section_id=draft.id,
        parent_id=draft.parent.id if draft.parent else None,
        level=draft.level,
        section_type=draft.type,
        text_content=text[draft.start : draft.end],
        start=draft.start,
        end=draft.end,
        subtree_end=draft.subtree_end,
        label=text[draft.start + label.start : draft.start + label.end] if label else None,
        label_kind=label.kind if label else None,
        number=(label.number or None) if label else None,
        page=page,
        bbox=bbox,
        rows=draft.rows,
    )
