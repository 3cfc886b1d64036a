"""QueryRouter: understands a question, and retrieves what may answer it. It never declines."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from pincite.backends.reader.model import ReaderModel
from pincite.backends.rerankers import Reranker
from pincite.language import lexicon
from pincite.language.folding import fold
from pincite.language.terms import word_terms
from pincite.model.answer import Turn
from pincite.router.query.parts import parts_of
from pincite.router.query.understanding import understand
from pincite.router.retrieval.continuations import continuation
from pincite.router.retrieval.earlier_values import find_value
from pincite.router.retrieval.pointers import follow, with_pointed_to
from pincite.router.retrieval.ranking import CLOSELY_READ, rank
from pincite.router.retrieval.reranking import rerank
from pincite.router.retrieval.sides import sides_of
from pincite.router.retrieval.statements import statement_rows
from pincite.router.route import Evidence, Hit, Query, Route, Side, Target, Trail, interleaved
from pincite.shards.document import OpenDocument

_SIDE_PASSAGES, _PREFERRED_PASSAGES = 30, 3
_OPENING_SENTENCES = 8


class QueryRouter:
    def __init__(
        self, model: Callable[[], ReaderModel | None], reranker: Reranker | None = None, rerank_passages: int = 0
    ) -> None:
        self._model = model
        self._reranker, self._rerank_passages = reranker, rerank_passages if reranker else 0

    def understand(self, question: str, documents: Sequence[OpenDocument], history: Sequence[Turn] = ()) -> Query:
        query = understand(question, documents, history)
        if query.constraints.intent == "compare" or query.sought or not (model := self._model()):
            return query
        heard = model.understand(query.asked)
        forms = query.forms if query.form == "yes_no" else heard.forms  # grammar tells that one
        search = replace(query.search, learned=heard.terms)
        return replace(query, search=search, forms=forms, operations=heard.operations)

    def parts(self, query: Query, history: Sequence[Turn] = ()) -> list[Query]:
        """The questions that it holds, if they are several."""
        if query.constraints.intent != "look_up" or query.sought:
            return []
        return [
            replace(
                own := self.understand(full, query.documents, history),
                question=shown,
                places=own.places or query.places,
            )
            for shown, full in parts_of(query.question)
        ]

    def retrieve(self, query: Query) -> Route:
        ranking = rank(query.search, query.documents)
        hits = self._reranked(query, ranking.best(least_read=self._rerank_passages))
        if any(not place.targets for place in query.places):
            return Route(query, hits, settled=Trail("missing_place"))
        if query.sought:
            found = find_value(query.sought, query.documents)
            cited = [Hit(e.document, e.sentence.passage, hits[0].score, (e,)) for e in found]
            return Route(
                query, interleaved([cited + hits]), settled=Trail("found" if found else "absent", tuple(found))
            )
        if query.constraints.intent == "compare":
            sides = [Side(side, ranking.best(side, count=_SIDE_PASSAGES)) for side in sides_of(query)]
            return Route(query, interleaved([interleaved([side.hits[:8] for side in sides]) + hits]), sides=sides)
        if within := query.within:
            inside = [hit for hit in self._reranked(query, ranking.best(within, count=CLOSELY_READ)) if hit.evidence]
            settled = _openings(query, within) if _asks_only_for_the_place(query, inside) else None
            return Route(query, interleaved([inside[:5] + hits]), with_pointed_to(inside, query), settled)
        # A part that is named without a number, such as 商务要求, may be only a way of speaking.
        preferred = [target for place in query.places for target in place.targets]
        inside = ranking.best(preferred, count=_PREFERRED_PASSAGES) if preferred else []
        rows = statement_rows(query.question, ranking, hits)
        candidates = with_pointed_to([hit for hit in hits + inside + rows if hit.evidence], query)
        return Route(query, interleaved([hits[:1] + rows + hits]), candidates, named=rows)

    def _reranked(self, query: Query, hits: list[Hit]) -> list[Hit]:
        return rerank(self._reranker, query.question, hits, self._rerank_passages) if self._reranker else hits


def _asks_only_for_the_place(query: Query, inside: Sequence[Hit]) -> bool:
    if not word_terms(query.search.text):
        return True
    covered = any(found.coverage for hit in inside for found in hit.evidence)
    return not (covered or query.search.wanted) and bool(lexicon.pattern("asks_content").search(fold(query.question)))


def _openings(query: Query, places: Sequence[Target]) -> Trail:
    """A question that only names a place is answered by how that place begins."""
    opening: list[Evidence] = []
    for target in places[:3]:
        if first := next((s for s in target.document.sentences(target.start, target.end) if not s.unticked), None):
            lead = Evidence(target.document, first)
            opening += [lead] if len(places) > 1 else [lead, *continuation(lead, _OPENING_SENTENCES)]
    return follow(opening, query.search, query.documents, True) if opening else Trail("absent")
