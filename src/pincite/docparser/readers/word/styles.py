"""The formatting that tells structure, resolved through the defaults and chains of styles."""

import re
from dataclasses import dataclass, replace
from typing import Any

from pincite.docparser.readers.package import Element, W, is_on, number, value

_SWITCHES = {W + "b": "bold", W + "u": "underlined", W + "vanish": "hidden", W + "strike": "struck"}
_SWITCHES[W + "dstrike"] = "struck"
_BODY_TEXT_LEVEL = 9


@dataclass(frozen=True, slots=True)
class RunFormat:
    bold: bool = False
    underlined: bool = False
    hidden: bool = False
    struck: bool = False
    raised: bool = False
    white: bool = False
    shaded: bool = False
    size: float = 10.0
    font: str = ""


@dataclass(frozen=True, slots=True)
class ParagraphFormat:
    run: RunFormat = RunFormat()
    style_ids: tuple[str, ...] = ()  # its own style first, then those it is based on
    outline_level: int = _BODY_TEXT_LEVEL
    centred: bool = False
    shaded: bool = False
    contents: bool = False
    list_id: int = 0
    list_level: int | None = None

    @property
    def heading_level(self) -> int | None:
        return self.outline_level + 1 if 0 <= self.outline_level < _BODY_TEXT_LEVEL else None


class Styles:
    def __init__(self, root: Element | None) -> None:
        styles = [] if root is None else root.findall(W + "style")
        self._styles = {style.get(W + "styleId", ""): style for style in styles}
        self._default_id = next(
            (
                style.get(W + "styleId", "")
                for style in styles
                if style.get(W + "type") == "paragraph" and style.get(W + "default") in ("1", "true", "on")
            ),
            "",
        )
        defaults = None if root is None else root.find(f"{W}docDefaults/{W}rPrDefault/{W}rPr")
        self._base = ParagraphFormat(run=_with_run_properties(RunFormat(), defaults))
        self._resolved: dict[str, ParagraphFormat] = {}

    def paragraph(self, properties: Element | None) -> ParagraphFormat:
        style_id = value(properties, "pStyle")
        return _with_paragraph_properties(
            self.named(style_id if style_id is not None and style_id in self._styles else self._default_id), properties
        )

    def run(self, base: RunFormat, properties: Element | None) -> RunFormat:
        for style in reversed(self._chain(value(properties, "rStyle")).values()):
            base = _with_run_properties(base, style.find(W + "rPr"))
        return _with_run_properties(base, properties)

    def named(self, style_id: str) -> ParagraphFormat:
        if style_id not in self._resolved:
            chain = self._chain(style_id)
            result = replace(self._base, style_ids=tuple(chain))
            for style in reversed(chain.values()):
                # Built-in styles keep their English names in every language; only their ids are translated.
                name = (value(style, "name") or "").lower()
                if heading := re.fullmatch(r"heading ([1-9])", name):
                    result = replace(result, outline_level=int(heading[1]) - 1)
                result = replace(
                    _with_paragraph_properties(result, style.find(W + "pPr")),
                    run=_with_run_properties(result.run, style.find(W + "rPr")),
                    contents=re.fullmatch(r"toc ([1-9]|heading)", name) is not None,
                )
            self._resolved[style_id] = result
        return self._resolved[style_id]

    def _chain(self, style_id: str | None) -> dict[str, Element]:
        chain: dict[str, Element] = {}
        while style_id is not None and style_id in self._styles and style_id not in chain:
            chain[style_id] = self._styles[style_id]
            style_id = value(chain[style_id], "basedOn")
        return chain


def _is_shading(element: Element) -> bool:
    is_plain = element.get(W + "val", "clear") in ("clear", "nil", "none", "white")
    return not is_plain or element.get(W + "fill", "auto").lower() not in ("auto", "ffffff")


def _with_run_properties(base: RunFormat, properties: Element | None) -> RunFormat:
    changes: dict[str, Any] = {}
    for child in () if properties is None else properties:
        if child.tag in _SWITCHES:
            changes[_SWITCHES[child.tag]] = is_on(child) or changes.get(_SWITCHES[child.tag], False)
        elif child.tag == W + "vertAlign":
            changes["raised"] = child.get(W + "val") == "superscript"
        elif child.tag == W + "color":
            changes["white"] = child.get(W + "val", "").upper() == "FFFFFF"
        elif child.tag in (W + "shd", W + "highlight") and _is_shading(child):
            changes["shaded"] = True
        elif child.tag == W + "sz" and (half_points := number(properties, "sz")):
            changes["size"] = half_points / 2
        elif child.tag == W + "rFonts" and (font := child.get(W + "ascii") or child.get(W + "hAnsi")):
            changes["font"] = font
    return replace(base, **changes) if changes else base


def _with_paragraph_properties(base: ParagraphFormat, properties: Element | None) -> ParagraphFormat:
    if properties is None:
        return base
    numbering, alignment = properties.find(W + "numPr"), value(properties, "jc")
    stated: dict[str, Any] = {
        "outline_level": number(properties, "outlineLvl"),
        "centred": None if alignment is None else alignment == "center",
        "shaded": any(map(_is_shading, properties.iterfind(W + "shd"))) or None,
        "list_id": number(numbering, "numId"),
        "list_level": number(numbering, "ilvl"),
    }
    return replace(base, **{name: given for name, given in stated.items() if given is not None})
