"""The passages that best fit some words, among all that a tenant has or in one collection."""

from dataclasses import replace

from pincite.language.folding import fold, plain
from pincite.model.answer import Passage
from pincite.model.collection import MOST_PASSAGES, SearchResult
from pincite.model.errors import InputError
from pincite.model.progress import OnProgress, ignore_progress
from pincite.pipeline.choosing import not_searched
from pincite.pipeline.core import Pipeline
from pincite.pipeline.question_text import checked_question
from pincite.pipeline.search_index import SearchIndex, unless_unreadable
from pincite.router.query.descriptions import without_description
from pincite.router.query.search import build_search
from pincite.router.retrieval.documents import MOST_READ
from pincite.router.retrieval.ranking import CLOSELY_READ, rank
from pincite.router.retrieval.statements import statement_rows
from pincite.router.route import Hit, interleaved


def search(
    pipeline: Pipeline,
    tenant: str,
    query: str,
    *,
    collection: str | None = None,
    limit: int = 10,
    on_progress: OnProgress = ignore_progress,
    most_indexed: int | None = None,
) -> SearchResult:
    """A caller that cannot wait for a lost index to be built again gives `most_indexed`, and gets a note."""
    query = checked_question(query)
    if not 1 <= limit <= MOST_PASSAGES:
        raise InputError("bad_limit", f"A search cannot give {limit} passages.", f"Ask for 1 to {MOST_PASSAGES}.")
    index = SearchIndex.of(pipeline, tenant, collection, on_progress, most_indexed)
    ranking = index.rank(query)
    best = {own.number: own.fit for own in ranking.documents[: max(limit, MOST_READ)]}
    questions, refs, fits = pipeline.questions, index.refs(list(best)), {}
    for number, ref in refs.items():
        with unless_unreadable():
            fits[questions.shards.open([ref], on_progress)[0]] = best[number]
    notes = not_searched(index, query, len(refs) - len(fits))
    if not fits:
        return SearchResult(passages=(), notes=notes)
    questions.model.fetch(on_progress)
    asked, model = without_description(query, frozenset().union(*ranking.descriptions)), questions.model()
    learned = model.understand(plain(asked)).terms if model else None
    passages = rank(build_search(" ".join(fold(asked).split()), learned=learned), list(fits))
    # Both are logits: that this is the document meant, and that a passage of it answers.
    scores = {document: passages.scores[document] + fit for document, fit in fits.items()}
    passages = replace(passages, scores=scores)
    hits = passages.best(count=max(limit, CLOSELY_READ))
    hits = interleaved([hits[:1] + statement_rows(query, passages, hits) + hits])
    notes += (*questions.shards.notes(), *questions.model.notes)
    return SearchResult(passages=tuple(map(_passage, hits[:limit])), notes=notes)


def _passage(hit: Hit) -> Passage:
    document, index = hit.document, hit.document.index
    start, end = index.passage_span(hit.passage)
    return Passage(
        document=document.ref.name,
        document_id=document.ref.document_id,
        pages=index.pages_of(hit.passage),
        text=document.parse.text[start:end],
        start=start,
        end=end,
        shard_id=document.shard_id(index.shard_of(hit.passage)),
        score=round(hit.score, 4),
        section_path=document.tree.path(document.tree.at(start)),
    )
