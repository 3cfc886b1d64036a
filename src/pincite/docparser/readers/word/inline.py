"""The content of one paragraph as Word shows it: runs, fields, form controls and symbols."""

import re
from dataclasses import dataclass, field

from pincite.docparser.readers.package import Element, W, number, switch
from pincite.docparser.readers.pdf.symbols import symbol_table
from pincite.docparser.readers.word.equations import M, linear, with_field_fractions
from pincite.docparser.readers.word.number_formats import format_number
from pincite.docparser.readers.word.numbering import Numbering
from pincite.docparser.readers.word.styles import ParagraphFormat, RunFormat, Styles
from pincite.docparser.superscripts import superscript

_W14 = "{http://schemas.microsoft.com/office/word/2010/wordml}"
MC = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
_CHARACTERS = {W + "tab": " ", W + "ptab": " ", W + "br": "\n", W + "cr": "\n", W + "noBreakHyphen": "-"}
_UNSHOWN = {W + name for name in ("pPr", "rPr", "sdtPr", "sdtEndPr", "rt", "rubyPr")}
_GRAPHICS = (W + "drawing", W + "pict", W + "object")
_PAGE_FIELD = re.compile(r"\s*(?:NUM|SECTION)?PAGES?\b", re.IGNORECASE)
_SPACES = str.maketrans(dict.fromkeys("\t\n\r\x85\u2028\u2029", " ") | {"\x7f": None})


@dataclass(slots=True)
class Content:
    pieces: list[tuple[str, RunFormat]] = field(default_factory=list)  # "\n" is a line break
    graphics: list[Element] = field(default_factory=list)
    note_references: list[Element] = field(default_factory=list)
    in_contents: bool = False
    hidden_characters: int = 0


@dataclass(slots=True)
class _Field:
    form: Element | None
    instruction: str = ""
    showing_result: bool = False
    has_result: bool = False


class InlineReader:
    """One for each story (the body, a header, a note), because a field may run over many paragraphs."""

    def __init__(self, styles: Styles, numbering: Numbering, is_running: bool) -> None:
        """In a running header or footer, a page number is only what Word last happened to store."""
        self._is_running = is_running
        self._styles, self._numbering = styles, numbering
        self._fields: list[_Field] = []
        self._automatic_numbers = 0

    def read(self, paragraph: Element, style: ParagraphFormat) -> Content:
        content = Content()
        self._walk(paragraph, style, style.run, content)
        # An instruction that is never closed must not swallow the rest of the document.
        self._fields = [open_field for open_field in self._fields if open_field.showing_result]
        return content

    def _walk(self, parent: Element, style: ParagraphFormat, run: RunFormat, content: Content) -> None:
        for node in parent:
            tag = node.tag
            if tag == W + "r":
                self._walk(node, style, self._styles.run(style.run, node.find(W + "rPr")), content)
            elif tag == M + "oMath":
                self._write_equation(linear(node).translate(_SPACES), run, content)
            elif tag == W + "t":
                self._write((node.text or "").translate(_SPACES).translate(symbol_table(run.font)), run, content)
            elif tag in _UNSHOWN:
                continue
            elif tag in _CHARACTERS:
                self._write(_CHARACTERS[tag], run, content)
            elif tag == W + "sym":
                self._write(_symbol(node.get(W + "char", ""), 16, node.get(W + "font", "")), run, content)
            elif tag == W + "instrText":
                self._instruct((node.text or "").translate(symbol_table(run.font)))
            elif tag == W + "fldChar":
                self._field_mark(node, style, run, content)
            elif tag == W + "fldSimple" and self._is_running and _PAGE_FIELD.match(node.get(W + "instr", "")):
                continue
            elif tag == W + "fldSimple" and node.find(f".//{W}t") is None:
                self._write(self._computed(_Field(None, node.get(W + "instr", "")), style), run, content)
            elif tag in (W + "footnoteReference", W + "endnoteReference", W + "commentReference"):
                content.note_references.append(node)
            elif tag in _GRAPHICS:
                content.graphics.append(node)
            elif tag == W + "sdt" and (box := checkbox_control(node)):
                self._write(box, run, content)
            elif tag == MC + "AlternateContent":
                if len(node):
                    self._walk(chosen_alternative(node), style, run, content)
            else:
                self._walk(node, style, run, content)

    def _write(self, text: str, run: RunFormat, content: Content) -> None:
        if self._fields and not all(open_field.showing_result for open_field in self._fields):
            self._instruct(text)
        elif self._is_running and any(_PAGE_FIELD.match(open_field.instruction) for open_field in self._fields):
            return
        elif run.hidden:
            content.hidden_characters += len(text.strip())
        elif text:
            if run.raised:
                text = superscript(text, "".join(before for before, _ in content.pieces[-2:]))
            content.pieces.append((text, run))
            for open_field in self._fields:
                open_field.has_result = True
                if text.strip() and open_field.instruction.upper().split()[:1] == ["TOC"]:
                    content.in_contents = True

    def _write_equation(self, text: str, run: RunFormat, content: Content) -> None:
        after_digit = bool(content.pieces) and content.pieces[-1][0][-1].isdigit()
        self._write(" " * (after_digit and text[:1].isdigit()) + text, run, content)

    def _instruct(self, text: str) -> None:
        if unfinished := [open_field for open_field in self._fields if not open_field.showing_result]:
            unfinished[-1].instruction += text

    def _field_mark(self, mark: Element, style: ParagraphFormat, run: RunFormat, content: Content) -> None:
        kind = mark.get(W + "fldCharType")
        if kind == "begin":
            self._fields.append(_Field(mark.find(W + "ffData")))
        elif kind == "separate" and self._fields:
            self._fields[-1].showing_result = True
        elif kind == "end" and self._fields and not (ended := self._fields.pop()).has_result:
            self._write_equation(self._computed(ended, style), run, content)

    def _computed(self, ended: _Field, style: ParagraphFormat) -> str:
        """What Word draws for the fields whose result it does not store."""
        if ended.form is not None:
            return _form_value(ended.form)
        name, _, arguments = ended.instruction.strip().partition(" ")
        match name.upper():
            case "EQ":
                return _overstruck(arguments)
            case "SYMBOL" if symbol := re.match(r'\s*(0x)?(\w+)(?:.*\\f\s*"([^"]+)")?', arguments):
                return _symbol(symbol[2], 16 if symbol[1] else 10, symbol[3] or "")
            case "MACROBUTTON":
                return arguments.strip().partition(" ")[2]
            case "LISTNUM":
                depth = re.search(r"\\l\s*([1-9])", arguments)
                return self._numbering.inline_label(style, int(depth[1]) - 1 if depth else None)
            case "AUTONUM":
                self._automatic_numbers += 1
                return f"{self._automatic_numbers}."
        return ""


def chosen_alternative(alternatives: Element) -> Element:
    """The same content is stored twice, for new and for old readers; an emoji has text only in the second."""
    first, last = alternatives[0], alternatives[-1]
    return last if first.find(f".//{W}t") is None and last.find(f".//{W}t") is not None else first


def checkbox_control(control: Element) -> str | None:
    box = control.find(f"{W}sdtPr/{_W14}checkbox")
    if box is None or len("".join(text.text or "" for text in control.iter(W + "t")).strip()) > 1:
        return None
    checked = box.find(_W14 + "checked")
    return "☑" if checked is not None and checked.get(_W14 + "val", "1") in ("1", "true") else "☐"


def _form_value(form: Element) -> str:
    if (box := form.find(W + "checkBox")) is not None:
        checked = switch(box, "checked")
        return "☑" if (switch(box, "default") if checked is None else checked) else "☐"
    if (menu := form.find(W + "ddList")) is not None:
        chosen = number(menu, "result")
        entries = dict(enumerate(entry.get(W + "val", "") for entry in menu.findall(W + "listEntry")))
        return entries.get((number(menu, "default") or 0) if chosen is None else chosen, "")
    return ""


def _overstruck(equation: str) -> str:
    """Word's "enclose characters" command is how Chinese forms tick a box: eq \\o\\ac(□,√)."""
    parts = re.search(r"\\o[^(]*\((.*?)[,;](.*)\)", equation, re.IGNORECASE)
    if not parts:
        return re.sub(r"\\\w+", "", with_field_fractions(equation)).strip()
    frame, inside = parts[1].strip(), parts[2].strip()
    if frame in ("□", "☐"):
        return "☑" if inside in ("√", "✓", "✔", "∨", "V", "v") else "☒" if inside in ("×", "x", "X") else frame + inside
    if frame == "○" and inside.isdecimal():
        return format_number(int(inside[:9]), "decimalEnclosedCircle")
    return inside


def _symbol(code: str, base: int, font: str) -> str:
    try:
        char = chr(int(code, base))
    except (ValueError, OverflowError):
        return "\ufffd"
    if char < " " or "\ud800" <= char <= "\udfff":
        return "\ufffd"
    # A symbol font's code is written with or without the private-use prefix F0.
    table = symbol_table(font)
    return table.get(ord(char) | 0xF000, char) if char <= "\xff" and font.lower() == "symbol" else char.translate(table)
