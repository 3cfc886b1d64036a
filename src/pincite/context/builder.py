"""ContextBuilder: chooses what fits in the window, and lays it out in document order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from pincite.language.prompts import defuse
from pincite.language.tokens import estimate_tokens
from pincite.router.route import Evidence, Route
from pincite.shards.document import OpenDocument

MOST_TOKENS = 131_072
SHARD_START, SHARD_END = "<|SHARD_START|>", "<|SHARD_END|>"
_SHARD_OVERHEAD, _SENTENCE_OVERHEAD = 16, 6

Part = tuple[int, int]  # a document's position in the question, and a passage of it


@dataclass(frozen=True)
class Selection:
    parts: tuple[Part, ...]
    dialogue: tuple[str, ...]
    cut: bool  # something that was retrieved did not fit


@dataclass(frozen=True)
class Context:
    """Nothing is chosen or laid out until an answerer reads it."""

    route: Route
    dialogue: tuple[str, ...]
    budget: int

    def shrunk(self, factor: float) -> "Context":
        return replace(self, budget=int(self.budget * factor))

    @cached_property
    def selection(self) -> Selection:
        documents = self.route.query.documents
        dialogue_tokens = sum(map(estimate_tokens, self.dialogue))
        # Documents that fit go in whole: every question then starts with the same tokens, which the server has cached.
        if sum(map(_whole_cost, documents)) + dialogue_tokens <= self.budget:
            every = [(order, p) for order, d in enumerate(documents) for p in range(d.index.passage_count)]
            return Selection(tuple(every), self.dialogue, False)
        chosen: set[Part] = set()
        room, cut = self.budget, False
        for group in _by_priority(self.route):
            new = [part for part in group if part not in chosen]
            cost = sum(_cost(documents[order], passage) for order, passage in new) + _SHARD_OVERHEAD * bool(new)
            if cost <= room:
                chosen.update(new)
                room -= cost
            else:
                cut = True
        keeps_dialogue = dialogue_tokens <= room
        return Selection(tuple(sorted(chosen)), self.dialogue if keeps_dialogue else (), cut or not keeps_dialogue)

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
        lines = []
        for document, own in groupby(self.sentences.items(), lambda entry: entry[1].document):
            lines.append(f"Document: {defuse(' '.join(document.ref.name.split()))}")
            index, text = document.index, document.parse.text
            for _, shard in groupby(own, lambda entry: index.shard_of(entry[1].sentence.passage)):  # noqa: B023
                lines.append(SHARD_START)
                for name, found in shard:
                    words = text[found.sentence.start : found.sentence.end].replace("\t", " | ")
                    lines.append(f"[{name}] {defuse(' '.join(words.split()))}")
                lines.append(SHARD_END)
        return "\n".join(lines)


class ContextBuilder:
    def build(self, route: Route, dialogue: Sequence[str], room: int) -> Context:
        """`room` is what the answerer has left for documents and dialogue."""
        return Context(route, tuple(dialogue), min(room, MOST_TOKENS))


def _by_priority(route: Route) -> Iterator[list[Part]]:
    """The best passage; the anchors over what was retrieved; the retrieved passages; then the rest of their shards."""
    order = {document: position for position, document in enumerate(route.query.documents)}
    best = route.hits[: max(1, len(route.sides))]
    yield from ([(order[hit.document], hit.passage)] for hit in best)
    for hits in (route.hits[:5], route.hits[5:]):
        for hit in hits:
            yield [(order[hit.document], passage) for passage in _anchors_over(hit.document, hit.passage)]
        yield from ([(order[hit.document], hit.passage)] for hit in hits)
        for hit in hits:
            index = hit.document.index
            shard = index.shard_of(hit.passage)
            yield [(order[hit.document], p) for p in range(*index.shard_passages[shard : shard + 2].tolist())]


def _anchors_over(document: OpenDocument, passage: int) -> list[int]:
    """The headings over a passage, and its table's header rows."""
    tree, index = document.tree, document.index
    section = tree.at(index.passage_span(passage)[0])
    spans = [(tree.sections[above].start, tree.sections[above].end) for above in tree.headings_over(section)]
    spans += [(row.start, row.end) for row in tree.sections[section].rows[:4] if row.header]
    return [found for span in spans for found in index.passages_in(*span)]


def _cost(document: OpenDocument, passage: int) -> int:
    return sum(estimate_tokens(s.folded) + _SENTENCE_OVERHEAD for s in document.passage_sentences(passage))


def _whole_cost(document: OpenDocument) -> int:
    index = document.index
    overhead = len(index.shard_tokens) * _SHARD_OVERHEAD + len(index.sentence_table) * _SENTENCE_OVERHEAD
    return int(index.shard_tokens.sum()) + overhead
