"""What stands under what. A label's place in its sequence decides first, and convention and type after that."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from pincite.docparser.outline.entries import Entry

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
_ITEM_RANK, _UNNUMBERED = 20, 99
_MAJOR = 3  # ranks up to this one are never closed by type alone
_LOOKAHEAD = 80
_DEEPEST = 14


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
                label = entry.label = type(label)(
                    label.start, label.end, label.kind, label.letter, label.family, (), lettered
                )
        last[label.style] = label.number
        style = label.style.strip()
        rank = _STYLE_RANKS.get(style) or _KIND_RANKS.get(label.kind, _ITEM_RANK) + style.count(".1")
        if label.kind == "section" and "." in style:
            style, rank = "1" + ".1" * style.count(".1"), 10 + style.count(".1")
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
        self._ranked: dict[int, list[int]] = {}
        self._nodes = nodes
        self._last: dict[str, _Node] = {}

    def _goes_on(self, node: _Node, at: int) -> bool:
        """Does the label after `node`'s come, at or after `at`, without belonging to a list that starts in between?"""
        if not node.value:
            return False
        same = self._by_style[node.style]
        start = bisect_right(same, at - 1, key=lambda other: other.at)
        end = self._end_of_scope(node, at)
        inner: tuple[int, ...] | None = None
        for other in same[start : start + _LOOKAHEAD]:
            if other.at >= end:
                break
            if _is_next(node.value, other.value) and not (inner and _is_next(inner, other.value)):
                return True
            inner = other.value
        return False

    def _end_of_scope(self, node: _Node, at: int) -> int:
        """Where the next sibling of one of `node`'s ancestors stands, or the next chapter."""
        end = len(self._nodes) and next(reversed(self._nodes)) + 1
        for outer in self.stack:
            if outer is node:
                break
            same = self._by_style.get(outer.style, ())
            start = bisect_right(same, at, key=lambda other: other.at)
            later = (other.at for other in same[start : start + _LOOKAHEAD] if other.value > outer.value)
            end = min(end, next(later, end))
        if node.rank > _MAJOR:
            if _MAJOR not in self._ranked:
                self._ranked[_MAJOR] = [place for place, other in self._nodes.items() if other.rank <= _MAJOR]
            major = self._ranked[_MAJOR]
            end = min([end, *major[bisect_right(major, at) :][:1]])
        return end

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
        if following:
            return min(following, key=lambda pair: pair[1].entry.is_heading != node.entry.is_heading)[0]
        if len(node.value) > 1 and node.rank >= 10:
            for depth, open_ in inward:
                if open_.value == node.value[: len(open_.value)] and 0 < len(open_.value) < len(node.value):
                    if 3 <= open_.rank < _ITEM_RANK and open_.style not in ("(一)", "A、"):
                        return depth + 1
                elif open_.style == node.style and open_.value[:-1] == node.value[:-1]:
                    return depth
        if same and (node.value[-1] > 1 or node.rank == 0):
            earlier = [depth for depth, open_ in same if open_.value <= node.value]
            return earlier[0] if earlier else same[0][0]
        return None

    def _open_list(self, node: _Node) -> None:
        stack = self.stack
        for depth, open_ in enumerate(stack):
            if self._yields(open_, node) and not any(
                self._goes_on(inner, node.at) for inner in self._kept(depth, node)
            ):
                del stack[depth:]
                break
        # The title of a form or contract that opens a chapter does not push that chapter's clauses down a level.
        if (
            len(stack) > 1
            and stack[-1].rank == _UNNUMBERED
            and node.entry.is_heading
            and not stack[-1].entry.level_hint
        ):
            outer = next((open_ for open_ in reversed(stack) if open_.value), None)
            if outer and outer.rank <= _MAJOR and node.style not in self._last_under(outer):
                del stack[stack.index(outer) + 1 :]
        self._last[node.style] = node

    def _last_under(self, outer: _Node) -> set[str]:
        return {style for style, node in self._last.items() if node.at > outer.at and node.entry.is_heading}

    def _kept(self, depth: int, node: _Node) -> list[_Node]:
        """The open lists whose going on keeps `node` inside them."""
        if node.rank <= _MAJOR:
            return [open_ for open_ in self.stack[depth:] if open_.rank <= _MAJOR or open_.style == node.style]
        return [open_ for open_ in self.stack[depth:] if open_.rank <= node.rank or open_.entry.is_heading]

    @staticmethod
    def _yields(open_: _Node, node: _Node) -> bool:
        old, new = open_.entry, node.entry
        if open_.rank == _UNNUMBERED:
            if old.level_hint and new.level_hint:
                return old.level_hint >= new.level_hint
            return node.rank <= 6 and (node.rank <= _MAJOR or new.size >= old.size - 0.5) or _outranks(new, old)
        if open_.rank == 0:
            return node.rank == 0 or (node.rank <= _MAJOR and node.value[-1] > 1)
        if open_.rank >= _ITEM_RANK and node.rank >= _ITEM_RANK:
            return open_.style == node.style
        if old.level_hint and new.level_hint and old.level_hint < new.level_hint:
            return False
        return open_.rank >= node.rank or (len(node.value) > 1 and len(open_.value) == 1 and open_.rank == 10)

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
            else:
                closes = open_.rank > _MAJOR and _outranks(new, old)
            if closes and not any(self._goes_on(inner, node.at) for inner in self.stack[depth:]):
                del self.stack[depth:]
                return

    def close_finished_items(self, at: int, entry: Entry) -> None:
        """Text after the last item of a list belongs to the clause that holds the list."""
        while self.stack and (top := self.stack[-1]).rank >= _ITEM_RANK and not top.entry.is_heading:
            if top.entry.text[-1] in ":：" or entry.type == "table" or self._goes_on(top, at):
                return
            self.stack.pop()


def _outranks(first: Entry, second: Entry) -> bool:
    """Is `first` set in more prominent type?"""
    if not first.is_heading or first.run_in:
        return False
    if first.size and second.size and abs(first.size - second.size) > 0.08 * second.size:
        return first.size > second.size
    return (first.centred, first.text.isupper(), first.is_bold) > (
        second.centred,
        second.text.isupper(),
        second.is_bold,
    )
