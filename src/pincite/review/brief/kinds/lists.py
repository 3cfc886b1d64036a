"""Grounds of rejection, qualifications and the documents to submit: lists, review tables and scattered sentences."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from pincite.model.brief import ItemKind
from pincite.model.document import Span
from pincite.review.brief.lines import SHORT, Line, size
from pincite.review.brief.words import bare, pattern

Listed = tuple[ItemKind, Line, Span]
_LONGEST_GROUND = 250  # a longer sentence is cut at its semicolons


def listed_in(lines: Iterable[Line]) -> Iterator[Listed]:
    whole_rows: set[Line] = set()
    for line in lines:
        if line.zone == "contract" or line.role == "table":
            continue
        kind = kind_of_list(line)
        is_member = any(above in whole_rows for above in line.above())
        if kind and not is_member and _is_item(kind, line):
            is_member = True
            whole_rows |= {line} if line.role == "row" else set()
            yield kind, line, line.span
        elif line.zone == "forms" and _is_form(line):
            yield "document", line, line.span
        if not (is_member and kind == "rejection") and not _opened_by(line):
            yield from (("rejection", line, span) for span in _grounds(line))


def kind_of_list(line: Line) -> ItemKind | None:
    """What the nearest title over it, or the name of its row, makes of it."""
    in_table = line.role == "row" or any(above.role == "table" for above in line.above())
    for above in (line, *line.above()) if line.role == "row" else line.above():
        match _opened_by(above):
            case "rejection_review" if in_table:
                return "rejection"
            case "qualification_review" if in_table:
                return "qualification"
            case "rejection":
                return "rejection"
            case "qualification" if in_table or line.zone != "forms":
                return "qualification"
            case "document":
                return "document"
            case "other":
                return None
    return None


@lru_cache(maxsize=64)  # a line's ancestors are asked about again for each line under them
def _opened_by(line: Line) -> str | None:
    """The kind of list that it opens. A review is worded as passes, and only its table holds the conditions."""
    is_sentence = line.role in ("text", "heading") and line.leads_in
    titles = line.titles[::-1] if line.role == "row" else line.titles
    for title in titles:
        last = pattern("earlier_sentences").sub("", title) if is_sentence else title
        if line.role != "table" and pattern("closes_list").search(last):
            return "other"
        if line.role != "row" and is_ground(last) and (is_sentence or pattern("announces").search(last)):
            return "other" if _fails_the_tender(line) else "rejection"
        for kind in ("document", "qualification_review", "rejection_review", "qualification", "rejection"):
            if pattern(f"opens_{kind}").search(bare(last) if size(last) <= SHORT else last):
                return "other" if kind == "rejection" and _fails_the_tender(line) else kind
    # A list inside a list is about something else if its lead-in denies or excepts.
    return "other" if is_sentence and pattern("does_not_void").search(line.words) else None


def _fails_the_tender(lead: Line) -> bool:
    """废标 is said of the whole tender as well as of one bid."""
    return "废标" in lead.words and sum(bool(pattern("tender_fails").search(own.words)) for own in lead.children) > 1


def is_ground(words: str) -> bool:
    said = pattern("does_not_void").sub("", words)
    return bool(pattern("voids").search(said)) and not pattern("no_ground").search(said)


def _grounds(line: Line) -> Iterator[Span]:
    if not line.is_statement or not pattern("voids").search(line.words):
        return
    previous = line.start
    for start, end in line.sentences():
        words = line.words_of((start, end))
        if is_ground(words) and pattern("condition").search(words):
            start = previous if pattern("goes_on").match(words) else start
            yield _near_consequence(line, start, end) if size(words) > _LONGEST_GROUND else (start, end)
        previous = start


def _near_consequence(line: Line, start: int, end: int) -> Span:
    found = list(pattern("voids").finditer(line.live, start, end))
    if found:
        start = max(start, line.live.rfind(";", start, max(start, found[0].start() - SHORT)) + 1)
        end = line.live.find(";", found[-1].end(), end) + 1 or end
    return start, end


def _is_item(kind: ItemKind, line: Line) -> bool:
    if line.role == "row":
        numbered = sum(own.label is not None for own in line.below())
        if numbered > 1 or (kind == "document" and len(line.children) > 1) or any(map(_opened_by, line.children)):
            return False
        said = [own.words for own in line.children]
    elif line.is_statement and not (line.leads_in and _opened_by(line)):
        row = line.parent if line.parent and line.parent.role == "row" else None
        if row and len(row.children) == 1 and not line.children:
            return False
        said = [line.words]
    else:
        return False
    if all(pattern("nothing").search(bare(words)) or pattern("remark").match(words) for words in said):
        return False
    name = bare(said[0])
    if kind == "document":
        return not pattern("instruction").search(name)
    return kind == "rejection" or not pattern("no_qualification").search(name)


def _is_form(line: Line) -> bool:
    """The title of a form to fill in, but no heading inside one."""
    if not _names_a_document(line):
        return False
    return not any(_names_a_document(above) for above in line.above())


def _names_a_document(line: Line) -> bool:
    is_title = line.role == "heading" or bool(line.label and line.label.kind == "attachment")
    name = bare(line.words)
    return (
        is_title and size(name) <= SHORT and bool(pattern("form").search(name)) and not pattern("volume").search(name)
    )
