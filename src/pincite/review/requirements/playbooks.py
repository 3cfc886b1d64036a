"""The rules of a playbook: one in each line, paragraph or table row."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from pincite.language.folding import fold
from pincite.model.document import Cell, Row, Section, Span
from pincite.model.errors import InputError
from pincite.review.requirements.requirement import WORDS, Requirement, mark_length
from pincite.shards.document import OpenDocument
from pincite.shards.tree import HEADINGS

MOST_RULES = 500
_SHAPE = "Write one rule a line in a text, Word or spreadsheet file, or name a tender."
_LONGEST_TOPIC = 40


def rules_of(playbook: OpenDocument, lines: Sequence[str] = ()) -> list[Requirement]:
    """`lines` are those of a text file, since its parse joins lines that look wrapped, and drops the # of a comment."""
    text, found = playbook.parse.text, dict[str, Requirement]()
    starts = _line_starts(text, lines)
    for section in playbook.parse.sections:
        for (start, end), topic, remarks in _rows(text, section) if section.rows else _lines(text, section, starts):
            marked = text[start:end]
            start += mark_length(marked)
            words = " ".join(text[start:end].split())
            if any(map(str.isalpha, words)):
                words = f"{topic}: {words}" if fold(topic) not in fold(words) else words
                rule = Requirement(playbook.cite(start, end), words, _is_mandatory(marked, remarks), is_rule=True)
                found.setdefault(words, rule)
    if not found:
        raise InputError("no_requirements", f"{playbook.ref.name} holds no rules.", _SHAPE)
    if len(found) > MOST_RULES:
        message = (
            f"{playbook.ref.name} was read as a playbook, and has {len(found):,} rules; the limit is {MOST_RULES}."
        )
        raise InputError("too_many_rules", message, "Name the playbook or tender first, or divide it.")
    return list(found.values())


def _line_starts(text: str, lines: Sequence[str]) -> dict[int, bool]:
    """Where each line begins in the parse, and whether it is a comment. One in lower case goes on from the last."""
    offsets = [at for at, char in enumerate(text) if not char.isspace()]
    packed, at, starts = "".join(text.split()), 0, {}
    for line in map(str.strip, lines):
        own = "".join(line.lstrip("#").split())
        if own and (found := packed.find(own, at)) >= 0:
            at = found + len(own)
            start = len(packed[:found].rstrip("#"))
            if not line[0].islower() or WORDS["rule"].search(line):
                starts[offsets[start]] = bool(WORDS["comment"].match(line))
    return starts


def _lines(text: str, section: Section, starts: dict[int, bool]) -> Iterator[tuple[Span, str, str]]:
    if section.section_type in ("furniture", "footnote"):
        return
    edges = [section.start, *(start for start in starts if section.start < start < section.end), section.end]
    for start, end in pairwise(edges):
        words = fold(text[start:end]).rstrip()
        is_name = section.start == 0 and not starts and len(words.encode()) <= _LONGEST_TOPIC  # a title, or a sheet's
        is_heading = section.section_type in HEADINGS and section.subtree_end > section.end  # and no short rule
        is_title = is_heading or is_name or words.endswith(":") or WORDS["playbook"].search(words)
        if not starts.get(start) and (not is_title or WORDS["rule"].search(words)):
            yield (start, start + len(words)), "", ""


def _rows(text: str, table: Section) -> Iterator[tuple[Span, str, str]]:
    """Each row's rule, the topic in the cell before it, and the rest of the row."""

    def words(cell: Cell) -> str:
        return text[cell.start : cell.end].strip()

    def is_head(row: Row) -> bool:
        return any(WORDS["rule_column"].fullmatch(fold(words(cell))) for cell in row.cells)

    head = max((at for at, row in enumerate(table.rows[:5]) if is_head(row)), default=-1)
    rows = [
        row for row in table.rows[head + 1 :] if not row.header or WORDS["rule"].search(fold(text[row.start : row.end]))
    ]
    named = [c.column for c in table.rows[head].cells if WORDS["rule_column"].fullmatch(fold(words(c)))] * (head >= 0)
    cells = [cell for row in rows for cell in row.cells]

    def weight(column: int) -> tuple[int, int]:
        own = [fold(words(cell)) for cell in cells if cell.column == column]
        return sum(bool(WORDS["rule"].search(each)) for each in own), sum(map(len, own))

    column = max(named or sorted({cell.column for cell in cells}), key=weight, default=0)
    for row in rows:
        for rule in (cell for cell in row.cells if cell.column == column and not WORDS["comment"].match(words(cell))):
            others = [cell for cell in row.cells if cell is not rule]
            before = [words(cell) for cell in others if cell.column < column and _is_topic(words(cell))]
            yield (rule.start, rule.end), "".join(before[-1:]), "\n".join(map(words, others))


def _is_topic(words: str) -> bool:
    is_rank = any(WORDS[name].fullmatch(fold(words)) for name in ("high_priority", "low_priority"))
    return sum(map(str.isalpha, words)) > 1 and len(words) <= _LONGEST_TOPIC and not is_rank


def _is_mandatory(rule: str, remarks: str) -> bool:
    """A cell that ranks the rule decides; otherwise all are, but those worded as a wish."""
    for cell in fold(remarks).split("\n"):
        if WORDS["high_priority"].fullmatch(cell) or WORDS["low_priority"].fullmatch(cell):
            return bool(WORDS["high_priority"].fullmatch(cell))
    return "★" in rule or not WORDS["wish"].search(fold(rule))
