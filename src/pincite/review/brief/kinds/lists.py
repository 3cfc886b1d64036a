"""Grounds of rejection, qualifications and the documents to submit: lists, review tables and scattered sentences."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from pincite.model.brief import ItemKind
from pincite.model.document import Span
from pincite.review.brief.lines import SHORT, Line, size
from pincite.review.brief.words import bare, pattern

Listed = tuple[ItemKind, Line, Span]
_OPENINGS = ("document", "mixed_review", "qualification_review", "rejection_review", "qualification", "rejection")
_LONGEST_GROUND = 250  # a longer sentence is cut at its semicolons
_LEAST_CONDITION, _LEAST_IN_FORM, _LEAST_FORMS = 4, 8, 2


class Lists:
    """Which list each line is in."""

    def __init__(self, lines: Iterable[Line]) -> None:
        self._opens = {line: _opened_by(line) for line in lines}
        self._strays = {own for line, opens in self._opens.items() if opens for own in _after_the_list(line)}

    def items(self) -> Iterator[Listed]:
        whole_rows: set[Line] = set()
        for line in self._opens:
            if line.zone == "contract" or line.role == "table":
                continue
            kind, is_member = self.kind_of(line), not whole_rows.isdisjoint(line.above())
            if kind and not is_member and self._is_item(kind, line):
                is_member = True
                whole_rows |= {line} if line.role == "row" else set()
                yield kind, line, line.span
            elif _is_form(line) or _is_among_forms(line) if line.zone == "forms" else _names_papers(line):
                yield "document", line, line.span
            if not (is_member and kind == "rejection") and not (line.leads_in and self._opens[line] == "rejection"):
                yield from (("rejection", line, span) for span in _grounds(line))

    def kind_of(self, line: Line) -> ItemKind | None:
        """By the nearest title over it, or the name of its row. Of a review, only the table holds conditions."""
        lineage = [line, *line.above()]
        row = next((own for own in lineage if own.role == "row"), None)
        for own in lineage:
            match self._opens[own] if own is not line or own is row else None:
                case "mixed_review" if row:
                    is_of_bidder = any(map(pattern("of_the_bidder").search, row.titles))
                    return "qualification" if is_of_bidder else "rejection"
                case "rejection_review" if row:
                    return "rejection"
                case "qualification_review" if row:
                    return "qualification"
                case "rejection":
                    return "rejection"
                case "qualification" if row or line.zone != "forms":
                    return "qualification"
                case "document":  # in the chapter of forms, what stands under a form's title is its text
                    between = lineage[1 : lineage.index(own)]
                    is_numbered = line.label or (
                        line is row and pattern("serial").fullmatch(line.words_of(line.cells[0]))
                    )
                    is_in_form = not is_numbered or any(each.role == "heading" or _is_form(each) for each in between)
                    return None if line.zone == "forms" and is_in_form else "document"
                case "other":
                    return None
            if own in self._strays:
                return None
        return None

    def _is_item(self, kind: ItemKind, line: Line) -> bool:
        parent = line.parent
        if line.role == "row":
            is_list = sum(own.label is not None for own in line.below()) > 1
            if is_list or (kind == "document" and len(line.children) > 1) or any(map(self._opens.get, line.children)):
                return False
            said = [own.words for own in line.children]
        elif line.is_statement and not (line.children and self._opens[line]) and parent:
            if parent.role == "row" and parent.children == [line] and not line.children:
                return False
            said = [line.words]
        else:
            return False
        name = bare(said[0])
        if all(pattern("nothing").search(bare(words)) or pattern("remark").match(words) for words in said):
            return False
        if kind == "document":
            is_announced = parent and line.label and (parent.leads_in or line.label.kind == "item")
            goes_on = parent and parent.label and not line.label and not self._opens[parent]
            return not (
                goes_on
                or pattern("no_document").search(name)
                or (not is_announced and pattern("instruction").search(name))
            )
        if size(line.words) < _LEAST_CONDITION or (line.zone == "forms" and size("".join(said)) < _LEAST_IN_FORM):
            return False
        if kind == "rejection":
            return is_ground(line.words) or not pattern("does_not_void").search(line.words)
        return not pattern("no_qualification").search(name)


def _opened_by(line: Line) -> str | None:
    """The kind of list that it opens, or "other" for one that is none of a brief's."""
    if _fails_the_tender(line):
        return "other"
    for title in line.titles:
        last = pattern("earlier_sentences").sub("", title) if line.leads_in else title
        if line.role != "table" and pattern("closes_list").search(last):
            return "other"
        if pattern("asks_for_papers").search(last):  # though a bid without them may be void
            return "document"
        if line.role != "row" and is_ground(last) and (line.leads_in or pattern("announces").search(last)):
            return "rejection"
        name = bare(last) if size(last) <= SHORT else last
        if opens := next((own for own in _OPENINGS if pattern(f"opens_{own}").search(name)), None):
            return opens
    return "other" if line.leads_in and pattern("does_not_void").search(line.words) else None


def _fails_the_tender(line: Line) -> bool:
    """废标 is said of the whole tender as well as of one bid."""
    return "废标" in line.words and sum(bool(pattern("tender_fails").search(own.words)) for own in line.below()) > 1


def _after_the_list(lead: Line) -> list[Line]:
    """An outline may put what follows a numbered list under the list's lead-in too."""
    if not (lead.leads_in and lead.children and lead.children[0].label):
        return []
    style = lead.children[0].style
    members = takewhile(lambda own: own.style == style or not (own.label or own.titles or own.leads_in), lead.children)
    last = max(at for at, own in enumerate(members) if own.style == style)
    return lead.children[last + 1 :]


def is_ground(words: str) -> bool:
    said = pattern("does_not_void").sub("", words)
    return bool(pattern("voids").search(said)) and not pattern("no_ground").search(said)


def _grounds(line: Line) -> Iterator[Span]:
    is_said = line.is_statement or (line.leads_in and line.role == "text")
    if not is_said or not pattern("voids").search(line.words) or _fails_the_tender(line):
        return
    previous = line.start
    for start, end in line.sentences():
        words = line.words_of((start, end))
        if is_ground(words) and pattern("condition").search(words):
            first = previous if pattern("goes_on").match(words) else start
            yield _near_consequence(line, start, end) if size(words) > _LONGEST_GROUND else (first, end)
        previous = start


def _near_consequence(line: Line, start: int, end: int) -> Span:
    if found := list(pattern("voids").finditer(line.live, start, end)):
        start = max(start, line.live.rfind(";", start, max(start, found[0].start() - SHORT)) + 1)
        end = line.live.find(";", found[-1].end(), end) + 1 or end
    return start, end


def _is_form(line: Line) -> bool:
    """The title of a form to fill in. A heading inside one counts only if it names a paper of its own."""
    name = _title(line)
    if pattern("paper").search(name):
        return True
    is_inside = any(pattern("form").search(_title(above)) for above in line.above())
    return line.role == "heading" and not is_inside and bool(pattern("form").search(name))


def _is_among_forms(line: Line) -> bool:
    """A numbered heading may be called anything, where most of its kind are forms."""
    if not (line.role == "heading" and line.label and line.parent and _title(line)):
        return False
    peers = [own for own in line.parent.children if own.role == "heading" and own.style == line.style]
    return sum(map(_is_form, peers)) > max(_LEAST_FORMS, len(peers) / 2) and not pattern("no_form").search(line.words)


def _names_papers(line: Line) -> bool:
    return line.role == "text" and not line.children and bool(pattern("names_papers").search(line.words))


def _title(line: Line) -> str:
    parent, name = line.parent, bare(line.words)
    is_first = parent and parent.children[0] is line and parent.label and not bare(parent.words)  # under a bare 附件七
    is_title = line.role == "heading" or is_first or (line.label and line.label.kind == "attachment")
    is_title = is_title or (line.role == "text" and size(name) <= SHORT // 2 and not re.search("[,;:。]", line.words))
    return name if is_title and size(name) <= SHORT and not pattern("volume").search(name) else ""
