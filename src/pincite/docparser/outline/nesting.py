"""What stands under what. A label's place in its sequence decides first, and convention and type after that."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pincite.docparser.outline.entries import Entry
from pincite.docparser.outline.words import pattern

# Lower ranks usually hold higher ones.
_KIND_RANKS = {"attachment": 0, "volume": 1, "part": 2, "chapter": 3, "section": 5, "article": 4, "clause": 10}
_STYLE_RANKS = {
    "第条": 6,
    "一、": 7,
    "(一)": 8,
    "I、": 7,
    "A、": 9,
    "①": 24,
    "1)": 23,
    "(i)": 22,
    "格式": 8,
    "附表": 8,
    "附图": 8,
}
_CLAUSE_RANK, _ITEM_RANK, _UNNUMBERED = 10, 20, 99
_ATTACHMENT = 0
_MAJOR = 3  # ranks up to this one are never closed by type alone
_WORDED = 6  # ranks up to this one have a word in their label
_LOOKAHEAD = 80
_DEEPEST = 14
_HOLDS_ATTACHMENTS, _DEFINITION = pattern("holds_attachments"), pattern("definition")


@dataclass(slots=True)
class _Node:
    entry: Entry
    at: int
    style: str
    value: tuple[int, ...]
    rank: int


def nest(entries: Sequence[Entry]) -> None:
    """Sets each entry's parent."""
    nodes = _read_labels(entries)
    nesting = _Nesting(nodes)
    for at, entry in enumerate(entries):
        node = nodes.get(at)
        if node:
            nesting.make_room(node)
        elif entry.is_heading:
            node = _Node(entry, at, "", (), _UNNUMBERED)
            nesting.make_room_for_unnumbered(node)
        elif not entry.is_aside:
            nesting.close_finished_items(at, entry)
        entry.parent = nesting.stack[-1].entry if nesting.stack else None
        if node and len(nesting.stack) < _DEEPEST:
            nesting.stack.append(node)


def _value(number: str) -> tuple[int, ...]:
    if number.isalpha():
        return (ord(number[0]) - 96 + 26 * (len(number) - 1),)
    return tuple(int(part) for part in re.findall(r"\d+", number)) if number[:1].isdigit() else (0,)


def _read_labels(entries: Sequence[Entry]) -> dict[int, _Node]:
    labelled = [(at, entry) for at, entry in enumerate(entries) if entry.label]
    nodes: dict[int, _Node] = {}
    last: dict[str, str] = {}
    for index, (at, entry) in enumerate(labelled):
        assert entry.label
        label = entry.label
        if label.letter:
            lettered = label.style.replace("i", "a").replace("I", "A") if label.kind == "item" else label.style
            after = labelled[index + 1][1].label if index + 1 < len(labelled) else None
            roman_follows = after and after.style == label.style and after.number == str(int(label.number) + 1)
            roman_before = label.kind == "item" and last.get(label.style) == str(int(label.number) - 1)
            if last.get(lettered) == chr(ord(label.letter) - 1) and not roman_follows and not roman_before:
                label = entry.label = replace(label, number=label.letter, style=lettered)
        last[label.style] = label.number
        style = label.style.strip()
        rank = _STYLE_RANKS.get(style) or _KIND_RANKS.get(label.kind, _ITEM_RANK) + style.count(".1")
        if label.kind == "section" and "." in style:
            style, rank = "1" + ".1" * style.count(".1"), _CLAUSE_RANK + style.count(".1")
        nodes[at] = _Node(entry, at, style, _value(label.number), rank)
    return nodes


def _is_next(before: tuple[int, ...], value: tuple[int, ...]) -> bool:
    return before[:-1] == value[:-1] and value[-1] == before[-1] + 1


class _Nesting:
    def __init__(self, nodes: dict[int, _Node]) -> None:
        self.stack: list[_Node] = []
        self._by_style: dict[str, list[_Node]] = defaultdict(list)
        for node in nodes.values():
            self._by_style[node.style].append(node)
        self._majors = [at for at, node in nodes.items() if node.rank <= _MAJOR]
        self._chapters = [at for at in self._majors if nodes[at].rank > _ATTACHMENT]
        self._decimals = [node for node in nodes.values() if len(node.value) > 1 and node.rank >= _CLAUSE_RANK]
        self._definition: Entry | None = None  # the latest
        self._end = max(nodes, default=0) + 1

    def _goes_on(self, node: _Node, at: int) -> bool:
        """Does the label after `node`'s come, at or after `at`, before any list that holds `node` moves on?"""
        if self._has_more_subclauses(node, at):
            return True
        end = self._end
        if node.rank > _MAJOR and (later := bisect_right(self._majors, at)) < len(self._majors):
            end = self._majors[later]
        for outer in self.stack:
            if outer is node:
                break
            end = self._successor(outer, at, end)
        return self._successor(node, at, end) < end

    def _has_more_subclauses(self, node: _Node, at: int) -> bool:
        """Is the next label with a point in it 4.2 or 4.1.6, and so still inside clause 4?"""
        index = bisect_right(self._decimals, at - 1, key=lambda other: other.at)
        if index == len(self._decimals) or not _CLAUSE_RANK <= node.rank < _ITEM_RANK:
            return False
        value, depth = self._decimals[index].value, len(node.value)
        return value[:depth] == node.value and max(value[depth:], default=0) > 1

    def _successor(self, node: _Node, at: int, end: int) -> int:
        """Where the label after `node`'s stands, unless it belongs to a list that starts in between; else `end`."""
        same = self._by_style.get(node.style, [])
        start = bisect_right(same, at - 1, key=lambda other: other.at)
        inner: _Node | None = None
        for other in same[start : start + _LOOKAHEAD]:
            if other.at >= end:
                break
            is_inner = inner and _is_next(inner.value, other.value)
            if is_inner and inner and inner.entry.stands_out != other.entry.stands_out == node.entry.stands_out:
                is_inner = False
            if _is_next(node.value, other.value) and not is_inner:
                return other.at
            inner = other
        return end

    def _resumes(self, node: _Node, at: int) -> bool:
        same = self._by_style.get(node.style, [])
        following = bisect_right(same, at, key=lambda other: other.at)
        return following < len(same) and _is_next(node.value, same[following].value)

    def make_room(self, node: _Node) -> None:
        """Closes what `node` does not stand under."""
        depth = self._depth_in_sequence(node)
        if depth is None:
            self._open_list(node)
        else:
            del self.stack[depth:]

    def _depth_in_sequence(self, node: _Node) -> int | None:
        inward = list(enumerate(self.stack))[::-1]
        same = [(depth, open_) for depth, open_ in inward if open_.style == node.style]
        following = [(depth, open_) for depth, open_ in same if _is_next(open_.value, node.value)]
        following = [pair for pair in following if not self._has_more_subclauses(pair[1], node.at)]
        if following:
            return min(following, key=lambda pair: _difference(pair[1].entry, node.entry))[0]
        if len(node.value) > 1 and node.rank >= _CLAUSE_RANK:
            for depth, open_ in inward:
                if open_.value == node.value[: len(open_.value)] and 0 < len(open_.value) < len(node.value):
                    if _MAJOR <= open_.rank < _ITEM_RANK and open_.style not in ("(一)", "A、"):
                        # Clauses 3.1 to 3.9 may run through all the sections of chapter 3.
                        return (
                            depth + 1 + sum(open_.rank < inner.rank <= _WORDED for inner in self.stack[depth + 1 :][:1])
                        )
                elif open_.style == node.style and open_.value[:-1] == node.value[:-1]:
                    return depth
        if same and (
            node.value[-1] > 1 or node.rank == _ATTACHMENT or (node.rank <= _MAJOR and same[0][1].value == node.value)
        ):
            earlier = [depth for depth, open_ in same if open_.value <= node.value]
            depth = earlier[0] if earlier else same[0][0]
            # A stray number in a clause's text does not close a heading whose own sequence goes on.
            is_stray = self.stack[depth].entry.is_heading and not node.entry.is_heading
            return None if is_stray and self._goes_on(self.stack[depth], node.at + 1) else depth
        return None

    def _open_list(self, node: _Node) -> None:
        stack = self.stack
        if node.rank == _ATTACHMENT and stack and stack[0].rank > _MAJOR and self._resumes(stack[0], node.at):
            # The clauses go on after it, so this attachment is set inside one of them.
            del stack[next((depth for depth, open_ in enumerate(stack) if open_.rank == _ATTACHMENT), len(stack)) :]
            return
        for depth, open_ in enumerate(stack):
            if self._holds(open_, node, depth):
                continue
            kept = self._kept(depth, node)
            if _yields(open_, node, depth) and not any(self._goes_on(inner, node.at) for inner in kept):
                del stack[depth:]
                break
        if stack and stack[-1].rank == _UNNUMBERED and not stack[-1].entry.level_hint:
            self._close_preamble(node)

    def _holds(self, open_: _Node, node: _Node, depth: int) -> bool:
        """A chapter of forms or of the draft contract holds parts and attachments, which would usually end it."""
        if open_.rank == _STYLE_RANKS["一、"] and node.rank == _ATTACHMENT and depth and open_.entry.is_heading:
            end = next((at for at in self._chapters if at > node.at), self._end)
            return self._successor(open_, node.at, end) < end
        if not _ATTACHMENT < open_.rank <= _MAJOR or open_.value <= (1,) or node.style == open_.style:
            return False
        is_first_part = _ATTACHMENT < node.rank <= _MAJOR and node.value == (1,)
        return (is_first_part or node.rank == _ATTACHMENT) and bool(_HOLDS_ATTACHMENTS.search(open_.entry.words))

    def _close_preamble(self, node: _Node) -> None:
        """Recitals, or the title of the contract that a chapter holds, do not push the main clauses down a level."""
        outer = next((open_ for open_ in reversed(self.stack) if open_.value), None)
        same = self._by_style[node.style]
        index = bisect_right(same, node.at, key=lambda other: other.at) - 1
        if (outer and outer.rank > _WORDED) or node.rank >= _ITEM_RANK:
            return
        is_first = not any(
            other.entry.is_heading and other.at > (outer.at if outer else -1)
            for other in same[max(0, index - _LOOKAHEAD) : index]
        )
        if is_first and any(other.entry.is_heading for other in same[index : index + 4] if other.value >= node.value):
            del self.stack[self.stack.index(outer) + 1 if outer else 0 :]

    def _kept(self, depth: int, node: _Node) -> list[_Node]:
        """The open lists whose going on keeps `node` inside them."""
        inner = self.stack[depth:]
        if node.rank <= _MAJOR:
            return [open_ for open_ in inner if open_.rank <= _MAJOR or open_.style == node.style]
        if node.rank < _WORDED:
            return [open_ for open_ in inner if open_.rank < _CLAUSE_RANK]
        return [
            open_ for open_ in inner if open_.rank < _ITEM_RANK or node.rank >= _ITEM_RANK or open_.entry.is_heading
        ]

    def make_room_for_unnumbered(self, node: _Node) -> None:
        new = node.entry
        for depth, open_ in enumerate(self.stack):
            old = open_.entry
            if old.level_hint and new.level_hint:
                closes = old.level_hint >= new.level_hint
            elif not old.is_heading or old.run_in:
                closes = True
            elif open_.rank == _UNNUMBERED:
                closes = not _outranks(old, new) and not old.level_hint
            elif open_.rank == _ATTACHMENT and depth:
                closes = new.page != old.page and new.size > 1.08 * old.size
            else:
                closes = open_.rank > _MAJOR and _outranks(new, old, by_size_only=open_.rank <= _WORDED)
            if closes and not any(self._goes_on(inner, node.at) for inner in self.stack[depth:]):
                del self.stack[depth:]
                return

    def close_finished_items(self, at: int, entry: Entry) -> None:
        """Text after the last item of a list belongs to the clause that holds the list."""
        if entry.type == "paragraph" and _DEFINITION.match(entry.text):
            before, self._definition = self._definition, entry
            # Definitions are siblings, whatever items the one before had.
            depth = next((at + 1 for at, open_ in enumerate(self.stack) if before and open_.entry is before.parent), 0)
            if depth and all(open_.rank >= _ITEM_RANK or open_.style == "A、" for open_ in self.stack[depth:]):
                del self.stack[depth:]
                return
        while self.stack and (top := self.stack[-1]).rank >= _ITEM_RANK and not top.entry.is_heading:
            if top.entry.text[-1] in ":：" or entry.type == "table" or self._goes_on(top, at):
                return
            self.stack.pop()


def _yields(open_: _Node, node: _Node, depth: int) -> bool:
    """Would `open_` end at `node`, the first label of a new list, if its own list did not go on?"""
    old, new = open_.entry, node.entry
    if old.level_hint and new.level_hint and (old.level_hint != new.level_hint or open_.rank == _UNNUMBERED):
        return old.level_hint >= new.level_hint
    if open_.rank == _UNNUMBERED:
        return node.rank <= _MAJOR or (node.rank <= _WORDED and new.size >= old.size - 0.5) or _outranks(new, old)
    if open_.rank == _ATTACHMENT:
        resumes_chapter = (
            depth > 0 and new.is_heading and new.page != old.page and new.size > old.size - 0.5 and new.stands_out
        )
        return node.rank == _ATTACHMENT or (node.rank <= _MAJOR and node.value[-1] > 1) or resumes_chapter
    if open_.rank >= _ITEM_RANK and node.rank >= _ITEM_RANK:
        return open_.style == node.style
    if new.is_heading and not old.is_heading and open_.style in ("A、", "I、"):
        return True
    return open_.rank >= node.rank or (len(node.value) > 1 and len(open_.value) == 1 and open_.rank == _CLAUSE_RANK)


def _difference(first: Entry, second: Entry) -> int:
    return 2 * (first.stands_out != second.stands_out) + (first.is_heading != second.is_heading)


def _outranks(first: Entry, second: Entry, by_size_only: bool = False) -> bool:
    """Is `first` set in more prominent type?"""
    if not first.is_heading or first.run_in:
        return False
    if first.size and second.size and abs(first.size - second.size) > 0.08 * second.size:
        return first.size > second.size
    if by_size_only:
        return False
    return (first.centred, first.text.isupper(), first.is_bold) > (
        second.centred,
        second.text.isupper(),
        second.is_bold,
    )
