"""What ★, ▲ and other marks mean by the tender's own legend, and the words that each governs."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from pincite.facts.amendments.changes import Words
from pincite.model.document import Note, Span
from pincite.review.brief.dossier import Dossier
from pincite.review.brief.kinds.lists import Lists
from pincite.review.brief.lines import SHORT, Line, size, trimmed
from pincite.review.brief.words import bare, pattern

Meaning = Literal["voids", "unexplained", "scored"]
_GRAVEST: tuple[Meaning, ...] = ("voids", "unexplained", "scored")
_ALWAYS_MARKS = "★▲"  # the others are bullets and signs too, and count only where a legend names them
_LIMB_END = re.compile(r"[。;\n]")


@dataclass(frozen=True)
class Explanation:
    mark: str
    meaning: Meaning
    line: Line
    span: Span


@dataclass(frozen=True)
class Marked:
    line: Line
    span: Span
    meaning: Meaning


class Legend:
    def __init__(self, dossier: Dossier, lists: Lists) -> None:
        self.explanations: dict[str, list[Explanation]] = defaultdict(list)
        for line in dossier.lines():
            if line.role != "table" and pattern("mark").search(line.live, *line.span):
                for each in _explanations(line, lists.kind_of(line) == "rejection"):
                    self.explanations[each.mark].append(each)

    def meaning(self, mark: str) -> Meaning | None:
        """To miss an item that voids a bid is the worse error, so one statement that it does is enough to list it."""
        said = [each.meaning for each in self.explanations.get(mark, ())]
        if "voids" in said:
            return "voids" if said.count("voids") > said.count("scored") else "unexplained"
        return "scored" if said else "unexplained" if mark in _ALWAYS_MARKS else None

    def marked(self, lines: Iterable[Line]) -> Iterator[Marked]:
        """Each statement that bears a mark, or stands under a heading, a lead-in or a row's name that does."""
        governed: dict[Line | None, Meaning | None] = {}
        named_row: Line | None = None
        for line in lines:
            whole, parts = self._marks_of(line)
            if line.role == "row" and named_row and _lacks_the_name(line, named_row):
                whole = _gravest([whole, self._marks_of(named_row)[0]])
            elif line.role in ("row", "heading"):
                named_row = line
            governed[line] = meaning = _gravest([None if _only_follows(line) else governed.get(line.parent), whole])
            if meaning and _is_item(line, bool(whole)):
                yield Marked(line, line.statement_span, meaning)
                parts = [(part, own) for part, own in parts if _gravest([own, meaning]) != meaning]
            yield from (Marked(line, part, own) for part, own in parts)

    def added(self, dossier: Dossier) -> Iterator[Marked]:
        """The marked words that amendments bring, where they take the place of no marked words."""
        amendments = dossier.amendments
        for own in self.marked(dossier.lines([each for each in dossier.documents if each not in dossier.bases])):
            words = Words.of(own.line.document, own.span)
            if amendments.is_void(words):
                continue
            change = next((each for each in amendments.changes if each.words.shared(words)), None)
            if change is None:  # not read as a change, and so it may only quote the tender
                yield replace(own, meaning="unexplained") if own.meaning == "voids" else own
            elif change.new and change.new.shared(words) and pattern("mark").search(amendments.printed(change.new)):
                old = (amendments.printed(edit.old) for edit in change.edits if edit.old.parse_id != words.parse_id)
                if not any(map(pattern("mark").search, old)):
                    yield replace(own, span=(max(words.start, change.new.start), min(words.end, change.new.end)))

    def notes(self, dossier: Dossier, marked: Sequence[Marked]) -> Iterator[Note]:
        """What each mark in use was taken to mean, and on what words."""
        used = (
            mark
            for own in marked
            for line in (own.line, *own.line.above())
            if line.role != "table"
            for mark in pattern("mark").findall(line.live, *line.span)
        )
        for mark in dict.fromkeys(used):
            meaning = self.meaning(mark)
            if said := next((own for own in self.explanations.get(mark, ()) if own.meaning == meaning), None):
                page = said.line.document.cite(*said.span).page
                yield dossier.note(f"mark_{meaning}", page, mark=mark, quote=said.line.printed(said.span))
            elif meaning:
                yield dossier.note("mark_unexplained", mark=mark)

    def _marks_of(self, line: Line) -> tuple[Meaning | None, list[tuple[Span, Meaning]]]:
        """What governs the whole line, and the parts of it that bear a mark of their own."""
        if line.role == "table":
            return None, []
        if line.role == "row":
            flags = (f"{line.column_name(cell)}={line.words_of(cell)}" for cell in line.cells)
            if any(map(pattern("mandatory_cell").search, flags)):
                return "voids", []
            cells = [(cell.start, cell.end) for cell in line.cells if cell in line.sides or cell.end - cell.start < 4]
            return _gravest(meaning for span in cells for _, meaning in self._uses(line, span)), []
        if pattern("called_mandatory").search(line.words):
            return "voids", []
        uses = list(self._uses(line, line.span))
        is_one = line.children or not _LIMB_END.search(line.live, line.start, line.end - 1)
        limbs = [(_limb(line, at), meaning) for at, meaning in uses if at >= line.words_start and not is_one]
        whole = (meaning for at, meaning in uses if at < line.words_start or is_one)
        return _gravest(whole), list(dict.fromkeys(limbs))

    def _uses(self, line: Line, span: Span) -> Iterator[tuple[int, Meaning]]:
        named = [found.span() for found in pattern("mark_named").finditer(line.live, *span)]
        for found in pattern("mark").finditer(line.live, *span):
            at, mark = found.start(), found[0]
            is_inside = pattern("word").search(line.live, span[0], at) and line.live[at + 1 : span[1]].strip(" )")
            if any(start <= at < end for start, end in named) or (mark in "*#" and is_inside):
                continue
            if meaning := self.meaning(mark):
                yield at, meaning


def _lacks_the_name(row: Line, earlier: Line) -> bool:
    """After a page break, the cells that name a row are empty."""
    is_same_table = row.header == earlier.header and row.document is earlier.document
    return is_same_table and bool(earlier.keys) and row.cells[0].column > earlier.keys[-1].column


def _only_follows(line: Line) -> bool:
    """An outline puts a table under the numbered sentence before it, which may not speak of it."""
    above = line.parent
    if line.role != "table" or not above or not above.is_statement or above.leads_in:
        return False
    return not pattern("names_table").search(above.words)


def _is_item(line: Line, is_marked: bool) -> bool:
    """A marked line may be a requirement though a remark stands under it, and so may the name of a row."""
    if line.is_statement:
        return is_marked or line.statement_span != line.span or not pattern("nothing").search(bare(line.words))
    return is_marked and line.role != "row" and not line.leads_in and bool(pattern("demands").search(line.words))


def _gravest(meanings: Iterable[Meaning | None]) -> Meaning | None:
    return min(filter(None, meanings), key=_GRAVEST.index, default=None)


def _limb(line: Line, at: int) -> Span:
    """From the start of the mark's limb to the next mark's, or to the full stop."""
    starts = [line.start, *(found.end() for found in _LIMB_END.finditer(line.live, *line.span)), line.end]
    start = max(own for own in starts if own <= at)
    later = pattern("mark").search(line.live, min(own for own in starts if own > at), line.end)
    end = max(own for own in starts if own <= later.start()) if later else line.end
    stop = line.live.find("。", at, end)
    return trimmed(line.live, (start, stop + 1 if stop >= 0 else end))


def _explanations(line: Line, is_ground: bool) -> Iterator[Explanation]:
    spans = list(line.sentences()) or [(cell.start, cell.end) for cell in line.sides]
    for number, span in enumerate(spans):
        words = line.words_of(span)
        mentions = list(pattern("mark_mentioned").finditer(words))
        for mention in mentions:
            before, mark = words[: mention.start()], pattern("mark").findall(mention[0])[0]
            if pattern("other_than_mark").search(before):
                continue
            # "★ and ▲ are…" says one thing of both.
            others = (own.start() for own in pattern("mark").finditer(words, mention.end() + 4) if own[0] != mark)
            texts = [words[mention.start() : next(others, len(words))]]
            if pattern("mark_excepted").match(words, mention.end()):
                continue
            if set(pattern("mark").findall(words)) == {mark}:
                following = [line.words_of(own) for own in spans[number + 1 : number + 2]]
                texts += [before, *(own for own in following if not pattern("mark").search(own))]
            meaning = next(filter(None, map(_meaning_in, texts)), None) or _meaning_by_place(texts[0], is_ground)
            if meaning:
                yield Explanation(mark, meaning, line, span)


def _meaning_in(words: str) -> Meaning | None:
    rest, denials = pattern("does_not_void").subn("", words)
    return (
        "voids"
        if pattern("mark_voids").search(rest)
        else "scored"
        if denials or pattern("mark_scored").search(rest)
        else None
    )


def _meaning_by_place(words: str, is_ground: bool) -> Meaning | None:
    """A bare mention says nothing by itself, and much in a list of the grounds of rejection."""
    if is_ground:
        return "voids"
    return "scored" if size(words) <= SHORT and pattern("mark_important").search(words) else None
