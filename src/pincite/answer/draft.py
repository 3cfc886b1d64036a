"""An answer being put together."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from pincite.model.answer import Calculation, Citation, Status, Usage, Value, Verdict
from pincite.model.document import Note, Span
from pincite.router.route import Hit, Query, interleaved
from pincite.shards.document import OpenDocument


@dataclass
class Draft:
    status: Status = "answered"
    text: str = ""
    verdict: Verdict | None = None
    citations: list[Citation] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)
    confidence: float | None = None
    value: Value | None = None
    calculation: Calculation | None = None

    def cite(self, document: OpenDocument, span: Span, values: Iterable[Span] = (), side: int | None = None) -> str:
        """Cite a span once, however often it is used, and give its mark."""
        for number, cited in enumerate(self.citations, 1):
            if (cited.document_id, cited.start, cited.end) == (document.ref.document_id, *span):
                self.citations[number - 1] = replace(cited, value_spans=tuple(sorted({*cited.value_spans, *values})))
                return f"[{number}]"
        self.citations.append(document.cite(*span, tuple(values), side))
        return f"[{len(self.citations)}]"

    def leading(self, query: Query, hits: list[Hit]) -> list[Hit]:
        """The passages with the cited ones first: a pointer or a comparison does not find its evidence by rank."""
        documents = {document.ref.document_id: document for document in query.documents}
        score = hits[0].score if hits else 1.0
        cited = [
            Hit(documents[citation.document_id], passage, score)
            for citation in self.citations
            for passage in documents[citation.document_id].index.passages_in(citation.start, citation.end)
        ]
        return interleaved([cited + hits])
