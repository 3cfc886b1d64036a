"""pincite from Python."""

import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from pincite.docparser.source import source_of
from pincite.model.answer import Answer, Check
from pincite.model.brief import Brief
from pincite.model.collection import Added, Collection, SearchResult
from pincite.model.comparison import Comparison, Grid
from pincite.model.document import DEFAULT_TENANT, Box, Document, DocumentInfo, DocumentRef, Note, Span
from pincite.model.errors import InputError, NotFoundError
from pincite.model.progress import OnProgress, Progress, ignore_progress
from pincite.model.review import Review
from pincite.model.settings import Settings
from pincite.model.stored import StoredDocument
from pincite.pipeline.arguments import DocumentLike, File, check_alone, each_of, expand, id_or_path, only
from pincite.pipeline.containers import Unpacker
from pincite.pipeline.core import Pipeline
from pincite.pipeline.files import files_in, origin_of
from pincite.pipeline.operations import collections
from pincite.pipeline.operations.ask import Conversation, ask
from pincite.pipeline.operations.check import check
from pincite.pipeline.playbooks import or_shipped
from pincite.pipeline.question_text import checked_question
from pincite.pipeline.unreadable import Skipped
from pincite.store.rows import collections as collection_rows
from pincite.store.rows import documents as document_rows
from pincite.store.rows.keys import Caller
from pincite.store.values import checked_collection, checked_tenant, storable

if TYPE_CHECKING:
    from pincite.pipeline.operations.batches import Unread


class Library:
    """The documents in one home. Safe to share between threads, and to open from several processes.

    Keyword arguments other than `tenant` and `on_progress` are settings, and win over the environment.
    """

    def __init__(
        self,
        home: File | None = None,
        *,
        tenant: str = DEFAULT_TENANT,
        on_progress: OnProgress = ignore_progress,
        **settings: Any,
    ) -> None:
        self._tenant, self._on_progress = checked_tenant(tenant), on_progress
        self._caller = Caller(self._tenant, "local")
        self._pipeline = Pipeline(Settings.load(**settings, **({} if home is None else {"home": os.fspath(home)})))
        self._unpacker = Unpacker(self._pipeline.settings)

    def add(self, *files: File, name: str | None = None) -> DocumentInfo:
        """Store and read one document: a file, or the pictures of its pages in order."""
        return self._pipeline.info(self._add([Path(file) for file in files], name))

    def add_all(
        self,
        documents: DocumentLike | Iterable[DocumentLike],
        *,
        collection: str | None = None,
        skip_unreadable: bool = False,
    ) -> Added:
        """Store, read and index each document, and put it in `collection`, which is made if it is new."""
        from pincite.pipeline.search_index import enter

        if collection is not None:
            checked_collection(collection)
        named, notes = expand(documents, self._unpacker)
        skipped, added = Skipped(skip_unreadable), dict[str, StoredDocument]()
        for done, (document, name) in enumerate(named):
            self._on_progress(Progress("add", done, len(named)))
            with skipped.reading(name):
                row = self._pipeline.row(self._tenant, self._named(document, name).document_id)
                enter(self._pipeline, self._pipeline.questions.shards.open([row.ref], self._on_progress)[0])
                if collection is not None:
                    with self._pipeline.database.write(self._tenant) as connection:
                        collections.collect(connection, self._caller, collection, [row.id])
                added[row.id] = row.listed
        return Added(documents=tuple(added.values()), notes=notes + skipped.notes(len(added)))

    def parse(self, document: DocumentLike, *, parse_id: str | None = None, fingerprints: bool = True) -> Document:
        """The text and sections of a document. `parse_id` names the earlier parse that a citation came from."""
        return self._pipeline.document(self._ref(document, parse_id), fingerprints=fingerprints)

    def reparse(self, document: DocumentLike) -> DocumentInfo:
        """Read a document again. Citations of its earlier parses stay valid."""
        return self._pipeline.info(self._ref(document, again=True))

    def ask(
        self,
        question: str,
        documents: DocumentLike | Iterable[DocumentLike] = (),
        *,
        collection: str | None = None,
        conversation: str | None = None,
        on_text: Callable[[str], None] | None = None,
        skip_unreadable: bool = False,
    ) -> Answer:
        """Questions that give the same `conversation` may refer to each other. `on_text` gets text as it is written."""
        self._pipeline.expected_question = question = checked_question(question)
        database, talk, put_as = self._pipeline.database, None, None
        if conversation is not None:
            with database.read() as connection:
                talk = Conversation.read(connection, self._tenant, conversation)
        if collection is None:
            refs, notes = self._refs(documents, skip_unreadable)
        else:
            from pincite.pipeline.choosing import choose

            check_alone(documents)
            history = talk.turns if talk else ()
            refs, put_as, notes = choose(self._pipeline, self._tenant, collection, question, history, self._on_progress)
        answer = ask(
            self._pipeline,
            question,
            refs,
            talk,
            notes=notes,
            put_as=put_as,
            on_text=on_text,
            on_progress=self._on_progress,
        )
        with database.write(self._tenant) as connection:
            document_rows.mark_used(connection, [ref.document_id for ref in refs])
            if talk:
                talk.add(connection, answer, refs)
        return answer

    def search(self, query: str, *, collection: str | None = None, limit: int = 10) -> SearchResult:
        """The best passages of all that is stored, or of one collection."""
        from pincite.pipeline.operations.search import search

        return search(
            self._pipeline, self._tenant, query, collection=collection, limit=limit, on_progress=self._on_progress
        )

    def check(self, documents: DocumentLike | Iterable[DocumentLike], *, skip_unreadable: bool = False) -> Check:
        """Find conflicts and slips. With `skip_unreadable`, here and in `ask`, a bad file is a note and no error."""
        refs, notes = self._refs(documents, skip_unreadable)
        return check(self._pipeline, refs, notes=notes, on_progress=self._on_progress)

    def brief(self, documents: DocumentLike | Iterable[DocumentLike], *, skip_unreadable: bool = False) -> Brief:
        """The terms, dates and requirements of one tender or contract, as its amendments leave them."""
        from pincite.pipeline.operations.brief import brief

        refs, notes = self._refs(documents, skip_unreadable)
        return brief(self._pipeline, refs, notes=notes, on_progress=self._on_progress)

    def compare(self, base: DocumentLike, others: DocumentLike | Iterable[DocumentLike]) -> Comparison:
        """What each of the others changes in the base, clause by clause. A bad file fails only its own row."""
        from pincite.pipeline.operations.batches import compare_all

        unread, notes = self._unread(others)
        return replace(compare_all(self._pipeline.questions, self._ref(base), unread, self._on_progress), notes=notes)

    def grid(
        self,
        checklist: File | Iterable[str],
        documents: DocumentLike | Iterable[DocumentLike],
        *,
        base: DocumentLike | None = None,
    ) -> Grid:
        """Ask each question of each document. `checklist` is a file, a shipped checklist's name, or the questions."""
        from pincite.compare.checklists import questions_of
        from pincite.pipeline.operations.batches import grid_of

        questions = [checked_question(question) for question in questions_of(checklist, self._pipeline.settings)]
        unread, notes = self._unread(documents)
        standard = None if base is None else self._ref(base)
        grid = grid_of(self._pipeline.questions, questions, unread, standard, self._on_progress)
        return replace(grid, notes=grid.notes + notes)

    def review(
        self, requirements: DocumentLike | Iterable[DocumentLike], documents: DocumentLike | Iterable[DocumentLike]
    ) -> Review:
        """Hold each document against a tender with its addenda, a playbook, or a shipped playbook's name."""
        from pincite.pipeline.operations.batches import review_of

        (unread, notes), (standard, left_out) = self._unread(documents), self._refs(or_shipped(requirements))
        return replace(review_of(self._pipeline, standard, unread, self._on_progress), notes=left_out + notes)

    def write_report(self, result: Answer | Brief | Comparison | Grid | Review, file: File) -> None:
        """Write .xlsx or .html, as the name says; a brief, a review or a comparison also .docx, and a brief .ics."""
        from pincite.pipeline.operations.report import report
        from pincite.reports import save_report

        save_report(report(self._pipeline, self._tenant, result, Path(file).name), Path(file))

    def write_highlights(self, results: Answer | Check | Grid | Iterable[Answer | Check | Grid], file: File) -> None:
        """Write the cited documents as one PDF, with a highlight annotation on each citation."""
        from pincite.pipeline.operations.highlights import Citing, highlighted
        from pincite.reports import save_report

        pdf, _ = highlighted(self._pipeline, self._tenant, [results] if isinstance(results, Citing) else results)
        save_report(pdf, Path(file))

    def boxes(self, document: DocumentLike, start: int, end: int, *, parse_id: str | None = None) -> tuple[Box, ...]:
        """One box for each printed line of a span. A Word file needs LibreOffice."""
        return self._pipeline.printed(self._ref(document, parse_id)).boxes((start, end))

    def page_picture(
        self, document: DocumentLike, page: int, *, highlight: Span | None = None, parse_id: str | None = None
    ) -> bytes:
        """A page as PNG, with a span marked. Pages count from 1."""
        return self._pipeline.printed(self._ref(document, parse_id)).picture(page, highlight)

    def documents(self, collection: str | None = None) -> list[StoredDocument]:
        """All that are stored, or those of one collection. Newest first."""
        with self._pipeline.database.read() as connection:
            within = None if collection is None else collection_rows.id_of(connection, self._tenant, collection)
            return [row.listed for row in document_rows.newest_first(connection, self._tenant, collection_id=within)]

    def rename(self, document: DocumentLike, name: str) -> StoredDocument:
        """Give a stored document another name."""
        document_id = only(self._stored(document), document)
        return collections.rename_document(self._pipeline.database, self._caller, document_id, name)

    def delete(self, document: DocumentLike) -> None:
        """Remove the stored copy, its indexes and every stored quote of it. A path stands for all its versions."""
        for document_id in self._stored(document):
            self._pipeline.delete(self._tenant, document_id)

    def collections(self) -> list[Collection]:
        """By name."""
        return collections.list_collections(self._pipeline.database, self._tenant)

    def rename_collection(self, name: str, new_name: str) -> Collection:
        return collections.rename_collection(self._pipeline.database, self._caller, name, new_name)

    def remove_from_collection(self, name: str, documents: DocumentLike | Iterable[DocumentLike]) -> None:
        """The documents stay stored."""
        ids = [document_id for document in each_of(documents) for document_id in self._stored(document)]
        collections.remove_from_collection(self._pipeline.database, self._caller, name, ids)

    def delete_collection(self, name: str) -> None:
        """Its documents stay stored."""
        collections.delete_collection(self._pipeline.database, self._caller, name)

    def close(self) -> None:
        self._unpacker.close()
        self._pipeline.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _stored(self, document: DocumentLike) -> list[str]:
        if isinstance(given := id_or_path(document), str):
            return [given]
        with self._pipeline.database.read() as connection:
            ids = [row.id for row in document_rows.from_origin(connection, self._tenant, origin_of((given,)))]
        if not ids:
            raise NotFoundError("document_not_found", f"No stored document came from {given}.", "Name it by its id.")
        return ids

    def _add(self, paths: list[Path], name: str | None, again: bool = False) -> DocumentRef:
        pages = [file for path in paths for file in files_in(path, unpacked=self._unpacker)[0]]
        if not pages:
            raise InputError("no_documents", "No file was named.", "Name at least one.")
        source = source_of(pages, None, self._pipeline.settings)
        source = replace(source, name=storable(name or (paths[0].name if len(paths) == 1 else "") or source.name))
        return self._pipeline.ingest.add_local(self._tenant, source, again=again, on_progress=self._on_progress)

    def _ref(self, document: DocumentLike, parse_id: str | None = None, again: bool = False) -> DocumentRef:
        given = id_or_path(document)
        if isinstance(given, Path):
            ref = self._add([given], None, again)
        elif parse_id:
            ref = self._pipeline.ref(self._tenant, given)
        else:
            row = self._pipeline.row(self._tenant, given)
            ref = self._pipeline.ingest.refresh(row, again=again, on_progress=self._on_progress)
        if parse_id:
            ref = self._pipeline.ref(self._tenant, ref.document_id, parse_id)
        return replace(ref, name=document.name) if isinstance(document, DocumentInfo) else ref

    def _unread(self, documents: DocumentLike | Iterable[DocumentLike]) -> tuple[list["Unread"], tuple[Note, ...]]:
        named, notes = expand(documents, self._unpacker)
        return [(name, partial(self._named, document, name)) for document, name in named], notes

    def _named(self, document: DocumentLike, name: str) -> DocumentRef:
        return self._add([document], name) if isinstance(document, Path) else self._ref(document)

    def _refs(
        self, documents: DocumentLike | Iterable[DocumentLike], skip_unreadable: bool = False
    ) -> tuple[list[DocumentRef], tuple[Note, ...]]:
        """Each document once, with folders opened, and a note for the files in them that are not documents."""
        named, notes = expand(documents, self._unpacker)
        refs: dict[str, DocumentRef] = {}
        settled = self._pipeline.ingest.settled(self._tenant, [each for each, _ in named if isinstance(each, str)])
        skipped = Skipped(skip_unreadable)
        for document, name in named:
            with skipped.reading(name):
                ref = (isinstance(document, str) and settled.get(document)) or self._named(document, name)
                refs.setdefault(ref.document_id, ref)
        return list(refs.values()), notes + skipped.notes(len(refs))
