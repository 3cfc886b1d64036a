"""Which documents of a collection a question is put to."""

from collections.abc import Sequence
from typing import NamedTuple

from pincite.answer.matching.conditions import filter_of
from pincite.facts.amendments.current import Amendments
from pincite.language.folding import fold, is_chinese
from pincite.model.answer import Turn
from pincite.model.document import DocumentRef, Note
from pincite.model.progress import OnProgress
from pincite.pipeline.core import Pipeline
from pincite.pipeline.operations.collections import empty_collection, members
from pincite.pipeline.search_index import SearchIndex
from pincite.pipeline.unreadable import Skipped
from pincite.router.query.descriptions import WORDS, as_put_to, follows_on
from pincite.router.retrieval.documents import LEAST_FIT, MOST_READ, DocumentRanking, Numbers
from pincite.shards.search_terms import name_of
from pincite.store.rows import collections

_NAMES_IN_A_NOTE, _SEVERAL = 4, 2


class Choice(NamedTuple):
    refs: list[DocumentRef]
    question: str  # as it is put to them
    notes: tuple[Note, ...]


def choose(
    pipeline: Pipeline, tenant: str, collection: str, question: str, history: Sequence[Turn], on_progress: OnProgress
) -> Choice:
    """Those that it describes, or that it follows on about, or that hold most of its words; or all, for `matches`."""
    if filter_of(question, _SEVERAL, history):
        return _all_of(pipeline, tenant, collection, question)
    index = SearchIndex.of(pipeline, tenant, collection, on_progress)
    ranking, held = index.rank(question), index.coverage.numbers
    if not ranking.descriptions and filter_of(question, index.coverage.documents, history):
        return _all_of(pipeline, tenant, collection, question)
    # Fingerprints and the reader may find what shares no word with the question.
    numbers = dict.fromkeys([*(own.number for own in ranking.documents), *held[-MOST_READ:].tolist()])
    likely = list(index.refs(list(numbers)[:MOST_READ]).values())
    amendments = index.amendments()
    described = list(index.refs(_described(ranking, amendments)).values())
    followed = index.members(history[-1].document_ids) if history and follows_on(fold(question.strip())) else []
    chosen = described or followed or likely
    if not chosen:
        raise empty_collection(collection)
    if len(amendments) and len(chosen) < index.coverage.indexed:
        chosen = _with_amendments(pipeline, index, chosen, likely, amendments, on_progress)
    asked = question
    if len(ranking.descriptions) == 1:
        (first,) = pipeline.questions.shards.open(chosen[:1], on_progress)
        asked = as_put_to(first.parse.profile, question, ranking.descriptions[0])
    notes = not_searched(index, question)
    if len(chosen) < index.coverage.indexed:
        names = ", ".join(ref.name for ref in chosen[:_NAMES_IN_A_NOTE]) + ", …" * (len(chosen) > _NAMES_IN_A_NOTE)
        notes += (_note("documents_chosen", question, read=len(chosen), total=index.coverage.documents, names=names),)
    return Choice(chosen, asked, notes)


def _all_of(pipeline: Pipeline, tenant: str, collection: str, question: str) -> Choice:
    """A question that asks which documents is put to every one."""
    with pipeline.database.write(tenant) as connection:
        rows = members(connection, tenant, collection)
        collections.mark_used(connection, collections.id_of(connection, tenant, collection))
    skipped, refs = Skipped(True), []
    for row in rows:
        with skipped.reading(row.source.name):
            refs.append(row.ref)
    return Choice(refs, question, skipped.notes(len(refs)))


def not_searched(index: SearchIndex, question: str, unreadable: int = 0) -> tuple[Note, ...]:
    total, count = index.coverage.documents, index.coverage.documents - index.coverage.indexed + unreadable
    return (_note("documents_not_searched", question, count=count, total=total),) if count > 0 else ()


def _described(ranking: DocumentRanking, amendments: Numbers) -> list[int]:
    """An amendment repeats the name of its base, and may fit a description of it better than the base does."""
    described = [own.number for own in ranking.documents if own.described][:MOST_READ]
    bases = [own.number for own in ranking.documents if own.fit >= LEAST_FIT and own.number not in amendments]
    return described if set(described) & set(bases) else [*bases[:1], *described]


def _with_amendments(
    pipeline: Pipeline,
    index: SearchIndex,
    chosen: list[DocumentRef],
    likely: list[DocumentRef],
    amendments: Numbers,
    on_progress: OnProgress,
) -> list[DocumentRef]:
    """A document is never read without its amendments. They are looked for by its own title and parties."""
    shards = pipeline.questions.shards
    names = (name_of("", document.parse.profile) for document in shards.open(chosen, on_progress))
    rankings = (index.rank(name, amendments).documents[:MOST_READ] for name in names)
    named = index.refs([own.number for ranking in rankings for own in ranking if own.fit >= LEAST_FIT])
    opened = shards.open(list(dict.fromkeys([*chosen, *likely, *named.values()])), on_progress)
    families = Amendments(opened)  # with the other likely documents, so that their amendments stay theirs
    kin = (other for own in opened[: len(chosen)] for other in families.kin(own))
    return list(dict.fromkeys([*chosen, *(other.ref for other in kin if families.amends(other))]))


def _note(code: str, question: str, **values: object) -> Note:
    return Note(code, WORDS.tables["messages"][code][is_chinese(question)].format(**values))
