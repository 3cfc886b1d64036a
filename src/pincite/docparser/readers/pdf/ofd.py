"""An OFD document (GB/T 33190) redrawn as a PDF: its text, its lines and its pictures, each in its place.

Fonts are not taken over. Seals, annotations and attachments are not drawn.
"""

import posixpath
import re
from collections.abc import Iterator
from itertools import chain, repeat
from pathlib import Path
from typing import Any

import pymupdf

from pincite.docparser.readers.package import Element, Package, damaged
from pincite.model.errors import InputError
from pincite.model.settings import Settings

_POINTS = 72 / 25.4  # in a millimetre
_A4 = [0.0, 0.0, 210.0, 297.0]
_OPERATORS = {"S": ("m", 2), "M": ("m", 2), "L": ("l", 2), "B": ("c", 6), "Q": ("v", 4), "A": ("l", 7), "C": ("h", 0)}


def ofd_as_pdf(path: Path, settings: Settings) -> Any:
    pdf = pymupdf.open()
    with Package(path, settings) as package:
        try:
            for root in package.xml("OFD.xml").iterfind("{*}DocBody/{*}DocRoot"):
                _Document(package, _joined("", root.text)).draw(pdf, settings.max_pages)
        except (ValueError, IndexError, ArithmeticError) as error:
            raise damaged(f"it is no readable OFD document: {error}") from error
    if not pdf.page_count:
        raise damaged("it has no pages")
    return pdf


def _joined(folder: str, location: str | None) -> str:
    return posixpath.normpath(posixpath.join("/", folder, (location or "").strip())).lstrip("/")


def _numbers(text: str | None, usual: list[float]) -> list[float]:
    return [float(part) for part in text.split()] if text else usual


def _written(*numbers: float) -> str:
    return " ".join(f"{number:.4f}" for number in numbers)


class _Document:
    def __init__(self, package: Package, part: str) -> None:
        self._package, self._folder, self._root = package, posixpath.dirname(part), package.xml(part)
        self._templates = {each.get("ID"): each.get("BaseLoc") for each in self._root.iter("{*}TemplatePage")}
        self._pictures: dict[str | None, str] = {}
        for listing in self._root.iter("{*}PublicRes", "{*}DocumentRes"):
            self._note_pictures(_joined(self._folder, listing.text))

    def _note_pictures(self, part: str) -> None:
        if part in self._package:
            resources = self._package.xml(part)
            folder = _joined(posixpath.dirname(part), resources.get("BaseLoc"))
            for media in resources.iter("{*}MultiMedia"):
                self._pictures[media.get("ID")] = _joined(folder, media.findtext("{*}MediaFile"))

    def draw(self, pdf: Any, most_pages: int) -> None:
        entries = self._root.findall("{*}Pages/{*}Page")
        if pdf.page_count + len(entries) > most_pages:
            message = f"The file has more than the limit of {most_pages:,} pages."
            raise InputError("too_many_pages", message, "Split it, or raise PINCITE_MAX_PAGES.")
        usual = _numbers(self._root.findtext(".//{*}PageArea/{*}PhysicalBox"), _A4)
        for entry in entries:
            content = self._package.xml(part := _joined(self._folder, entry.get("BaseLoc")))
            for listing in content.iterfind("{*}PageRes"):
                self._note_pictures(_joined(posixpath.dirname(part), listing.text))
            *_, width, height = _numbers(content.findtext("{*}Area/{*}PhysicalBox"), usual)
            used = (self._templates.get(each.get("TemplateID")) for each in content.iterfind("{*}Template"))
            layers = [self._package.xml(_joined(self._folder, location)) for location in used if location]
            self._draw_page(pdf.new_page(width=width * _POINTS, height=height * _POINTS), [*layers, content])

    def _draw_page(self, page: Any, layers: list[Element]) -> None:
        commands = [f"q {_written(_POINTS, 0, 0, -_POINTS, 0, page.rect.height)} cm"]
        for node in chain.from_iterable(
            layer.iter("{*}TextObject", "{*}PathObject", "{*}ImageObject") for layer in layers
        ):
            x, y, width, height = _numbers(node.get("Boundary"), _A4)
            if node.get("Visible") == "false":
                continue
            if node.tag.endswith("ImageObject"):
                self._place_picture(page, node, pymupdf.Rect(x, y, x + width, y + height) * _POINTS)
                continue
            commands.append(
                f"q 1 0 0 1 {_written(x, y)} cm {_written(*_numbers(node.get('CTM'), [1, 0, 0, 1, 0, 0]))} cm"
            )
            commands += [_colour(node, "FillColor", "rg"), _colour(node, "StrokeColor", "RG")]
            commands += [*(_text(node) if node.tag.endswith("TextObject") else _path(node)), "Q"]
        for font in ("china-s", "cour"):
            page.insert_font(font)
        pdf, number = page.parent, page.parent.get_new_xref()
        pdf.update_object(number, "<<>>")
        pdf.update_stream(number, "\n".join([*commands, "Q"]).encode(), compress=False)
        pdf.xref_set_key(
            page.xref, "Contents", f"[{' '.join(f'{each} 0 R' for each in [*page.get_contents(), number])}]"
        )

    def _place_picture(self, page: Any, node: Element, rect: Any) -> None:
        part = self._pictures.get(node.get("ResourceID"), "")
        if part in self._package and not rect.is_empty:
            try:
                page.insert_image(rect, stream=self._package.read(part), keep_proportion=False)
            except pymupdf.mupdf.FzErrorBase as error:
                raise damaged(f"its picture {part} cannot be decoded") from error


def _colour(node: Element, name: str, operator: str) -> str:
    stated = node.find(f"{{*}}{name}")
    parts = [] if stated is None else stated.get("Value", "").split()
    levels = [int(part[1:], 16) if part[0] == "#" else float(part) for part in parts]
    return f"{_written(*(level / 255 for level in levels))} {operator}" if len(levels) == 3 else ""


def _steps(deltas: str | None) -> Iterator[float]:
    """ "g 3 4.2" stands for three steps of 4.2."""
    for count, step in re.findall(r"(?:g\s+(\d{1,6})\s+)?([-+\d.eE]+)", deltas or ""):
        yield from repeat(float(step), int(count or 1))


def _text(node: Element) -> Iterator[str]:
    size, x, y = float(node.get("Size", "3.5")), 0.0, 0.0
    is_bold = float(node.get("Weight", "400")) >= 600
    yield f"BT {2 * is_bold} Tr {size / 40:.4f} w"
    for code in node.iterfind("{*}TextCode"):
        x, y = float(code.get("X", x)), float(code.get("Y", y))
        across, down = _steps(code.get("DeltaX")), _steps(code.get("DeltaY"))
        for char in re.sub(r"\\([0-9A-Fa-f]{4})", lambda found: chr(int(found[1], 16)), code.text or ""):
            natural = size / 2 if char.isascii() else size
            rise = next(down, 0.0)
            advance = next(across, 0.0 if rise else natural)
            # Stretched to its advance, so that no gap is taken for a space.
            width = advance if 0.3 * natural < advance < (2.1 if char.isascii() else 1.3) * natural else natural
            font, scale, encoding = (
                ("cour", width / 0.6, "ascii") if char.isascii() else ("china-s", width, "utf-16-be")
            )
            yield f"/{font} 1 Tf {_written(scale, 0, 0, -size, x, y)} Tm <{char.encode(encoding, 'replace').hex()}> Tj"
            x, y = x + advance, y + rise
    yield "ET"


def _path(node: Element) -> Iterator[str]:
    yield f"{float(node.get('LineWidth', '0.353')):.4f} w"
    for letter, operands in re.findall(r"([SMLBQAC])([^SMLBQAC]*)", node.findtext("{*}AbbreviatedData") or ""):
        operator, count = _OPERATORS[letter]
        numbers = _numbers(operands, [])[:count]
        yield f"{_written(*(numbers[-2:] if letter == 'A' else numbers))} {operator}"
    is_filled = node.get("Fill") == "true" and node.find("{*}FillColor") is not None
    yield ("n", "S", "f", "B")[(node.get("Stroke") != "false") + 2 * is_filled]
