"""Which clauses of one document answer to which of the other: the surest matches first, then ever looser ones."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel, LCSseq

from pincite.compare.clauses import Reading
from pincite.language.folding import HAN, expand

_WORD = re.compile(rf"[{HAN}]|[^\W_{HAN}]+")
_SURE, _FAR, _LIKELY, _FAINT = 0.8, 0.62, 0.42, 0.25  # shares of words in common
_LEAD = 0.15
_FEWEST_WORDS_TO_MOVE = 5  # shorter text recurs by chance
_OPENING = 6  # words; the first part of a split clause starts as the whole did
_ROWS_AT_ONCE, _CANDIDATES = 64, 8

Gap = tuple[range, range]
Shares = dict[tuple[int, int], float]


@dataclass(slots=True, eq=False)
class Match:
    """Adjoining clauses of each document, by their positions."""

    old: range
    new: range
    moved: bool = False


class _Side:
    def __init__(self, reading: Reading, codes: dict[str, str]) -> None:
        self.reading, self.clauses, self._codes = reading, reading.clauses, codes
        self.owners: list[Match | None] = [None] * len(self.clauses)
        self._words: dict[int, str] = {}
        self._labelled: dict[int, str] = {}

    def words(self, position: int) -> str:
        """One character for each word, which is the form that rapidfuzz compares fastest."""
        if position not in self._words:
            self._words[position] = self._coded(self.reading.body(self.clauses[position]))
        return self._words[position]

    def joined(self, positions: range) -> str:
        for at in positions:
            if at not in self._labelled:
                self._labelled[at] = self._coded(self.reading.folded[slice(*self.clauses[at].label)]) + self.words(at)
        return "".join([self._labelled[at] for at in positions])

    def free(self, positions: range) -> list[int]:
        return [at for at in positions if self.owners[at] is None]

    def can_join(self, position: int, member: int) -> bool:
        inside = 0 <= position < len(self.owners)
        return (
            inside
            and not self.owners[position]
            and not (self.clauses[position].footnote or self.clauses[member].footnote)
        )

    def _coded(self, text: str) -> str:
        codes = self._codes
        return "".join([codes.get(word) or _new_code(codes, word) for word in _WORD.findall(expand(text))])


def _new_code(codes: dict[str, str], word: str) -> str:
    number = len(codes) % 0x100000 + 1
    return codes.setdefault(word, chr(number + 0x800 * (number >= 0xD800)))


def align(old: Reading, new: Reading, pulse: Callable[[], None] = lambda: None) -> list[Match]:
    """Matches in the new document's order. `pulse` is called now and then, and may raise."""
    return _Aligner(old, new, pulse).run()


class _Aligner:
    def __init__(self, old: Reading, new: Reading, pulse: Callable[[], None]) -> None:
        codes: dict[str, str] = {}
        self.old, self.new, self._pulse = _Side(old, codes), _Side(new, codes), pulse

    def run(self) -> list[Match]:
        everywhere = (range(len(self.old.clauses)), range(len(self.new.clauses)))
        self._match_equal_runs()
        for gap in self._gaps():
            self._match_rebroken(*gap)
            self._match_similar(gap, _SURE)
        self._grow()
        self._match_similar(everywhere, _SURE, afar=True)
        self._match_companions()
        for gap in self._gaps():
            self._match_similar(gap, _LIKELY)
        self._grow()
        self._match_similar(everywhere, _FAR, afar=True)
        self._grow()
        self._match_companions()
        for gap in self._gaps():
            self._match_replaced(gap)
        self._fuse()
        self._gaps()
        return self._matches()

    def _matches(self) -> list[Match]:
        return list(dict.fromkeys(match for match in self.new.owners if match))

    def _own(self, match: Match) -> None:
        self.old.owners[match.old.start : match.old.stop] = [match] * len(match.old)
        self.new.owners[match.new.start : match.new.stop] = [match] * len(match.new)

    def _pair(self, old: int, new: int) -> None:
        self._own(Match(range(old, old + 1), range(new, new + 1)))

    def _gaps(self) -> list[Gap]:
        """Settle which matches moved, and give what lies between those that stayed."""
        matches = self._matches()
        weights = [sum(1000 + min(900, len(self.new.clauses[at].key)) for at in match.new) for match in matches]
        stayed = _heaviest_ascent([match.old.start for match in matches], weights)
        for at, match in enumerate(matches):
            match.moved = at not in stayed
        last = Match(range(len(self.old.clauses), 0), range(len(self.new.clauses), 0))
        posts = [Match(range(0), range(0)), *(match for match in matches if not match.moved), last]
        gaps = ((range(a.old.stop, b.old.start), range(a.new.stop, b.new.start)) for a, b in pairwise(posts))
        return [gap for gap in gaps if gap[0] and gap[1]]

    def _match_equal_runs(self) -> None:
        numbers: dict[str, int] = {}
        old, new = (
            [numbers.setdefault(clause.key or side.reading.full_key(clause), len(numbers)) for clause in side.clauses]
            for side in (self.old, self.new)
        )
        for block in LCSseq.editops(old, new).as_matching_blocks():
            # A stray "Name:" that matched far from its place would cut a gap in two.
            if sum(len(clause.key.encode()) for clause in self.old.clauses[block.a : block.a + block.size]) >= 40:
                for step in range(block.size):
                    self._pair(block.a + step, block.b + step)

    def _match_rebroken(self, old: range, new: range) -> None:
        """From both ends of a gap, take the same text that is only broken into paragraphs differently."""
        for step in (1, -1):
            queues = (self.old.free(old)[::-step], self.new.free(new)[::-step])
            texts = ["", ""]
            taken: tuple[list[int], list[int]] = ([], [])
            while queues[short := int(len(texts[1]) < len(texts[0]))]:
                side, at = (self.old, self.new)[short], queues[short].pop()
                if taken[short] and not (at - taken[short][-1] == step and side.can_join(at, taken[short][-1])):
                    break
                taken[short].append(at)
                texts[short] += side.reading.full_key(side.clauses[at])[::step]
                if not (texts[0].startswith(texts[1]) or texts[1].startswith(texts[0])):
                    break
                if texts[0] == texts[1] and all(taken):
                    first, second = (range(min(each), max(each) + 1) for each in taken)
                    self._own(Match(first, second))
                    texts, taken = ["", ""], ([], [])

    def _match_similar(self, gap: Gap, least: float, afar: bool = False) -> None:
        old, new = self.old.free(gap[0]), self.new.free(gap[1])
        if not old or not new:
            return
        ranked = []
        candidates, rivals = self._candidates(old, new, least)
        for (a, b), score in candidates.items():
            if score < least and not self.old.clauses[a].row_key:
                continue
            first, second = self.old.clauses[a], self.new.clauses[b]
            few = min(len(self.old.words(a)), len(self.new.words(b))) < _FEWEST_WORDS_TO_MOVE
            if first.row_key and first.row_key == second.row_key:
                score += 0 if afar and not self._in_one_table(a, b) else 1
                few = few and score < 1
            elif first.row_key and second.row_key:
                score -= 0.2 if Indel.normalized_similarity(first.row_key, second.row_key) < 0.5 else 0
            if score >= least and not (afar and few):
                same_label = self.old.reading.label_of(first) == self.new.reading.label_of(second)
                drift = abs((a - gap[0].start) - (b - gap[1].start))
                ranked.append((-round(score, 2), first.key != second.key, not same_label, drift, a, b))
        for score, *_, a, b in sorted(ranked):
            if self.old.owners[a] or self.new.owners[b]:
                continue
            # Among many clauses cut to one pattern, being alike is no sign of having moved.
            stands_out = -score >= min(0.97, max(_FAR, rivals.get(a, 0) + _LEAD))
            if (stands_out and self._may_move(a)) or not (afar or self._crosses(gap, a, b)):
                self._pair(a, b)

    def _may_move(self, old: int) -> bool:
        return len(self.old.words(old)) >= _FEWEST_WORDS_TO_MOVE or bool(self.old.clauses[old].row_key)

    def _candidates(self, old: list[int], new: list[int], least: float) -> tuple[Shares, dict[int, float]]:
        """The share of words that each old clause has in common with its likeliest partners, and with the third."""
        found: Shares = {}
        rivals: dict[int, float] = {}
        choices = [self.new.words(b) for b in new]
        hints: dict[str, list[int]] = defaultdict(list)
        for b in new:
            for hint in _hints(self.new, b):
                hints[hint].append(b)
        for first in range(0, len(old), _ROWS_AT_ONCE):
            self._pulse()
            batch = old[first : first + _ROWS_AT_ONCE]
            queries = [self.old.words(a) for a in batch]
            scores = process.cdist(queries, choices, scorer=Indel.normalized_similarity, score_cutoff=least - _LEAD)
            for rank, (a, words, row) in enumerate(zip(batch, queries, scores, strict=True), first):
                [columns] = row.nonzero()
                if len(columns) > 2:
                    rivals[a] = float(np.partition(row[columns], -3)[-3])
                columns = columns[row[columns] >= least]
                if len(columns) > _CANDIDATES:  # among equals, the nearest
                    columns = columns[np.lexsort((abs(columns - rank), -row[columns]))[:_CANDIDATES]]
                for hint in _hints(self.old, a):
                    near = bisect_left(hinted := hints.get(hint, []), new[min(rank, len(new) - 1)])
                    for b in hinted[max(0, near - _CANDIDATES) : near + _CANDIDATES]:
                        share = Indel.normalized_similarity(words, self.new.words(b))
                        found[a, b] = max(share, _LIKELY + share / 10)
                for column in columns.tolist():
                    found.setdefault((a, new[column]), float(row[column]))
        return found, rivals

    def _in_one_table(self, old: int, new: int) -> bool:
        table, other = self.old.clauses[old].section, self.new.clauses[new].section
        reach = len(self.old.reading.parse.sections[table].rows)
        rows = (at for at in range(max(0, old - reach), min(len(self.old.clauses), old + reach)))
        matches = (self.old.owners[at] for at in rows if self.old.clauses[at].section == table)
        return any(match and self.new.clauses[match.new.start].section == other for match in matches)

    def _crosses(self, gap: Gap, old: int, new: int) -> bool:
        for positions, before in ((range(old - 1, gap[0].start - 1, -1), True), (range(old + 1, gap[0].stop), False)):
            matches = (self.old.owners[at] for at in positions)
            nearest = next((match for match in matches if match and match.new.start in gap[1]), None)
            if nearest and (nearest.new.start < new) != before:
                return True
        return False

    def _match_companions(self) -> None:
        """A heading or a short item goes with the clause beside it."""
        for match in self._matches():
            for a, b, step in ((match.old.start - 1, match.new.start - 1, -1), (match.old.stop, match.new.stop, 1)):
                while self.old.can_join(a, a) and self.new.can_join(b, b):
                    if Indel.normalized_similarity(self.old.words(a), self.new.words(b)) < _FAR:
                        break
                    self._pair(a, b)
                    a, b = a + step, b + step

    def _match_replaced(self, gap: Gap) -> None:
        """What stands alone in the place of another clause is its new version, if anything at all links them."""
        old, new = self.old.free(gap[0]), self.new.free(gap[1])
        for a, b in zip(old, new, strict=True) if len(old) == len(new) else ():
            first, second, words = self.old.clauses[a], self.new.clauses[b], (self.old.words(a), self.new.words(b))
            if first.row_key and second.row_key and Indel.normalized_similarity(*words) < _FAR:
                continue
            if Indel.normalized_similarity(*words) >= _FAINT or max(map(len, words)) < _FEWEST_WORDS_TO_MOVE:
                self._pair(a, b)

    def _grow(self) -> None:
        """Splits and merges: take in each neighbour whose words are found on the other side."""
        for match in self._matches():
            while wider := next(self._widenings(match), None):
                match.old, match.new = wider
                self._own(match)

    def _widenings(self, match: Match) -> Iterator[Gap]:
        for side, own in ((self.old, match.old), (self.new, match.new)):
            for at in (own.stop, own.start - 1):
                if not side.can_join(at, own.start):
                    continue
                self._pulse()
                wider = range(min(at, own.start), max(at + 1, own.stop))
                trial = (wider, match.new) if side is self.old else (match.old, wider)
                gain = self._common(*trial) - self._common(match.old, match.new)
                if gain > 0 and gain >= 0.7 * len(side.words(at)):
                    yield trial

    def _common(self, old: range, new: range) -> int:
        return LCSseq.similarity(self.old.joined(old), self.new.joined(new))

    def _distance(self, old: range, new: range) -> int:
        return Indel.distance(self.old.joined(old), self.new.joined(new))

    def _differs(self, match: Match) -> bool:
        old, new = (
            [side.clauses[at].key for at in own] for side, own in ((self.old, match.old), (self.new, match.new))
        )
        return old != new

    def _fuse(self) -> None:
        """Join two matches where words have only crossed the paragraph break between them."""
        matches = self._matches()
        for at in range(1, len(matches)):
            first, second = matches[at - 1], matches[at]
            between = (range(first.old.stop, second.old.start), range(first.new.stop, second.new.start))
            if not 0 <= second.old.start - first.old.stop <= 3 or len(between[1]) > 3:
                continue
            if not (self._differs(first) and self._differs(second)) or any(self.old.owners[a] for a in between[0]):
                continue
            ends = (self.old.clauses[second.old[-1]], self.new.clauses[second.new[-1]])
            rows = (self.old.clauses[first.old[-1]].cells and ends[0].cells, ends[1].cells)
            old, new = range(first.old.start, second.old.stop), range(first.new.start, second.new.stop)
            apart = self._distance(first.old, first.new) + self._distance(second.old, second.new)
            apart += len(self.old.joined(between[0])) + len(self.new.joined(between[1]))
            if any(end.footnote for end in ends) or (all(rows) and self._keyed_alike(first, second)):
                continue
            if apart and self._distance(old, new) <= 0.5 * apart:
                matches[at] = Match(old, new)
                self._own(matches[at])

    def _keyed_alike(self, *matches: Match) -> bool:
        return all(self.old.clauses[m.old.start].row_key == self.new.clauses[m.new.start].row_key for m in matches)


def _hints(side: _Side, position: int) -> list[str]:
    words, row_key = side.words(position), side.clauses[position].row_key
    return [f"row {row_key}"] * bool(row_key) + [words[:_OPENING]] * (len(words) >= _OPENING)


def _heaviest_ascent(values: Sequence[int], weights: Sequence[int]) -> set[int]:
    """The positions of the rising subsequence of distinct `values` that weighs most."""
    tops: list[int] = []
    totals: list[int] = []
    ends: list[int] = []
    before = [-1] * len(values)
    for position, value in enumerate(values):
        at = bisect_left(tops, value)
        total = weights[position] + (totals[at - 1] if at else 0)
        before[position] = ends[at - 1] if at else -1
        beaten = bisect_right(totals, total, at)
        tops[at:beaten], totals[at:beaten], ends[at:beaten] = [value], [total], [position]
    chain, position = set(), ends[-1] if ends else -1
    while position >= 0:
        chain.add(position)
        position = before[position]
    return chain
