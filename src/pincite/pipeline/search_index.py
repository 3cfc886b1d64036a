"""The index over all of a tenant's documents. It is a cache: whatever it lacks is made from the stored parses."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import numpy as np

from pincite.facts.amendments.families import is_amendment
from pincite.model.document import DocumentRef
from pincite.model.errors import InputError, NotFoundError, UnavailableError
from pincite.model.progress import OnProgress, Progress, ignore_progress
from pincite.pipeline.core import Pipeline
from pincite.router.query.descriptions import clues_of
from pincite.router.retrieval.documents import DocumentRanking, Holders, Key
from pincite.router.retrieval.many_documents import rank_many
from pincite.shards.document import OpenDocument
from pincite.shards.keywords import term_keys
from pincite.shards.search_terms import FIELDS, VERSION, fields_of, hashed
from pincite.store.rows import collections, search_entries
from pincite.store.rows.search_entries import Coverage, Numbers, Scope

_AMENDMENT: Key = ("name", "<amendment>")  # no text has this term
_OF_ONE_DOCUMENT = ("damaged_store", "parse_replaced", "parser_crashed")


def enter(pipeline: Pipeline, document: OpenDocument) -> None:
    """Give a document its entry, unless it has one."""
    ref = document.ref
    with pipeline.database.read() as connection:
        if search_entries.has_entry(connection, ref.document_id, VERSION):
            return
    fields = fields_of(document)
    if is_amendment(document):
        fields["name"] = np.append(fields["name"], term_keys([_AMENDMENT[1]]))
    terms = [term for field, keys in fields.items() for term in hashed(ref.tenant, field, keys)]
    with pipeline.database.write() as connection:
        search_entries.save(connection, ref, VERSION, terms)


@dataclass(frozen=True)
class SearchIndex:
    """The index as one request sees it: that of a collection, or of all that a tenant has."""

    _pipeline: Pipeline
    _scope: Scope
    coverage: Coverage

    @classmethod
    def of(
        cls,
        pipeline: Pipeline,
        tenant: str,
        collection: str | None,
        on_progress: OnProgress = ignore_progress,
        most_indexed: int | None = None,
    ) -> "SearchIndex":
        """Documents that lack their entries get them first; with `most_indexed`, only so many."""
        with pipeline.database.read() as connection:
            within = None if collection is None else collections.id_of(connection, tenant, collection)
            scope = Scope(tenant, within, VERSION)
            coverage = search_entries.coverage(connection, scope)
            missing = search_entries.missing(connection, scope)[:most_indexed] if coverage.may_lag else []
        for done, ref in enumerate(missing):
            on_progress(Progress("index", done, len(missing)))
            with unless_unreadable():
                enter(pipeline, pipeline.questions.shards.open_at_once(ref))
        if missing:
            with pipeline.database.read() as connection:
                coverage = search_entries.coverage(connection, scope)
        if within:
            with suppress(UnavailableError), pipeline.database.write() as connection:  # a full disk stops no search
                collections.mark_used(connection, within)
        return cls(pipeline, scope, coverage)

    def rank(self, question: str, among: Numbers | None = None) -> DocumentRanking:
        numbers, stored = self.coverage.numbers, self.coverage.of_tenant
        return rank_many(clues_of(question), self._look_up, numbers, stored, numbers if among is None else among)

    def amendments(self) -> Numbers:
        return self._look_up([_AMENDMENT], None)[_AMENDMENT]

    def refs(self, numbers: Sequence[int]) -> dict[int, DocumentRef]:
        """In the order given."""
        with self._pipeline.database.read() as connection:
            found = search_entries.refs(connection, self._scope, numbers)
        return {number: found[number] for number in numbers if number in found}

    def members(self, document_ids: Sequence[str]) -> list[DocumentRef]:
        """Those of these documents that are in the collection."""
        with self._pipeline.database.read() as connection:
            numbers = search_entries.numbers_of(connection, document_ids)
        return list(self.refs(self._in_scope(numbers).tolist()).values())

    def _look_up(self, keys: Sequence[Key], among: Numbers | None) -> Holders:
        asked = {field: [term for own, term in keys if own == field] for field in FIELDS}
        terms = [term for field in FIELDS for term in hashed(self._scope.tenant, field, term_keys(asked[field]))]
        with self._pipeline.database.read() as connection:
            if among is None:
                found = list(map(self._in_scope, search_entries.holders(connection, terms)))
            else:
                found = search_entries.holders_among(connection, self._scope, terms, among)
        return dict(zip(((field, term) for field in FIELDS for term in asked[field]), found, strict=True))

    def _in_scope(self, numbers: Numbers) -> Numbers:
        """A tenant's terms are hashed with its name, so only a collection needs the filter."""
        if self._scope.collection_id is None or not len(numbers):
            return numbers
        return numbers[np.isin(numbers, self.coverage.numbers)]


@contextmanager
def unless_unreadable() -> Iterator[None]:
    """A document that is damaged, or was just deleted, must not stop a search of the rest. A note counts it."""
    try:
        yield
    except (InputError, NotFoundError):
        pass
    except UnavailableError as error:
        if error.code not in _OF_ONE_DOCUMENT:
            raise
