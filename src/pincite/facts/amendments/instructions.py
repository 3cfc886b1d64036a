"""Find an amendment's instructions, in its tables, its numbered prose, and its questions and answers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pincite.facts.amendments.changes import WORDS, Instruction
from pincite.facts.amendments.wording import Text
from pincite.language.labels import Label, comes_next, leading_label
from pincite.model.document import Row, Section, Span
from pincite.shards.document import OpenDocument

_LEAD_IN = 200  # characters of an earlier line that may still say where
_HEADER_ROWS = 2


@dataclass(frozen=True)
class _Line:
    span: Span
    label: Label | None
    table: Section | None = None


def instructions_of(document: OpenDocument, text: Text) -> list[Instruction]:
    lines = [
        _Line((section.start, section.end), None, section)
        if section.rows
        else _Line((section.start, section.end), leading_label(section.text_content))
        for section in document.parse.sections
        if section.section_type not in ("furniture", "footnote")
    ]
    return list(_in_lines(text, lines))


def _in_lines(text: Text, lines: Sequence[_Line], about: tuple[Span, ...] = ()) -> Iterator[Instruction]:
    opened: dict[str, _Line] = {}  # the latest item of each level of numbering
    waiting: list[_Line] = []  # the lines since the last change, of the same item
    question: Span | None = None
    at, counted = 0, _counted(lines)
    while at < len(lines):
        line, at = lines[at], at + 1
        if line.table:
            yield from _in_table(text, line.table, (*about, *_lead_ins(opened, None)))
            continue
        start, end = line.span
        asks, answer = text.search("question", line.span), text.search("answer", line.span)
        if asks or (not answer and (line.label or text.search("aside", line.span))):
            question, waiting = line.span if asks else None, []
        if line.label:
            styles = list(opened)
            for style in styles[styles.index(line.label.style) :] if line.label.style in opened else ():
                del opened[style]
            opened[line.label.style] = line
        if answer:
            question = (question or (waiting[0].span if waiting else line.span))[0], answer[0]
            start, waiting = answer[1], []
        elif asks or text.folded[start:end].endswith("?"):
            waiting.append(line)
            continue
        if _declines(text, (start, end)) or _only_introduces(text, line):
            continue
        asked, statements = (question,) if question else (), text.statements((start, end))
        if not text.verb((start, end)):
            is_old = any(text.search("old_line", own.span) for own in [*waiting, line])
            said = start if answer or not line.label else start + line.label.end, statements[-1][1]
            if not (is_old or text.search("no_statement", said) or text.search("signs", said)):
                where = (*about, *_lead_ins(opened, line), *asked)
                opening = start if answer else start + _numbering(text, line, counted)
                span = (question or line.span)[0], said[1]
                yield Instruction("replace", span, said, None, (*where, (opening, said[1])), implied=True)
            closes = text.search("closing", (start, end)) or text.search("signs", (start, end))
            waiting = [] if closes else [*waiting, line]
            continue
        # 原内容：… may stand on the lines before 现更正为：…
        marked = next((own for own in waiting if text.search("old_line", own.span)), None)
        own = waiting[0] if waiting and (marked or text.search("new_line", line.span)) else line
        block = _block(text, line, lines[at:], opened)
        if text.folded[start:end].endswith(":") and not block:
            statements.pop()  # it only introduces the changes below
        if statements and own is not line:
            statements[0] = own.span[0], statements[0][1]
        listed = (block[0].span[0], block[-1].span[1]) if block else None
        where = (*about, *_lead_ins(opened, own), *asked)
        for order, found in enumerate(_in_statements(text, statements, where, listed, _numbering(text, own, counted))):
            yield replace(found, span=(question[0], found.span[1])) if question and not order else found
        at, waiting = at + len(block), []


def _in_statements(
    text: Text, statements: Sequence[Span], about: tuple[Span, ...], block: Span | None, numbering: int
) -> Iterator[Instruction]:
    """Those of one line. `block` holds the paragraphs that the last one introduces."""
    for span in statements:
        first, last = span == statements[0], span == statements[-1]
        where = about if first or text.search("own_place", span) else (*about, _place_of(text, statements[0]))
        if not text.verb(span):
            yield Instruction("replace", span, span, None, (*where, span), implied=True)
        elif found := text.instruction(span, where, block if last else None, numbering * first):
            yield found


def _declines(text: Text, span: Span) -> bool:
    """An answer may refuse what was asked, and go on to change something else."""
    declined = text.search("declined", span)
    return bool(declined and not text.search("becomes", (declined[1], span[1])))


def _counted(lines: Sequence[_Line]) -> list[_Line]:
    """The lines that are numbered 1, 2, 3…: their numbers are the amendment's own."""
    runs: dict[str, list[_Line]] = {}
    for line in lines:
        if line.label and line.label.number == str(len(runs.setdefault(line.label.style, [])) + 1):
            runs[line.label.style].append(line)
    return [line for run in runs.values() if len(run) > 1 for line in run]


def _lead_ins(opened: dict[str, _Line], own: _Line | None) -> Iterator[Span]:
    for line in opened.values():
        if line is not own and line.label and line.span[1] - line.span[0] <= _LEAD_IN:
            yield line.span[0] + line.label.end * (line.label.kind != "chapter"), line.span[1]


def _only_introduces(text: Text, line: _Line) -> bool:
    span = line.span[0] + (line.label.end if line.label else 0), line.span[1]
    is_open = text.folded[slice(*span)].endswith((":", "如下", "follows."))
    return is_open and bool(text.search("introduces", span)) and not text.search("own_place", span)


def _numbering(text: Text, line: _Line, counted: Sequence[_Line]) -> int:
    """The length of the amendment's own number for a line. A line may also open with the address of what it changes."""
    if not line.label or line.label.kind in ("chapter", "part", "attachment"):
        return 0
    rest = line.span[0] + line.label.end, line.span[1]
    is_plain = line.label.kind == "item" or line.label.style.strip() == "1"
    stands_apart = text.folded[rest[0] - 1 : rest[0] + 1].strip(" .、") != text.folded[rest[0] - 1 : rest[0] + 1]
    names_another = text.search("own_place", rest) or "原合同" in text.masked[slice(*rest)]
    return line.label.end if is_plain or (stands_apart and (names_another or line in counted)) else 0


def _place_of(text: Text, statement: Span) -> Span:
    """The start of a statement, whose address holds for those joined to it."""
    place = text.search("own_place", statement)
    return statement[0], min(statement[1], place[1] + 12) if place else statement[0]


def _block(text: Text, line: _Line, rest: Sequence[_Line], opened: dict[str, _Line]) -> list[_Line]:
    """The paragraphs that hold the new words, where a line only announces them or leaves its quotation open."""
    last = text.statements(line.span)[-1]
    verb = text.verb(last)
    if not verb or not rest:
        return []
    if closes := next((end for start, end in text.quotations if start < line.span[1] < end), None):
        return [own for own in rest if own.span[0] < closes]
    announces = text.folded[slice(*last)].endswith(":") or (verb[0] != "delete" and not text.after(verb[1], last[1]))
    block: list[_Line] = []
    for own in rest if announces else ():
        label, is_quoted = own.label, any(start <= own.span[0] < end for start, end in text.quotations)
        earlier = opened[label.style].label if label and label.style in opened else None
        follows = bool(label and earlier and comes_next(earlier, label))
        if own.table:
            ends = bool(_columns(text, own.table.rows))
        else:
            changes = text.search("old_line", own.span) or (text.verb(own.span) and text.search("instructs", own.span))
            ends = bool(follows or changes or any(text.search(n, own.span) for n in ("question", "closing", "signs")))
        if ends and not is_quoted:
            break
        block.append(own)
    return block


def _columns(text: Text, rows: Sequence[Row]) -> tuple[int, dict[str, int]] | None:
    """The header of a table of changes, and which column holds the old words, the new ones, or the answers."""
    for order, row in enumerate(rows[:_HEADER_ROWS]):
        found: dict[str, int] = {}
        for cell in row.cells:
            name = "".join(text.folded[cell.start : cell.end].split("\n"))
            name = name if name.isascii() else name.replace(" ", "")
            kinds = ("address", "old", "new", "answer") if len(name) < 30 else ()
            if role := next((role for role in kinds if WORDS[f"{role}_column"].search(name)), None):
                found[role] = cell.column
        if order and found == {"new": 0}:  # 原内容 and 更正为 head its rows
            return None
        if "new" in found or "answer" in found:
            return order, found
    return None


def _in_table(text: Text, table: Section, about: tuple[Span, ...]) -> Iterator[Instruction]:
    header, columns = _columns(text, table.rows) or (-1, {})
    if not columns and any(text.search("old_line", (row.start, row.end)) for row in table.rows):
        yield from _in_lines(text, [_Line((row.start, row.end), None) for row in table.rows], about)
        return
    for row in table.rows[header + 1 :]:
        cells = {cell.column: (cell.start, cell.end) for cell in row.cells if cell.end > cell.start}
        old, new = (cells.pop(columns.get(role, -1), None) for role in ("old", "new"))
        serial = cells.get(0) and text.folded[slice(*cells[0])].isdigit() and len(cells) > 1
        where, span = (*about, *list(cells.values())[bool(serial) :]), (row.start, row.end)
        if not (old or new):
            said = cells.get(columns.get("answer", -1)) or next(reversed(cells.values()), None)
            found = _in_lines(text, _cell_lines(text, said), tuple(own for own in where if own != said)) if said else ()
            yield from (replace(own, span=(row.start, own.span[1])) for own in found)
            continue
        inside = _in_lines(text, _cell_lines(text, new), where) if new and not old else ()
        if worded := [own for own in inside if not own.implied]:
            yield from worded
            continue
        if new and (verb := text.verb(new)) and verb[0] != "delete" and verb[1][0] - new[0] < 2:
            new = text.after(verb[1], new[1]) or new
        old, new = old and text.trimmed(old), new and text.trimmed(new)
        if not new or WORDS["nothing_new"].match(text.folded[slice(*new)]):
            yield Instruction("delete", span, None, old, where)
        elif "old" in columns and (not old or WORDS["nothing_old"].match(text.folded[slice(*old)])):
            yield Instruction("insert", span, new, None, where)
        elif not _declines(text, new):
            yield Instruction("replace", span, new, old, where)


def _cell_lines(text: Text, cell: Span) -> list[_Line]:
    lines, start = [], cell[0]
    for words in text.folded[slice(*cell)].split("\n"):
        lines.append(_Line((start, start + len(words)), leading_label(words)))
        start += len(words) + 1
    return lines
