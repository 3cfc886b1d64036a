"""QueryRouter: from a question to the passages and sentences that answer it."""

from collections.abc import Sequence
from dataclasses import replace

from pincite.backends.rerankers import Reranker
from pincite.model.answer import Turn
from pincite.router.query import Evidence, Hit, Query, Route, Side, Target, Trail
from pincite.router.ranking import Ranking, rank
from pincite.router.references import follow
from pincite.router.reranking import rerank
from pincite.router.selection import continuation, presence, select
from pincite.router.understanding import understand
from pincite.router.values import find_value
from pincite.shards.document import OpenDocument

_SIDE_PASSAGES = 30
_OPENING_SENTENCES = 8


class QueryRouter:
    def __init__(self, reranker: Reranker | None = None, rerank_passages: int = 0) -> None:
        self._reranker, self._rerank_passages = reranker, rerank_passages if reranker else 0

    def route(self, question: str, documents: Sequence[OpenDocument], history: Sequence[Turn] = ()) -> Route:
        query = understand(question, documents, history)
        ranking = rank(query.search, query.documents)
        preferred = [target for place in query.places for target in place.targets]
        hits = self._reranked(query, ranking.best(preferred=preferred, least_read=self._rerank_passages))
        if any(not place.targets for place in query.places):
            return Route(query, hits, [Trail("missing_place")])
        if query.sought:
            found = find_value(query.sought, query.documents)
            cited = [Hit(e.document, e.sentence.passage, 1.0, (e,)) for e in found]
            return Route(query, interleaved([cited + hits]), [Trail("found" if found else "absent", tuple(found))])
        if query.constraints.intent == "compare":
            sides = [Side(side, ranking.best(side, count=_SIDE_PASSAGES)) for side in _apart(_compared(query))]
            return Route(query, interleaved([interleaved([side.hits[:8] for side in sides]) + hits]), sides=sides)
        if query.constraints.intent == "list_per_document":
            each = [self._look_up(query, rank(query.search, [document]), [document]) for document in query.documents]
            return Route(query, interleaved([found for found, _ in each]), [trail for _, trail in each])
        hits, trail = self._look_up(query, ranking, query.documents, hits)
        return Route(query, hits, [trail])

    def _look_up(
        self, query: Query, ranking: Ranking, documents: Sequence[OpenDocument], hits: list[Hit] | None = None
    ) -> tuple[list[Hit], Trail]:
        hits = hits if hits is not None else self._reranked(query, ranking.best(count=20))
        named = [t for place in query.places if place.numbered for t in place.targets if t.document in documents]
        inside = self._reranked(query, ranking.best(named, count=20)) if named else hits
        if named and not any(found.coverage or found.sign for hit in inside for found in hit.evidence):
            opening = [found for target in named[:3] for found in _opening(target, brief=len(named) > 1)]
            trail = follow(opening, query.search, query.documents, True) if opening else Trail("absent")
        elif (outcome := presence(inside, chosen := select(inside, query.search), ranking.scorer)) == "found":
            trail = follow(chosen, query.search, query.documents, bool(named))
        else:
            trail = Trail(outcome, tuple(chosen) if outcome == "doubtful" else ())
        cited = [ranking.scorer.hit(e.document, e.sentence.passage, 1.0) for e in (*trail.hops, *trail.evidence[:1])]
        return interleaved([[*cited, *inside[:5], *hits]]), trail

    def _reranked(self, query: Query, hits: list[Hit]) -> list[Hit]:
        return rerank(self._reranker, query.question, hits, self._rerank_passages) if self._reranker else hits


def _compared(query: Query) -> list[tuple[Target, ...]]:
    """The named places, or else the documents."""
    if len(query.places) > 1:
        return [place.targets for place in query.places]
    if len(query.documents) > 1:
        named = [target for place in query.places for target in place.targets]
        wholes = [Target(document, 0, len(document.parse.text), -1) for document in query.documents]
        return [tuple(t for t in named if t.document is whole.document) or (whole,) for whole in wholes]
    return [place.targets for place in query.places]


def _apart(sides: list[tuple[Target, ...]]) -> list[tuple[Target, ...]]:
    """Where one place lies inside another, as 前附表 does in 须知, the outer one means the rest of it."""
    inner = [target for side in sides for target in side]

    def rest(outer: Target) -> list[Target]:
        holes = sorted(
            (t.start, t.end)
            for t in inner
            if outer.holds(t.document, t.start) and t.end - t.start < outer.end - outer.start
        )
        edges = [outer.start, *(edge for hole in holes for edge in hole), outer.end]
        return [replace(outer, start=a, end=b) for a, b in zip(edges[::2], edges[1::2], strict=True) if a < b]

    return [tuple(part for target in side for part in rest(target)) or side for side in sides]


def _opening(target: Target, brief: bool) -> list[Evidence]:
    """A question that only names a place is answered by how that place begins."""
    first = next((s for s in target.document.sentences(target.start, target.end) if not s.unticked), None)
    if first is None:
        return []
    lead = Evidence(target.document, first, 1.0)
    return [lead] if brief else [lead, *continuation(lead, _OPENING_SENTENCES)]


def interleaved(lists: Sequence[Sequence[Hit]]) -> list[Hit]:
    """One of each list in turn, each passage once, with scores that never rise."""
    merged: dict[tuple[int, int], Hit] = {}
    ceiling = float("inf")
    for position in range(max(map(len, lists), default=0)):
        for hit in (hits[position] for hits in lists if position < len(hits)):
            if (id(hit.document), hit.passage) not in merged:
                ceiling = min(ceiling, hit.score)
                merged[id(hit.document), hit.passage] = hit if hit.score == ceiling else replace(hit, score=ceiling)
    return list(merged.values())
