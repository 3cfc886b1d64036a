"""ContextBuilder: chooses the whole clauses that fit in the window, and lays them out in document order."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from pincite.context import clauses
from pincite.language.prompts import defuse
from pincite.language.tokens import estimate_tokens
from pincite.router.route import Evidence, Hit, Route, Target
from pincite.shards.document import OpenDocument

MOST_TOKENS = 131_072
SHARD_START, SHARD_END = "<|SHARD_START|>", "<|SHARD_END|>"
_STRETCH_OVERHEAD, _SENTENCE_OVERHEAD = 16, 5
# The most of the budget that one thing may take: what was asked for, a named place, a leading clause, any other.
_ASKED_FOR, _NAMED, _LEADING, _OTHER = 0.5, 0.3, 0.25, 0.08
_FIRST, _NEXT = 3, 12  # passages

Part = tuple[int, int]  # a document's position in the question, and a passage of it


@dataclass(frozen=True)
class Selection:
    parts: tuple[Part, ...]
    dialogue: tuple[str, ...]
    cut: bool  # something that was retrieved did not fit
    whole: bool = False  # all of every document is in it


@dataclass(frozen=True)
class Context:
    """Nothing is chosen or laid out until a reader asks for it."""

    route: Route
    dialogue: tuple[str, ...]
    budget: int
    asked_for: tuple[Target, ...] = ()  # these go in before anything that was ranked
    may_reroute: bool = False  # a language model may say that the question is of another kind

    @cached_property
    def selection(self) -> Selection:
        documents = self.route.query.documents
        dialogue_tokens = sum(map(estimate_tokens, self.dialogue))
        # Documents that fit go in whole: every question then starts with the same tokens, which the server has cached.
        if sum(map(_whole_cost, documents)) + dialogue_tokens <= self.budget:
            every = [(order, p) for order, d in enumerate(documents) for p in range(d.index.passage_count)]
            return Selection(tuple(every), self.dialogue, cut=False, whole=True)
        keeps_dialogue = dialogue_tokens <= _OTHER * self.budget
        packing = _Packing(documents, self.budget - dialogue_tokens * keeps_dialogue)
        packing.fill(self.route, self.asked_for)
        cut = packing.cut or not keeps_dialogue
        return Selection(tuple(sorted(packing.chosen)), self.dialogue if keeps_dialogue else (), cut)

    @cached_property
    def sentences(self) -> dict[str, Evidence]:
        """By the id that the model cites. An option that is not ticked is left out, and so cannot be cited."""
        documents = self.route.query.documents
        found = (
            Evidence(documents[order], sentence)
            for order, passage in self.selection.parts
            for sentence in documents[order].passage_sentences(passage)
            if not sentence.unticked
        )
        return {f"S{number}": evidence for number, evidence in enumerate(found, 1)}

    @cached_property
    def text(self) -> str:
        """Each unbroken stretch stands between two markers, with the headings over it."""
        stretches = {part: part[1] - position for position, part in enumerate(self.selection.parts)}
        lines: list[str] = []
        for document, own in groupby(self.sentences.items(), lambda entry: entry[1].document):
            lines.append(f"Document: {defuse(' '.join(document.ref.name.split()))}")
            order, text = self.route.query.documents.index(document), document.parse.text
            under_heading = False
            for _, stretch in groupby(own, lambda entry: stretches[order, entry[1].sentence.passage]):  # noqa: B023
                if under_heading:
                    lines[-1] = "…"
                else:
                    lines.append(SHARD_START)
                for name, found in stretch:
                    words = text[found.sentence.start : found.sentence.end].replace("\t", " | ")
                    lines.append(f"[{name}] {defuse(' '.join(words.split()))}")
                    under_heading = document.tree.is_heading(found.sentence.section)
                lines.append(SHARD_END)
        return "\n".join(lines)

    def holds(self, target: Target) -> bool:
        order, parts = self.route.query.documents.index(target.document), set(self.selection.parts)
        return all((order, own) in parts for own in target.document.index.passages_in(target.start, target.end))


class ContextBuilder:
    def build(self, route: Route, dialogue: Sequence[str], room: int) -> Context:
        """`room` is what the reader has left for documents and dialogue."""
        return Context(route, tuple(dialogue), min(room, MOST_TOKENS))


class _Packing:
    def __init__(self, documents: Sequence[OpenDocument], budget: int) -> None:
        self._order = {document: position for position, document in enumerate(documents)}
        self._budget = self._room = budget
        self.chosen: set[Part] = set()
        self.cut = False

    def fill(self, route: Route, asked_for: Sequence[Target]) -> None:
        """The best passages are made whole clauses before the worse ones are shown at all."""
        for target in asked_for:
            self._add_from(target.document, target.document.index.passages_in(target.start, target.end), _ASKED_FOR)
        count = max(_FIRST, 2 * len(route.sides))
        first, following, rest = route.hits[:count], route.hits[count:_NEXT], route.hits[max(count, _NEXT) :]
        self._add_each(first, _LEADING)
        for target in [*route.query.within, *(target for side in route.sides for target in side.targets)]:
            self._add_if_small(target.document, target.document.index.passages_in(target.start, target.end), _NAMED)
        self._widen(first[:1], _LEADING)
        self._add_each(following, _OTHER)
        self._widen(first[1:], _LEADING / 2)
        for hit in first:
            for passage in clauses.definitions(hit.document, hit.passage):
                self._add(hit.document, [passage])
        self._add_each(rest[:_NEXT], _OTHER)
        self._widen(following, _OTHER)
        self._add_each(rest[_NEXT:], _OTHER)
        self._widen(rest, _OTHER)

    def _add_each(self, hits: Iterable[Hit], share: float) -> None:
        for hit in hits:
            self.cut |= not self._add_from(hit.document, clauses.completion(hit.document, hit.passage), share)

    def _add_from(self, document: OpenDocument, passages: range, share: float) -> bool:
        """With their setting, as many as the share holds. False if there is no room for them."""
        taken, cost, has_text = list[int](), 0, False
        for passage in passages:
            cost += self._cost(document, [passage])
            if has_text and cost > min(share * self._budget, self._room / 2):
                break
            taken.append(passage)
            has_text |= not clauses.is_heading(document, passage)
        while has_text and clauses.is_heading(document, taken[-1]):
            taken.pop()
        if not taken:
            return True
        # A heading with nothing under it may be a title, or a line that only looks like a heading.
        return self._add(document, [*clauses.setting(document, taken[0]), *taken]) or (
            not self.chosen and self._add(document, taken)
        )

    def _widen(self, hits: Iterable[Hit], share: float) -> None:
        for hit in (hit for hit in hits if (self._order[hit.document], hit.passage) in self.chosen):
            for around in clauses.surroundings(hit.document, hit.passage):
                if not self._add_if_small(hit.document, around, share):
                    near = range(max(around.start, hit.passage - 1), min(around.stop, hit.passage + 3))
                    self._add_if_small(hit.document, near, share)
                    break

    def _add_if_small(self, document: OpenDocument, passages: range, share: float) -> bool:
        most = share * self._budget
        if not passages or len(passages) * _SENTENCE_OVERHEAD > most:
            return False
        stop = passages.stop
        while stop - 1 > passages.start and clauses.is_heading(document, stop - 1):
            stop -= 1
        wanted = [*clauses.setting(document, passages[0]), *range(passages.start, stop)]
        return self._cost(document, wanted) <= most and self._add(document, wanted)

    def _add(self, document: OpenDocument, passages: Sequence[int]) -> bool:
        order, wanted = self._order[document], set(passages)

        def is_in(passage: int) -> bool:
            return (order, passage) in self.chosen

        opened = sum(not (is_in(own) or is_in(own - 1) or own - 1 in wanted or is_in(own + 1)) for own in wanted)
        cost = self._cost(document, wanted) + opened * _STRETCH_OVERHEAD
        if cost > self._room:
            return False
        self.chosen.update((order, passage) for passage in wanted)
        self._room -= cost
        return True

    def _cost(self, document: OpenDocument, passages: Iterable[int]) -> int:
        new = (passage for passage in set(passages) if (self._order[document], passage) not in self.chosen)
        return sum(estimate_tokens(s.folded) + _SENTENCE_OVERHEAD for p in new for s in document.passage_sentences(p))


def _whole_cost(document: OpenDocument) -> int:
    index = document.index
    return int(index.shard_tokens.sum()) + len(index.sentence_table) * _SENTENCE_OVERHEAD + 2 * _STRETCH_OVERHEAD
