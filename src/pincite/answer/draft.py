"""An answer being put together, and the Protocol of those who write one."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Protocol

from pincite.context.builder import Context
from pincite.model.answer import Citation, Status, Usage, Verdict
from pincite.model.document import Note, Span
from pincite.router.query import Hit, Route
from pincite.router.router import interleaved
from pincite.shards.document import OpenDocument

OnText = Callable[[str], None]


@dataclass
class Draft:
    status: Status = "answered"
    text: str = ""
    verdict: Verdict | None = None
    citations: list[Citation] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)

    def cite(self, document: OpenDocument, span: Span, values: Iterable[Span] = (), side: int | None = None) -> str:
        """Cite a span once, however often it is used, and give its mark."""
        for number, cited in enumerate(self.citations, 1):
            if (cited.document_id, cited.start, cited.end) == (document.ref.document_id, *span):
                self.citations[number - 1] = replace(cited, value_spans=tuple(sorted({*cited.value_spans, *values})))
                return f"[{number}]"
        self.citations.append(document.cite(*span, tuple(values), side))
        return f"[{len(self.citations)}]"

    def leading(self, route: Route) -> Route:
        """The route with the cited passages first: a comparison finds its evidence by reading, not by rank."""
        documents = {document.ref.document_id: document for document in route.query.documents}
        score = route.hits[0].score if route.hits else 1.0
        cited = [
            Hit(documents[citation.document_id], passage, score)
            for citation in self.citations
            for passage in documents[citation.document_id].index.passages_in(citation.start, citation.end)
        ]
        return replace(route, hits=interleaved([cited + route.hits]))


class Answerer(Protocol):
    def room(self, question: str) -> int:
        """The tokens left for documents and dialogue."""

    def answer(self, context: Context, on_text: OnText) -> Draft:
        """`on_text` gets pieces of a preview. The draft's own text is the answer."""
