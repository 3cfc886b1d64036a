"""Word's automatic numbers, counted as Word counts them."""

import re
from dataclasses import dataclass, field, replace

from pincite.docparser.readers.package import Element, W, number, switch, value
from pincite.docparser.readers.pdf.symbols import symbol_table
from pincite.docparser.readers.word.number_formats import format_number
from pincite.docparser.readers.word.styles import ParagraphFormat, Styles


@dataclass(frozen=True, slots=True)
class _Level:
    start: int = 1
    style: str = "decimal"
    pattern: str = ""
    legal: bool = False
    restart_after: int | None = None  # the deepest level, from 1, that restarts this one; 0 for never
    paragraph_style: str | None = None
    font: str = ""
    hidden: bool = False


@dataclass(slots=True)
class _List:
    levels: dict[int, _Level]
    counts: dict[int, int]  # shared by all lists of one abstract definition, which continue each other
    pending_restarts: set[int] = field(default_factory=set)


class Numbering:
    """Call `label` once for each paragraph, in the order of the document."""

    def __init__(self, root: Element | None, styles: Styles) -> None:
        self._lists: dict[int, _List] = {}
        if root is None:
            return
        abstracts = {item.get(W + "abstractNumId"): item for item in root.findall(W + "abstractNum")}
        instances = {item.get(W + "numId", ""): item for item in root.findall(W + "num")}
        counts: dict[str | None, dict[int, int]] = {}
        for list_id, instance in instances.items():
            abstract_id = value(instance, "abstractNumId")
            if link := value(abstracts.get(abstract_id), "numStyleLink"):
                abstract_id = value(instances.get(str(styles.named(link).list_id)), "abstractNumId")
            if abstract_id in abstracts and list_id.isdecimal():
                levels = {_depth(level): _level(level) for level in abstracts[abstract_id].findall(W + "lvl")}
                self._lists[int(list_id)] = _overridden(_List(levels, counts.setdefault(abstract_id, {})), instance)

    def label(self, paragraph: ParagraphFormat) -> str:
        return self._advance(paragraph.list_id, self._depth_of(paragraph))

    def inline_label(self, paragraph: ParagraphFormat, depth: int | None) -> str:
        """A LISTNUM field counts in its paragraph's list, one level down unless it names a level."""
        return self._advance(paragraph.list_id, self._depth_of(paragraph) + 1 if depth is None else depth)

    def _depth_of(self, paragraph: ParagraphFormat) -> int:
        if paragraph.list_level is not None or paragraph.list_id not in self._lists:
            return paragraph.list_level or 0
        linked = {level.paragraph_style: depth for depth, level in self._lists[paragraph.list_id].levels.items()}
        return next((linked[style_id] for style_id in paragraph.style_ids if style_id in linked), 0)

    def _advance(self, list_id: int, depth: int) -> str:
        items = self._lists.get(list_id)
        if not list_id or items is None or depth not in items.levels:
            return ""
        level, counts = items.levels[depth], items.counts
        for above, other in items.levels.items():
            if above <= depth and above in items.pending_restarts:
                items.pending_restarts.remove(above)
                if above == depth:
                    counts.pop(above, None)
                else:
                    counts[above] = other.start
            if above < depth:
                counts.setdefault(above, other.start)
            elif above > depth and (other.restart_after is None or depth < other.restart_after):
                counts.pop(above, None)
        counts[depth] = counts.get(depth, level.start - 1) + 1
        if level.hidden:
            return ""
        if level.style == "bullet":
            bullet = level.pattern.translate(symbol_table(level.font)).strip()
            return "•" if bullet == "o" or "\ue000" <= bullet <= "\uf8ff" else bullet

        def written(placeholder: re.Match[str]) -> str:
            shown = int(placeholder[1]) - 1
            other = items.levels.get(shown, _Level())
            style = "decimal" if level.legal and other.style not in ("decimalZero", "none") else other.style
            return "" if style == "bullet" else format_number(counts.get(shown, other.start), style)

        return re.sub(r"%([1-9])", written, level.pattern).strip()


def _depth(element: Element) -> int:
    depth = element.get(W + "ilvl", "")
    return int(depth) if depth.isdecimal() else 0


def _level(element: Element) -> _Level:
    fonts = element.find(f"{W}rPr/{W}rFonts")
    # A custom format stands in an AlternateContent, whose fallback comes last.
    styles = [style.get(W + "val", "") for style in element.iter(W + "numFmt")]
    return _Level(
        start=number(element, "start") or 0,
        style=styles[-1] if styles else "decimal",
        pattern=value(element, "lvlText") or "",
        legal=bool(switch(element, "isLgl")),
        restart_after=number(element, "lvlRestart"),
        paragraph_style=value(element, "pStyle"),
        font="" if fonts is None else fonts.get(W + "ascii", ""),
        hidden=bool(switch(element.find(W + "rPr"), "vanish")),
    )


def _overridden(items: _List, instance: Element) -> _List:
    for override in instance.findall(W + "lvlOverride"):
        depth, start = _depth(override), number(override, "startOverride")
        if (level := override.find(W + "lvl")) is not None:
            items.levels[depth] = _level(level)
        if start is not None and depth in items.levels:
            items.levels[depth] = replace(items.levels[depth], start=start)
            items.pending_restarts.add(depth)
    return items
