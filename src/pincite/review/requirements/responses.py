"""What a bid says in its own words, apart from the requirements that it copies and its claims to meet them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

from pincite.language.folding import fold
from pincite.language.sentences import split_sentences
from pincite.language.terms import word_terms
from pincite.model.document import Cell, Row, Section, Span
from pincite.review.requirements.requirement import WORDS
from pincite.shards.document import OpenDocument

Claim = Literal["", "complies", "deviates"]
_LONGEST_PIECE, _LONGEST_NAME = 400, 30


class _Column(NamedTuple):
    name: str
    role: str  # serial, name, quoted, own, claim or other


@dataclass(frozen=True)
class Piece:
    """A sentence or a short cell."""

    start: int
    end: int
    words: str  # as printed, with claims blanked out
    label: str = ""  # folded: the names of its row and its column

    @cached_property
    def terms(self) -> frozenset[str]:
        return word_terms(fold(self.words))


@dataclass(frozen=True, eq=False)
class Response:
    """A table row or a paragraph."""

    span: Span
    pieces: tuple[Piece, ...]
    setting: str  # folded: its headings, its lead-in and the cells that name its row
    quoted: str = ""  # folded: the requirement that it says it answers
    claim: Claim = ""
    is_heading: bool = False


def responses_in(document: OpenDocument) -> list[Response]:
    tree, text, found = document.tree, document.parse.text, list[Response]()
    for at, section in enumerate(tree.sections):
        parent = tree.parent(at)
        names = [tree.titles[above] for above in tree.headings_over(parent)[:2]]
        setting = ",".join([*names, tree.title(parent)[:60] if parent >= 0 and not tree.is_heading(parent) else ""])
        if section.rows:
            found += _rows(text, section, setting)
        elif section.section_type != "furniture" and section.text_content.strip():
            response = replace(_paragraph(text, section, setting), is_heading=tree.is_heading(at))
            if found and not response.quoted and _is_reply(text, found[-1], section):
                asked = found.pop()
                quoted = asked.quoted or fold(text[slice(*asked.span)])
                response = replace(response, span=(asked.span[0], section.end), quoted=quoted, setting=asked.setting)
            found.append(response)
    unticked = {own.start for own in document.sentences() if own.unticked} if tree.uses_boxes else set()
    return [replace(own, pieces=tuple(p for p in own.pieces if p.start not in unticked)) for own in found]


def _is_reply(text: str, before: Response, section: Section) -> bool:
    """A point-by-point answer: the requirement, and under it 响应：…"""
    is_open = not (before.quoted and (before.pieces or before.claim)) and "\t" not in text[slice(*before.span)]
    return is_open and bool(WORDS["reply_lead"].match(fold(section.text_content)))


def _paragraph(text: str, section: Section, setting: str) -> Response:
    folded, start, quoted = fold(section.text_content), section.start, ""
    if WORDS["quote_lead"].match(folded):
        reply = WORDS["own_voice"].search(folded, 1)
        quoted = folded[: reply.start()] if reply else folded
        start += len(quoted)
    pieces, claim = _own_words(text, start, section.end)
    return Response((section.start, section.end), pieces, setting, quoted, claim)


def _own_words(text: str, start: int, end: int, label: str = "") -> tuple[tuple[Piece, ...], Claim]:
    pieces, claim = [], list[Claim]([""])
    for first, last in split_sentences(text, start, end, _LONGEST_PIECE):
        words = text[first:last]
        for limb in WORDS["clause"].finditer(fold(words)):
            said = limb[0].strip(" .()★▲")
            admits = WORDS["admission"].fullmatch(said)
            if admits or WORDS["assurance"].fullmatch(said):
                claim.append("deviates" if admits else "complies")
                words = words[: limb.start()] + " " * len(limb[0]) + words[limb.end() :]
        if any(map(str.isalnum, words)):
            pieces.append(Piece(first, last, words, label))
    return tuple(pieces), max(claim)


def _rows(text: str, table: Section, setting: str) -> Iterator[Response]:
    columns, group = dict[int, _Column](), ""
    merged: list[tuple[int, Cell]] = []  # cells that reach down from a row above, each with the row where it ends
    for at, row in enumerate(table.rows):
        merged = [(end, cell) for end, cell in merged if end > at]
        cells = {cell: fold(text[cell.start : cell.end]).strip() for cell in (*(own for _, own in merged), *row.cells)}
        merged += [(at + cell.row_span, cell) for cell in row.cells if cell.row_span > 1]
        names = {
            cell.column + n: words.replace("\n", "") for cell, words in cells.items() for n in range(cell.column_span)
        }
        has_values = any(len(name) > 2 * _LONGEST_NAME or WORDS["no_column"].search(name) for name in names.values())
        is_head = row.header or (not has_values and len({_role(name) for name in names.values()}) > 2)
        if is_head or (at == 0 and len(cells) > 2 and not has_values):
            columns = _columns({column: own.name for column, own in columns.items()} | names)
        filled = {cell: words for cell, words in cells.items() if words}
        if len(filled) == 1 and len(name := next(iter(filled.values()))) <= _LONGEST_NAME:
            group = name
        if not is_head:
            yield _row(text, row, filled, columns, f"{group},{setting}")


def _role(name: str) -> str:
    roles = ("serial", "claim", "quoted_first", "own", "quoted")
    return next((role.removesuffix("_first") for role in roles if WORDS[f"{role}_column"].search(name)), "other")


def _columns(names: dict[int, str]) -> dict[int, _Column]:
    """In a response table, what stands before the answers is the tender's, whatever it is called."""
    roles = {column: _role(name) for column, name in names.items()}
    answers = [
        column for column, role in roles.items() if role == "own" and WORDS["answer_column"].search(names[column])
    ]
    if "claim" not in roles.values() and not answers:
        roles = {column: "other" if role == "quoted" else role for column, role in roles.items()}
    elif answers or "quoted" in roles.values():
        first = min(answers or [column for column, role in roles.items() if role == "quoted"])
        before = [column for column, role in roles.items() if role == "other" and column < first]
        roles |= dict.fromkeys(before, "name")
        roles |= dict.fromkeys(before[-1:] if "quoted" not in roles.values() else (), "quoted")
    return {column: _Column(names[column], role) for column, role in roles.items()}


def _row(text: str, row: Row, cells: dict[Cell, str], columns: dict[int, _Column], setting: str) -> Response:
    pieces, claims, keys, quoted = list[Piece](), list[Claim]([""]), list[str](), list[str]()
    for cell, words in cells.items():
        name, role = columns.get(cell.column, _Column("", "other"))
        if role == "quoted":
            quoted.append(words)
        elif role == "claim" and (answer := WORDS["yes_or_no"].fullmatch(words)):
            claims.append("deviates" if bool(answer[1]) == bool(WORDS["asks_deviation"].search(name)) else "complies")
        elif role not in ("serial", "name"):
            # A bare value says what it is only with its row's and its column's names.
            label = ",".join([*keys[-1:], name]) if len(words) <= 2 * _LONGEST_NAME and not quoted else ""
            own, claim = _own_words(text, cell.start, cell.end, label)
            pieces, claims = [*pieces, *own], [*claims, claim]
        if role in ("other", "name") and len(words) <= _LONGEST_NAME and not words[0].isdigit():
            keys.append(words)
    return Response((row.start, row.end), tuple(pieces), ",".join([*keys[:2], setting]), "\n".join(quoted), max(claims))
