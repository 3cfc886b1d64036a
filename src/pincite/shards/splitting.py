"""Cut a parse into sentences, and gather them into passages that break at numbered clauses."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from pincite.language.folding import fold, is_chinese
from pincite.language.sentences import split_sentences
from pincite.model.document import Row, Section
from pincite.shards.furniture import spelled_out, telling_furniture
from pincite.shards.options import has_empty_box, is_unticked_option, unticked_sentences
from pincite.shards.tree import Tree

_LONGEST_CHINESE, _LONGEST_ENGLISH = 200, 600


class SentenceSpan(NamedTuple):
    start: int
    end: int
    section: int
    row: int = -1
    unticked: bool = False  # part of an option that was not chosen


@dataclass
class PassageDraft:
    sentences: list[SentenceSpan]
    clause: int  # shared by the passages of one clause or one table row
    context: str  # folded words that it is found by but does not hold: headings, column names, the row's key
    anchor: bool = False
    text: str = field(default="", repr=False)


def split_passages(tree: Tree) -> list[PassageDraft]:
    passages: list[PassageDraft] = []
    chinese = is_chinese(tree.text)
    longest = _LONGEST_CHINESE if chinese else _LONGEST_ENGLISH
    joinable, label_start = False, None
    telling = telling_furniture(tree.text, tree.sections)
    for position, section in enumerate(tree.sections):
        if section.section_type == "furniture" or not section.text_content.strip():
            for span in telling.get(position, ()):
                passages.append(
                    PassageDraft([SentenceSpan(*span, position)], span[0], spelled_out(tree.text[slice(*span)]))
                )
            joinable = False
        elif section.rows:
            passages += _table_passages(tree, position, longest)
            joinable = False
        elif _is_field_name(tree, position):
            joinable, label_start = False, section.start
        else:
            start, label_start = section.start if label_start is None else label_start, None
            spans = [SentenceSpan(*span, position) for span in split_sentences(tree.text, start, section.end, longest)]
            anchor = section.section_type in ("title", "attachment", "signature")
            if tree.is_heading(position):
                spans = [SentenceSpan(spans[0].start, spans[-1].end, position)]
            spans = _mark_unticked(tree, spans)
            clause = _clause_of(tree, position)
            last = passages[-1] if joinable and not anchor else None
            if last and last.clause == clause and section.end - last.sentences[0].start <= longest:
                last.sentences += spans
            else:
                context = _context(tree, position)
                passages += [PassageDraft(group, clause, context, anchor) for group in _packed(spans, longest)]
            joinable = section.section_type == "paragraph"
    for passage in passages:
        passage.text = fold(tree.text[passage.sentences[0].start : passage.sentences[-1].end])
    return passages


def _is_field_name(tree: Tree, position: int) -> bool:
    """A run-in heading such as 交货期： means nothing without its value, and the value little without it."""
    section, after = tree.sections[position], tree.sections[position + 1 : position + 2]
    if not (tree.is_heading(position) and after and after[0].section_type == "paragraph"):
        return False
    joint = tree.text[section.end - 1 : after[0].start + 1]
    return "\n" not in joint and ("：" in joint or ":" in joint)


def _clause_of(tree: Tree, position: int) -> int:
    """Lettered limbs and unnumbered paragraphs belong to the clause above them."""
    for above in tree.lineage(position):
        section = tree.sections[above]
        if tree.is_heading(above) or (section.label and section.label_kind != "item"):
            return section.start
    return -1


def _context(tree: Tree, position: int) -> str:
    parent = tree.parent(position)
    names = [tree.title(above) for above in tree.headings_over(parent)[:3]]
    if parent >= 0 and not tree.is_heading(parent):
        names.append(tree.title(parent)[:100])
    return ". ".join(names)


def _table_passages(tree: Tree, position: int, longest: int) -> Iterator[PassageDraft]:
    section = tree.sections[position]
    context = f"{_context(tree, position)}. {_caption(tree, position)}. {fold(tree.column_name(position))}"
    for number, row in enumerate(section.rows):
        spans = [SentenceSpan(*span, position, number) for span in _row_spans(tree.text, row, longest)]
        key = fold(tree.row_key(position, number))
        for order, group in enumerate(_packed(_mark_unticked(tree, spans), longest)):
            inherits = order > 0 or (row.cells and row.cells[0].column > 0)
            yield PassageDraft(group, row.start, f"{context}. {key}" if inherits else context)


def _caption(tree: Tree, position: int) -> str:
    before: Section | None = tree.sections[position - 1] if position else None
    return fold(before.text_content[-120:]) if before and before.section_type == "paragraph" else ""


def _row_spans(text: str, row: Row, longest: int) -> list[tuple[int, int]]:
    """A row is cited whole, unless it is long, holds several statements or offers options."""
    words = text[row.start : row.end]
    if len(words) > longest or ("\n" in words and (3 * len(words) > longest or has_empty_box(words))):
        return split_sentences(text, row.start, row.end, longest)
    return [(row.end - len(words.lstrip()), row.start + len(words.rstrip()))] if words.strip() else []


def _mark_unticked(tree: Tree, spans: list[SentenceSpan]) -> list[SentenceSpan]:
    if not spans or not tree.uses_boxes:
        return spans
    above = [tree.sections[position] for position in tree.lineage(tree.parent(spans[0].section))]
    if any(is_unticked_option(section.text_content) for section in above):
        return [span._replace(unticked=True) for span in spans]
    if not has_empty_box(tree.text[spans[0].start : spans[-1].end]):
        return spans
    marks = unticked_sentences([tree.text[span.start : span.end] for span in spans])
    return [span._replace(unticked=mark) for span, mark in zip(spans, marks, strict=True)]


def _packed(spans: list[SentenceSpan], longest: int) -> Iterator[list[SentenceSpan]]:
    group: list[SentenceSpan] = []
    for span in spans:
        if group and span.end - group[0].start > longest:
            yield group
            group = []
        group.append(span)
    if group:
        yield group
