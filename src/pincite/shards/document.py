"""A document as the later stages use it: sentences to rank, a tree to look in, and spans to cite."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from pincite.backends.embedders import Embedder
from pincite.model.answer import Citation
from pincite.model.document import DocumentRef, Span
from pincite.model.parse import Parse
from pincite.model.shard import Shard
from pincite.shards.lifecycle import Key, Lifecycle, Resident
from pincite.shards.sentence import Sentence
from pincite.shards.shard_file import ShardFile
from pincite.shards.tree import Tree


@dataclass(frozen=True, eq=False)
class OpenDocument:
    """A handle that holds no data, so that a question over many documents stays inside the memory cap."""

    ref: DocumentRef
    embedder: Embedder | None
    _key: Key
    _lifecycle: Lifecycle
    _read_file: Callable[[], ShardFile]
    _read_parse: Callable[[], Parse]

    @property
    def _resident(self) -> Resident:
        return self._lifecycle.resident(self._key, self._read_file)

    @property
    def index(self) -> ShardFile:
        return self._resident.file

    @property
    def parse(self) -> Parse:
        return self._lifecycle.parsed(self._key, self._resident, self._read_parse)[0]

    @property
    def tree(self) -> Tree:
        return self._lifecycle.parsed(self._key, self._resident, self._read_parse)[1]

    def shard_sentences(self, shard: int) -> tuple[Sentence, ...]:
        return self._lifecycle.shard(self._key, self._resident, shard)

    def passage_sentences(self, passage: int) -> list[Sentence]:
        resident = self._resident
        sentences = self._lifecycle.shard(self._key, resident, resident.file.shard_of(passage))
        first, after = (resident.file.passage_sentences[passage : passage + 2] - sentences[0].number).tolist()
        return list(sentences[first:after])

    def sentences(self, start: int = 0, end: int = 2**31 - 1) -> Iterator[Sentence]:
        """Those that overlap the span, in order."""
        index = self.index
        if passages := index.passages_in(start, end):
            for shard in range(index.shard_of(passages[0]), index.shard_of(passages[-1]) + 1):
                yield from (s for s in self.shard_sentences(shard) if s.end > start and s.start < end)

    def shard_id(self, shard: int) -> str:
        return "{}-{}-{}".format(self.ref.parse_id[:8], *self.index.shard_span(shard))

    def shard_at(self, offset: int) -> int | None:
        """The shard that holds the offset, or the next one where the offset is in page furniture."""
        index = self.index
        passage = min(index.passages_in(offset, offset + 1).start, index.passage_count - 1)
        return index.shard_of(passage) if passage >= 0 else None

    def shard(self, shard: int) -> Shard:
        start, end = self.index.shard_span(shard)
        return Shard(
            shard_id=self.shard_id(shard),
            tier=self._lifecycle.tier(self._resident, shard),
            start=start,
            end=end,
            tokens=int(self.index.shard_tokens[shard]),
            text=self.parse.text[start:end],
            section_path=self.tree.path(self.tree.at(start)),
            boxes=self.parse.geometry.boxes(start, end),
        )

    def cite(self, start: int, end: int, value_spans: tuple[Span, ...] = (), side: int | None = None) -> Citation:
        """The only place where a citation is made: its words and boxes come from the span, never from a model."""
        parse, tree, shard = self.parse, self.tree, self.shard_at(start)
        boxes = parse.geometry.boxes(start, end)
        return Citation(
            document=self.ref.name,
            document_id=self.ref.document_id,
            parse_id=self.ref.parse_id,
            shard_id="" if shard is None else self.shard_id(shard),
            section_path=tree.path(tree.at(start)),
            cited_text=parse.text[start:end],
            start=start,
            end=end,
            page=boxes[0].page if boxes else None,
            boxes=boxes,
            value_spans=value_spans,
            side=side,
        )

    def is_ocr(self, start: int, end: int) -> bool:
        return any(first < end and start < last for first, last in self.parse.ocr_spans)
