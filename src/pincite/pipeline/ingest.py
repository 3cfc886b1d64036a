"""From a source file to a stored parse. Bytes that a tenant has sent before are not parsed again."""

import hashlib
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from sqlalchemy import Connection

from pincite.docparser.process.forks import usable_cores
from pincite.docparser.source import VERSION_MARK, Source, can_improve, can_replace, recipe_of, same_settings
from pincite.model.document import DocumentInfo, DocumentRef
from pincite.model.errors import InputError, SetupError, UnavailableError
from pincite.model.parse import Parse
from pincite.model.progress import OnProgress, Progress
from pincite.model.settings import Settings
from pincite.pipeline.files import origin_of
from pincite.store import orphans
from pincite.store.database import Database
from pincite.store.files.blobs import BlobStore
from pincite.store.files.parse_file import encode_parse, is_whole, parse_key
from pincite.store.rows import documents
from pincite.store.rows.documents import DocumentRow, StoredParse, StoredSource


class _Checkpoints:
    """Pages that OCR has finished, kept until their parse is stored."""

    def __init__(self, blobs: BlobStore, folder: str) -> None:
        self._blobs, self._folder, self._used = blobs, folder, False

    def get(self, page: int) -> bytes | None:
        self._used = True
        try:
            return self._blobs.local_path(f"{self._folder}/{page}").read_bytes()
        except FileNotFoundError:
            return None

    def put(self, page: int, data: bytes) -> None:
        self._used = True
        self._blobs.write(f"{self._folder}/{page}", data)

    def clear(self) -> None:
        if self._used:
            self._blobs.delete_folder(self._folder)


class Ingest:
    def __init__(self, settings: Settings, database: Database, blobs: BlobStore, on_parse: Callable[[], None]) -> None:
        self._settings, self._database, self._blobs, self._on_parse = settings, database, blobs, on_parse

    def add_local(self, tenant: str, source: Source, *, again: bool, on_progress: OnProgress) -> DocumentRef:
        """Read a file of this machine. The same path with the same bytes stays one document."""
        origin = origin_of(source.paths)
        with self._database.read() as connection:
            known = documents.from_origin(connection, tenant, origin, source.sha256)
        redo_ocr = not again and bool(known) and self._had_ocr_redone(known[0])
        parse = self.parse(
            tenant, source, again=again, redo_ocr=redo_ocr, cores=usable_cores(), on_progress=on_progress
        )
        if known and known[0].parse_id == parse.id and all(map(self._blobs.exists, known[0].source.files)):
            return DocumentRef(known[0].id, source.name, parse.id, tenant)
        stored = self.keep_source(tenant, source)
        with self._database.write(tenant) as connection:
            known = documents.from_origin(connection, tenant, origin, source.sha256)
            document_id = known[0].id if known else self.add_document(connection, tenant, stored, origin)
            self.attach(connection, documents.get(connection, tenant, document_id), parse)
            documents.change(connection, document_id, status="ready")
        orphans.remove_unused(self._database, self._blobs, self._due_folders())
        return DocumentRef(document_id, source.name, parse.id, tenant)

    def refresh(self, document: DocumentRow, *, again: bool, on_progress: OnProgress) -> DocumentRef:
        """Read a stored document anew if asked to, if an older parser read it, or if what it lacked is installed."""
        if not again and not self.can_improve(document) and not (self._settings.redo_ocr and document.parse_id):
            return document.ref
        try:
            source, redo_ocr = self.source(document), not again and self._had_ocr_redone(document)
            parse = self.parse(
                document.tenant, source, again=again, redo_ocr=redo_ocr, cores=usable_cores(), on_progress=on_progress
            )
        except (InputError, SetupError, UnavailableError):
            known = self._current(document)
            if again or self._settings.redo_ocr or not (known and self._stands(document.tenant, known)):
                raise
            return document.ref  # the older parse still answers
        with self._database.write(document.tenant) as connection:
            self.attach(connection, documents.get(connection, document.tenant, document.id), parse)
            documents.change(connection, document.id, status="ready", error=None)
        return DocumentRef(document.id, document.source.name, parse.id, document.tenant)

    def settled(self, tenant: str, ids: Sequence[str]) -> dict[str, DocumentRef]:
        """Of many documents, in one query, those that `refresh` would surely leave as they are."""
        if not ids or self._settings.redo_ocr:
            return {}
        with self._database.read() as connection:
            refs = documents.read_without_warnings(connection, tenant, ids, VERSION_MARK)
        return {ref.document_id: ref for ref in refs if self._blobs.exists(parse_key(tenant, ref.parse_id))}

    def keep_source(self, tenant: str, source: Source) -> StoredSource:
        folder = orphans.Folder(tenant, source.sha256)
        self._note(folder)
        keys = tuple(f"{folder.prefix}/{index}{safe_suffix(path.name)}" for index, path in enumerate(source.paths))
        for key, path in zip(keys, source.paths, strict=True):
            self._blobs.write_file(key, path)
        size = sum(path.stat().st_size for path in source.paths)
        return StoredSource(name=source.name, sha256=source.sha256, files=keys, size=size)

    def add_document(self, connection: Connection, tenant: str, source: StoredSource, origin: str | None = None) -> str:
        self._require(source.files[0], source.name)
        return documents.add(connection, tenant, source, origin)

    def source(self, document: DocumentRow) -> Source:
        try:
            paths = tuple(self._blobs.local_path(key) for key in document.source.files)
        except FileNotFoundError as error:
            message = f"The stored copy of {document.source.name} is missing."
            raise UnavailableError("damaged_store", message, "Check PINCITE_BLOB_URL, or add it again.") from error
        return Source(document.source.name, paths, document.source.sha256)

    def parse(
        self,
        tenant: str,
        source: Source,
        *,
        on_progress: OnProgress,
        again: bool = False,
        allow_ocr: bool = True,
        redo_ocr: bool = False,
        cores: int = 1,  # a service reads several files at once instead
    ) -> StoredParse:
        """Make sure that a parse file exists. No document uses it until `attach` is committed."""
        settings = replace(self._settings, redo_ocr=True) if redo_ocr else self._settings
        recipe = recipe_of(source.sha256, settings)
        if not again and (known := self._reusable(tenant, source.sha256, recipe)):
            return known
        from pincite.docparser.parser import DocParser

        folder = orphans.Folder(tenant, source.sha256)
        self._note(folder)
        checkpoints = _Checkpoints(self._blobs, f"{folder.prefix}/pages-{recipe}")
        report = on_progress if again else self._announcing(source, on_progress)
        parser = DocParser(settings, cores)
        made = parser.parse(source, on_progress=report, allow_ocr=allow_ocr, checkpoints=checkpoints)
        # The id covers the outcome too, so neither a redone parse nor a late writer can change cited text.
        outcome = encode_parse(made, checksum=False)
        parse = replace(made, parse_id=hashlib.sha256(recipe.encode() + outcome).hexdigest()[:32])
        self._note(replace(folder, parse_id=parse.parse_id))
        self._blobs.write(parse_key(tenant, parse.parse_id), encode_parse(parse))
        checkpoints.clear()
        return StoredParse(recipe=recipe, summary=_summary(parse))

    def attach(self, connection: Connection, document: DocumentRow, parse: StoredParse) -> None:
        self._require(parse_key(document.tenant, parse.id), document.source.name)
        documents.save_parse(connection, document.tenant, document.source.sha256, parse)
        documents.change(connection, document.id, parse_id=parse.id)

    def can_improve(self, document: DocumentRow) -> bool:
        parse = self._current(document)
        if parse is None:
            return False
        is_older = not parse.recipe.endswith(VERSION_MARK) and can_replace(parse.summary.pages, self._settings)
        return is_older or not self._stands(document.tenant, parse)

    def _announcing(self, source: Source, on_progress: OnProgress) -> OnProgress:
        """Calls `on_parse` once a core is free: a PDF's pages keep them all busy."""
        waiting = True

        def report(progress: Progress) -> None:
            nonlocal waiting
            if waiting and (0 < progress.total == progress.done or source.paths[0].suffix.lower() != ".pdf"):
                waiting = False
                self._on_parse()
            on_progress(progress)

        return report

    def _had_ocr_redone(self, document: DocumentRow) -> bool:
        """Then its hidden text layer stays distrusted, until a plain reparse."""
        recipe = recipe_of(document.source.sha256, replace(self._settings, redo_ocr=True))
        return (parse := self._current(document)) is not None and same_settings(parse.recipe, recipe)

    def _current(self, document: DocumentRow) -> StoredParse | None:
        with self._database.read() as connection:
            known = documents.parses_of(connection, document.tenant, document.source.sha256)
        return next((parse for parse in known if parse.id == document.parse_id), None)

    def _reusable(self, tenant: str, sha256: str, recipe: str) -> StoredParse | None:
        with self._database.read() as connection:
            known = documents.parses_of(connection, tenant, sha256)
        parse = next((parse for parse in known if parse.recipe == recipe), None)
        return parse if parse and self._stands(tenant, parse) and is_whole(self._blobs, tenant, parse.id) else None

    def _stands(self, tenant: str, parse: StoredParse) -> bool:
        stored = self._blobs.exists(parse_key(tenant, parse.id))
        return stored and not can_improve(parse.summary.warnings, self._settings)

    def _require(self, key: str, name: str) -> None:
        """Deleting holds the tenant's lock too, so a file seen from inside the transaction is safe."""
        if not self._blobs.exists(key):
            message = f"A copy of {name} was deleted while it was being added."
            raise UnavailableError("storage_unavailable", message, "Try again.")

    def _note(self, folder: orphans.Folder) -> None:
        with self._database.write(folder.tenant) as connection:
            orphans.note(connection, folder)

    def _due_folders(self) -> list[orphans.Folder]:
        with self._database.read() as connection:
            return orphans.due(connection)


def safe_suffix(name: str) -> str:
    """All that a stored file keeps of its name."""
    found = re.search(r"\.[a-z0-9]{1,10}\Z", name.lower())
    return found[0] if found else ""


def _summary(parse: Parse) -> DocumentInfo:
    return DocumentInfo(
        document_id="",
        name="",
        parse_id=parse.parse_id,
        format=parse.format,
        title=parse.profile.title,
        date=parse.profile.date,
        parties=parse.profile.parties,
        warnings=parse.warnings,
        pages=parse.pages,
    )
