"""The base's text with a comparison's edits in place: reject them for the base, accept them for the other."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from rapidfuzz.distance import Indel

from pincite.model.comparison import Change, Nature
from pincite.model.parse import Parse


class Piece(NamedTuple):
    text: str
    action: Literal["keep", "delete", "insert"]
    position: int  # in the base's text
    nature: Nature | None = None


def redline(base: Parse, changes: Sequence[Change]) -> list[Piece]:
    """Without page furniture. A moved clause is deleted in one place and inserted in the other."""
    steps: list[tuple[int, int, list[Piece]]] = []
    for change in changes:
        if change.new and change.old_position is not None:
            steps.append((change.old_position, change.old_position, _arrival(change, change.old_position)))
        if old := change.old:
            in_place = change.new and change.old_position is None
            pieces = list(_edited(change)) if in_place else [Piece(old.cited_text, "delete", old.start, change.nature)]
            steps.append((old.start, old.end, pieces))
    steps += [(s.start, s.end + 1, []) for s in base.sections if s.section_type == "furniture"]
    pieces, position = [], 0
    for start, end, own in sorted(steps, key=lambda step: step[:2]):
        if start > position:
            pieces.append(Piece(base.text[position:start], "keep", position))
        elif start < position and not own:
            continue
        if len(own) == 1 and own[0].action == "delete" and pieces and pieces[-1].text.endswith("\n"):
            # A clause that goes takes the break before it along, and so leaves no empty paragraph.
            last = pieces.pop()
            own = [last._replace(text=last.text[:-1]), own[0]._replace(text="\n"), own[0]]
        pieces += own
        position = max(position, end)
    pieces.append(Piece(base.text[position:], "keep", position))
    return [piece for piece in pieces if piece.text]


def excerpt(change: Change) -> list[Piece]:
    """One change on its own."""
    if change.old and change.new:
        return list(_edited(change))
    edit = change.edits[0]
    return [Piece(edit.old or edit.new, "delete" if change.old else "insert", edit.old_span[0], change.nature)]


def _arrival(change: Change, position: int) -> list[Piece]:
    text = change.new.cited_text if change.new else ""
    return [Piece(f"\n{text}" if position else f"{text}\n", "insert", position, change.nature)]


def _edited(change: Change) -> Iterator[Piece]:
    old, new = change.old, change.new
    if old is None or new is None:
        return
    a, b = old.start, new.start
    for edit in (*change.edits, None):
        a_end, b_end = (edit.old_span[0], edit.new_span[0]) if edit else (old.end, new.end)
        same = old.cited_text[a - old.start : a_end - old.start]
        if change.kind in ("split", "merged"):
            yield from _rebroken(same, new.cited_text[b - new.start : b_end - new.start], a, change.nature)
        else:
            yield Piece(same, "keep", a)
        if edit:
            yield Piece(edit.old, "delete", a_end, edit.nature)
            yield Piece(edit.new, "insert", edit.old_span[1], edit.nature)
            a, b = edit.old_span[1], edit.new_span[1]


def _rebroken(old: str, new: str, position: int, nature: Nature) -> Iterator[Piece]:
    """The same words, with paragraph breaks in other places."""
    for step in Indel.opcodes(old, new):
        if step.tag != "insert":
            kept = step.tag == "equal"
            text = old[step.src_start : step.src_end]
            yield Piece(text, "keep" if kept else "delete", position + step.src_start, None if kept else nature)
        if step.tag in ("insert", "replace"):
            yield Piece(new[step.dest_start : step.dest_end], "insert", position + step.src_end, nature)
