"""Named sets of documents, and what a search of them finds."""

from dataclasses import dataclass
from datetime import datetime

from pincite.model.answer import Passage
from pincite.model.document import Note
from pincite.model.stored import StoredDocument

MOST_PASSAGES = 50  # of one search


@dataclass(frozen=True, slots=True, kw_only=True)
class Collection:
    name: str
    document_count: int
    created_at: datetime


@dataclass(frozen=True, slots=True, kw_only=True)
class Added:
    """`notes` name the files that were left out."""

    documents: tuple[StoredDocument, ...]
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class SearchResult:
    passages: tuple[Passage, ...]  # best first
    notes: tuple[Note, ...] = ()
