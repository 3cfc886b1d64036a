"""Plain text into paragraphs, whether or not its lines were wrapped. Its words keep their order."""

import re
from itertools import groupby, pairwise

from pincite.docparser.layout import Block, Flow, Line, Paragraph, Table, TableCell
from pincite.docparser.wrapping import ends_sentence, first_word, is_wide, starts_with_bullet, starts_with_field
from pincite.language.labels import leading_label

_PAGE_MARK = re.compile(r"-+ ?\d{1,4} ?-+|page \d+(?: of \d+)?|第 ?\d+ ?页(?: ?共 ?\d+ ?页)?|<page>|[-=_*]{5,}", re.I)
# Text copied from a PDF often has a whole page on one line. A clause starts where a label follows a finished sentence.
_CLAUSE = (
    r"""(?:(?:Section|SECTION) )?\d{1,2}(?:\.\d{1,2}){1,3}\.? +[A-Z"“]|\d{1,2}\. +[A-Z][A-Za-z]|ARTICLE [-\dIVX]"""
)
_ITEM = r"\((?:[a-z]|[ivx]{2,4})\) "
_CLAUSE_START = re.compile(
    rf"""(?:(?<=[a-z)\]]{{2}}[.:;])|(?<=[\d)][.:;])|(?<=\.["”])|(?<=[A-Z]{{4}}\.))(?<!Sec\.)(?<!Art\.)(?<!Nos\.)"""
    rf"(?: +(?={_CLAUSE})|(?<!\d\.) +(?={_ITEM} *[A-Z])|  +(?={_ITEM}))"
    rf"|(?<=[A-Z]{{4}})(?<!SECTION)(?<!ARTICLE)(?<!CLAUSE)(?<!EXHIBIT)(?<!SECTIONS)"
    rf" +(?=(?:Section )?\d{{1,2}}\.0?1\.? +[A-Z])"
    rf"|(?<=\S)   +(?={_CLAUSE})"
)
_WIDEST_WRAP = 200


def read_plain(text: str) -> Flow:
    lines = text.splitlines()
    wrap = _wrap_width(lines)
    lines = [part for line in lines for part in (_CLAUSE_START.split(line) if len(line) > 300 else [line])]
    blocks: list[Block] = []
    for tabbed, run in groupby(lines, key=_has_cells):
        group = list(run)
        blocks += [_table(group)] if tabbed and len(group) > 1 else _paragraphs(group, wrap)
    _mark_page_numbers(blocks)
    return Flow(blocks)


def _mark_page_numbers(blocks: list[Block]) -> None:
    """Lone numbers that count up, with text between them."""
    numbers = [
        (at, int(text), block)
        for at, block in enumerate(blocks)
        if isinstance(block, Paragraph) and (text := block.lines[0].text).isdecimal() and len(text) < 4
    ]
    for (at, number, block), (later, next_number, next_block) in pairwise(numbers):
        between = (each for each in blocks[at + 1 : later] if isinstance(each, Paragraph))
        if next_number == number + 1 and sum(len(line.text) for each in between for line in each.lines) > 1000:
            block.role = next_block.role = "furniture"


def _width(text: str) -> int:
    return len(text) if text.isascii() else (len(text) + len(text.encode())) // 2


def _wrap_width(lines: list[str]) -> int | None:
    """The column at which many lines break off in mid-sentence, if there is one."""
    filled = [line.rstrip() for line in lines[:20_000] if line.strip()]
    widths = sorted(map(_width, filled))
    widest = widths[len(widths) * 19 // 20] if widths else 0
    if not 40 <= widest <= _WIDEST_WRAP:
        return None
    broken = sum(_width(line) > 0.8 * widest and not ends_sentence(line) for line in filled)
    return widest if broken >= max(2, 0.15 * len(filled)) else None


def _has_cells(line: str) -> bool:
    first, tab, rest = line.strip().partition("\t")
    if not tab or "\t" in rest.strip():
        return bool(tab)
    label = leading_label(first)
    return not starts_with_bullet(first) and not (label and label.end >= len(first.strip()) - 1)


def _table(lines: list[str]) -> Table:
    return Table(
        [
            [
                TableCell([Paragraph([Line(" ".join(cell.split()))])], column)
                for column, cell in enumerate(line.split("\t"))
            ]
            for line in lines
        ]
    )


def _paragraphs(lines: list[str], wrap: int | None) -> list[Block]:
    paragraphs: list[Paragraph] = []
    above, after_blank = "", False
    for raw in lines:
        text = " ".join(raw.split())
        if not text:
            after_blank = True
            continue
        if _PAGE_MARK.fullmatch(text):
            paragraphs.append(Paragraph([Line(text)], "furniture"))
            above = ""
            continue
        if above and _continues(above, raw, None if after_blank else wrap):
            paragraphs[-1].lines.append(Line(text))
        else:
            indent = _width(raw) - _width(raw.lstrip())
            centred = wrap is not None and indent > 8 and abs(wrap - _width(raw.rstrip()) - indent) < 8
            paragraphs.append(Paragraph([Line(text)], centred=centred))
        above, after_blank = raw.rstrip(), False
    return list(paragraphs)


def _continues(above: str, raw: str, wrap: int | None) -> bool:
    text, stopped = raw.strip(), ends_sentence(above)
    if starts_with_bullet(text) or starts_with_field(text):
        return False
    label = leading_label(text) if wrap or text[0].islower() else None
    if text[0].islower() and not stopped and not label:
        return _width(above) > 30
    if wrap is None or _width(above) + _width(first_word(text)) < 0.88 * wrap or _width(above) > 1.3 * wrap:
        return False
    if label:
        rest = text[label.end :].lstrip()
        return not stopped and (rest[:1].islower() or rest[:1] in "条款项的和及或、，。,.;)" or above[-1].islower())
    indented = len(raw) - len(raw.lstrip()) > len(above) - len(above.lstrip())
    if stopped and is_wide(above[-1]):
        return _width(above) >= wrap - 1 and not raw[0].isspace()
    return not (stopped and indented and not leading_label(above))
