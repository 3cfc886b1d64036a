"""The stages, wired to storage. The library, the workers and the API all stand on this one class."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import fields, replace
from functools import partial
from typing import TYPE_CHECKING

from pincite.model.document import Document, DocumentInfo, DocumentRef
from pincite.model.errors import NotFoundError, PinciteError
from pincite.model.settings import Settings
from pincite.pipeline.ingest import Ingest
from pincite.pipeline.pages import Printed, Printer
from pincite.pipeline.restoring import restore_parse
from pincite.store import orphans, schema
from pincite.store.database import Database
from pincite.store.files.opening import open_blobs
from pincite.store.rows import audit, collections, conversations, documents
from pincite.store.rows.documents import DocumentRow
from pincite.store.rows.keys import Caller
from pincite.store.values import storable

if TYPE_CHECKING:
    from pincite.pipeline.questions import Questions


class Pipeline:
    """Thread-safe; a process needs one."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.database = Database(settings)
        schema.ensure_current(self.database)
        self.blobs = open_blobs(settings)
        self.ingest = Ingest(settings, self.database, self.blobs, self._load_ahead)
        self._printer = Printer(settings, self.blobs)
        self.expected_question: str | None = None  # only a hint of what to load while a file is parsed
        self._questions: Questions | None = None
        self._loading = threading.Lock()

    @property
    def questions(self) -> "Questions":
        with self._loading:
            if self._questions is None:
                from pincite.pipeline.questions import Questions

                self._questions = Questions(self.settings, self.blobs)
                restore = partial(restore_parse, self.settings, self.database, self.blobs, self.ingest)
                self._questions.shards.restore_parse = restore
            return self._questions

    def _load_ahead(self) -> None:
        """Load the later stages on this core while the parser's process works on another."""

        def load() -> None:
            with suppress(PinciteError):  # the question itself will meet it, and report it
                self.questions.prepare(self.expected_question)

        if self._questions is None:
            threading.Thread(target=load).start()

    @property
    def has_questions(self) -> bool:
        """Whether this process has loaded the ranking stages, and so may hold documents in memory."""
        return self._questions is not None

    def row(self, tenant: str, document_id: str) -> DocumentRow:
        with self.database.read() as connection:
            return documents.get(connection, tenant, document_id)

    def ref(self, tenant: str, document_id: str, parse_id: str | None = None) -> DocumentRef:
        """The document as it is now, or as an earlier parse that a citation names."""
        row = self.row(tenant, document_id)
        if parse_id in (None, row.parse_id):
            return row.ref
        ref = replace(row.ref, parse_id=parse_id or "")
        self.info(ref)
        return ref

    def info(self, ref: DocumentRef) -> DocumentInfo:
        with self.database.read() as connection:
            row = documents.get(connection, ref.tenant, ref.document_id)
            for parse in documents.parses_of(connection, ref.tenant, row.source.sha256):
                if parse.id == ref.parse_id:
                    return parse.info(ref)
        raise NotFoundError("parse_not_found", f"{ref.name} has no parse {storable(ref.parse_id[:80])}.")

    def document(self, ref: DocumentRef, *, fingerprints: bool = True) -> Document:
        info, shards = self.info(ref), self.questions.shards
        parse = shards.open([ref])[0].parse
        described = {field.name: getattr(info, field.name) for field in fields(info)}
        return Document(**described, text=parse.text, sections=shards.sections(ref) if fingerprints else parse.sections)

    def printed(self, ref: DocumentRef) -> Printed:
        files = self.ingest.source(self.row(ref.tenant, ref.document_id)).paths
        return self._printer.printed(ref.tenant, ref.name, files, self.questions.shards.open([ref])[0].parse)

    def delete(self, tenant: str, document_id: str, actor: str = "local") -> None:
        """Remove a document and every stored quote of it. Its files go with the last document that uses them."""
        from pincite.store.rows import jobs, sign_offs

        with self.database.write(tenant) as connection:
            row = documents.get(connection, tenant, document_id)
            audit.record(connection, Caller(tenant, actor), "document.delete", document_id)
            jobs.forget_document(connection, document_id)
            conversations.forget_document(connection, document_id)
            sign_offs.forget_document(connection, document_id)
            collections.forget_document(connection, document_id)
            parse_ids = documents.remove(connection, row)
            unused = [] if parse_ids is None else [None, *parse_ids]
            folders = [orphans.Folder(tenant, row.source.sha256, parse_id) for parse_id in unused]
            for folder in folders:
                orphans.note(connection, folder, deleted=True)
        self.forget(folders)
        orphans.remove_unused(self.database, self.blobs, folders)
        self.database.scrub()

    def forget(self, folders: Sequence[orphans.Folder]) -> None:
        for folder in folders:
            if folder.parse_id and self._questions:
                self._questions.shards.forget(folder.tenant, folder.parse_id)
            self.blobs.drop_copies(folder.prefix)

    def close(self) -> None:
        self.database.close()
