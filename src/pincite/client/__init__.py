"""A pincite server from Python, with the methods and results of `Library`."""

import hashlib
import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Self, TypeVar
from urllib.parse import quote

import msgspec

from pincite.client import jobs
from pincite.client.connection import Connection
from pincite.model.answer import Answer, Check
from pincite.model.brief import Brief
from pincite.model.collection import Added, Collection, SearchResult
from pincite.model.comparison import ComparedDocument, Comparison, Grid, GridRow
from pincite.model.document import Box, Document, DocumentInfo, Note, Span
from pincite.model.errors import InputError, NotFoundError
from pincite.model.parse import Parse
from pincite.model.progress import OnProgress, ignore_progress
from pincite.model.review import Review, ReviewRow
from pincite.model.stored import StoredDocument
from pincite.pipeline.arguments import DocumentLike, File, check_alone, each_of, expand, id_or_path, only
from pincite.pipeline.files import files_in
from pincite.pipeline.playbooks import or_shipped
from pincite.pipeline.unreadable import Skipped
from pincite.reports import render_report, save_report
from pincite.store.values import checked_collection, storable

Result = TypeVar("Result", Answer, Brief, Check, Comparison, Grid, Review)
Row = TypeVar("Row", ComparedDocument, GridRow, ReviewRow)
Documents = DocumentLike | Iterable[DocumentLike]
_IDS_A_REQUEST = 1000
_Version = tuple[tuple[Path, int, int], ...]  # each file with its size and time


class _Listing(msgspec.Struct):
    documents: list[StoredDocument]
    next: str | None


class _Collections(msgspec.Struct):
    collections: list[Collection]


class _Checklist(msgspec.Struct):
    questions: list[str]


class _Boxes(msgspec.Struct):
    boxes: tuple[Box, ...]


class Client:
    """Safe to share between threads. A path is uploaded on first use, and again if the file changes.

    A busy or unreachable server is tried again for `retry_seconds`. A job is waited for until it ends.
    """

    def __init__(
        self,
        url: str = "http://127.0.0.1:8000",
        *,
        key: str | None = None,
        on_progress: OnProgress = ignore_progress,
        retry_seconds: float = 60,
    ) -> None:
        self._connection, self._on_progress = Connection(url, key, retry_seconds), on_progress
        self._uploads: dict[_Version, jobs.Job] = {}
        self._job_ids: dict[bytes, str] = {}  # by a digest of the result

    def add(self, *files: File, name: str | None = None) -> DocumentInfo:
        """Upload one document, a file or the pictures of its pages in order, and wait until it is read."""
        return self._read(self._upload([Path(file) for file in files], name))

    def add_all(self, documents: Documents, *, collection: str | None = None, skip_unreadable: bool = False) -> Added:
        """Upload each document, wait until it is read, and put it in `collection`, which is made if it is new."""
        if collection is not None:
            checked_collection(collection)
        ids, notes = self._ids(documents, skip_unreadable)
        for start in range(0, len(ids), _IDS_A_REQUEST) if collection is not None else ():
            body = {"name": collection, "document_ids": ids[start : start + _IDS_A_REQUEST]}
            self._connection.content("POST", "collections", json=body)
        stored = {document.document_id: document for document in self.documents(collection)}
        if unknown := [each for each in ids if each not in stored]:
            raise NotFoundError("document_not_found", f"There is no document {unknown[0]}.")
        return Added(documents=tuple(stored[each] for each in dict.fromkeys(ids)), notes=notes)

    def parse(self, document: DocumentLike, *, parse_id: str | None = None, fingerprints: bool = True) -> Document:
        """The text and sections of a document. `parse_id` names the earlier parse that a citation came from."""
        options = {"parse_id": parse_id, "fingerprints": fingerprints}
        return self._connection.read(Document, "GET", self._path(document), params=options)

    def reparse(self, document: DocumentLike) -> DocumentInfo:
        """Read a document again. Citations of its earlier parses stay valid."""
        return self._read(self._connection.read(jobs.Job, "POST", f"{self._path(document)}/reparse"))

    def ask(
        self,
        question: str,
        documents: Documents = (),
        *,
        collection: str | None = None,
        conversation: str | None = None,
        on_text: Callable[[str], None] | None = None,
        skip_unreadable: bool = False,
    ) -> Answer:
        """Questions that give the same `conversation` may refer to each other. `on_text` gets text as it is written."""
        request: dict[str, Any] = {"type": "ask", "question": storable(question), "conversation_id": conversation}
        if collection is not None:
            check_alone(documents)
            return self._run(Answer, request | {"collection": storable(collection)}, [], lambda own: own, on_text)
        ids, notes = self._ids(documents, skip_unreadable)
        request |= _skipping(skip_unreadable)
        return self._run(Answer, request, ids, lambda answer: replace(answer, notes=answer.notes + notes), on_text)

    def search(self, query: str, *, collection: str | None = None, limit: int = 10) -> SearchResult:
        """The best passages of all that is stored, or of one collection."""
        params = {"q": storable(query), "collection": collection and storable(collection), "limit": limit}
        return self._connection.read(SearchResult, "GET", "search", params=params)

    def check(self, documents: Documents, *, skip_unreadable: bool = False) -> Check:
        """Find conflicts and slips. With `skip_unreadable`, here and in `ask`, a bad file is a note and no error."""
        ids, notes = self._ids(documents, skip_unreadable)
        request = {"type": "check", **_skipping(skip_unreadable)}
        return self._run(Check, request, ids, lambda check: replace(check, notes=check.notes + notes))

    def brief(self, documents: Documents, *, skip_unreadable: bool = False) -> Brief:
        """The terms, dates and requirements of one tender or contract, as its amendments leave them."""
        ids, notes = self._ids(documents, skip_unreadable)
        request = {"type": "brief", **_skipping(skip_unreadable)}
        return self._run(Brief, request, ids, lambda brief: replace(brief, notes=brief.notes + notes))

    def compare(self, base: DocumentLike, others: Documents) -> Comparison:
        """What each of the others changes in the base, clause by clause. A bad file fails only its own row."""
        request = {"type": "compare", "base_id": self._id(base)}
        ids, refused, notes = self._batch(others, ComparedDocument)

        def complete(result: Comparison) -> Comparison:
            return replace(result, comparisons=result.comparisons + refused, notes=notes)

        return self._run(Comparison, request, ids, complete)

    def grid(self, checklist: File | Iterable[str], documents: Documents, *, base: DocumentLike | None = None) -> Grid:
        """Ask each question of each document. `checklist` is a file, a shipped checklist's name, or the questions."""
        request = {"type": "grid", "questions": self._questions(checklist), "base_id": base and self._id(base)}
        ids, refused, notes = self._batch(documents, GridRow)
        return self._run(
            Grid, request, ids, lambda grid: replace(grid, rows=grid.rows + refused, notes=grid.notes + notes)
        )

    def review(self, requirements: Documents, documents: Documents) -> Review:
        """Hold each document against a tender with its addenda, a playbook, or a shipped playbook's name."""
        standard, left_out = self._ids(or_shipped(requirements))
        ids, refused, notes = self._batch(documents, ReviewRow)

        def complete(review: Review) -> Review:
            return replace(review, rows=review.rows + refused, notes=left_out + notes)

        return self._run(Review, {"type": "review", "requirement_ids": standard}, ids, complete)

    def write_report(self, result: Answer | Brief | Comparison | Grid | Review, file: File) -> None:
        """Write .xlsx or .html, as the name says; a brief, a review or a comparison also .docx, and a brief .ics."""

        # Written here, not fetched: the server knows nothing of the rows whose files it refused.
        def base_of(row: ComparedDocument) -> Parse | None:
            if isinstance(result, Comparison):
                with suppress(NotFoundError):
                    base = self.parse(result.base_id, parse_id=row.base_parse_id)
                    return Parse(parse_id=base.parse_id, format=base.format, text=base.text, sections=base.sections)
            return None

        save_report(render_report(result, Path(file).name, base_of), Path(file))

    def write_highlights(self, results: Answer | Check | Grid | Iterable[Answer | Check | Grid], file: File) -> None:
        """Write the cited documents as one PDF with highlight annotations. The results must be this client's own."""
        results = [results] if isinstance(results, Answer | Check | Grid) else list(results)
        if not results:
            raise InputError("nothing_cited", "Nothing is cited, so there is nothing to highlight.")
        job_ids = [self._job_ids.get(_digest(result)) for result in results]
        if None in job_ids:
            raise InputError("unknown_result", "A result did not come from this client.", "Pass it as it was returned.")
        save_report(self._connection.content("GET", "highlights.pdf", params={"job_id": job_ids}), Path(file))

    def boxes(self, document: DocumentLike, start: int, end: int, *, parse_id: str | None = None) -> tuple[Box, ...]:
        """One box for each printed line of a span."""
        params = {"span": f"{start}-{end}", "parse_id": parse_id}
        return self._connection.read(_Boxes, "GET", f"{self._path(document)}/boxes", params=params).boxes

    def page_picture(
        self, document: DocumentLike, page: int, *, highlight: Span | None = None, parse_id: str | None = None
    ) -> bytes:
        """A page as PNG, with a span marked. Pages count from 1."""
        params = {"highlight": highlight and "-".join(map(str, highlight)), "parse_id": parse_id}
        return self._connection.content("GET", f"{self._path(document)}/pages/{page}.png", params=params)

    def documents(self, collection: str | None = None) -> list[StoredDocument]:
        """All that are stored, or those of one collection. Newest first."""
        found: list[StoredDocument] = []
        after, params = None, {"limit": 500, "collection": collection and storable(collection)}
        while True:
            listing = self._connection.read(_Listing, "GET", "documents", params=params | {"after": after})
            found += listing.documents
            if not (after := listing.next):
                return found

    def rename(self, document: DocumentLike, name: str) -> StoredDocument:
        """Give a stored document another name."""
        path = self._path(only(self._stored(document), document))
        return self._connection.read(StoredDocument, "PATCH", path, json={"name": storable(name)})

    def delete(self, document: DocumentLike) -> None:
        """Remove a document and every stored quote of it. A path stands for what this client uploaded from it."""
        ids = self._stored(document)
        for version, job in dict(self._uploads).items():
            if job.document_id in ids:
                self._uploads.pop(version, None)
        for document_id in ids:
            self._connection.content("DELETE", self._path(document_id))

    def collections(self) -> list[Collection]:
        """By name."""
        return self._connection.read(_Collections, "GET", "collections").collections

    def rename_collection(self, name: str, new_name: str) -> Collection:
        return self._connection.read(Collection, "PATCH", _collection_path(name), json={"name": storable(new_name)})

    def remove_from_collection(self, name: str, documents: Documents) -> None:
        """The documents stay stored."""
        for document_id in [each for document in each_of(documents) for each in self._stored(document)]:
            self._connection.content("DELETE", f"{_collection_path(name)}/{self._path(document_id)}")

    def delete_collection(self, name: str) -> None:
        """Its documents stay stored."""
        self._connection.content("DELETE", _collection_path(name))

    def close(self) -> None:
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _stored(self, document: DocumentLike) -> list[str]:
        if isinstance(given := id_or_path(document), str):
            return [given]
        path = given.resolve()
        ids = [str(job.document_id) for version, job in dict(self._uploads).items() if version[0][0] == path]
        if not ids:
            raise NotFoundError("document_not_found", f"This client has not uploaded {given}.", "Name it by its id.")
        return ids

    def _upload(self, paths: Sequence[Path], name: str | None) -> jobs.Job:
        pages = [file for path in paths for file in files_in(path)[0]]
        if not pages:
            raise InputError("no_documents", "No file was named.", "Name at least one.")
        version = tuple(_version_of(page) for page in pages)
        if version not in self._uploads:
            self._uploads[version] = jobs.upload(self._connection, pages, storable(name or paths[0].name))
        return self._uploads[version]

    def _read(self, job: jobs.Job) -> DocumentInfo:
        try:
            return jobs.result_of(self._connection, job, DocumentInfo, self._on_progress)
        except BaseException:  # so that the next use uploads it afresh
            self._uploads = {version: each for version, each in dict(self._uploads).items() if each is not job}
            raise

    def _id(self, document: DocumentLike) -> str:
        given = id_or_path(document)
        return given if isinstance(given, str) else self.add(given).document_id

    def _path(self, document: DocumentLike) -> str:
        return f"documents/{quote(self._id(document), safe='')}"

    def _ids(self, documents: Documents, skip_unreadable: bool = False) -> tuple[list[str], tuple[Note, ...]]:
        """All files are sent before any is waited for, so that the server reads them side by side."""
        named, notes = expand(documents)
        skipped, started, ids = Skipped(skip_unreadable), list[tuple[jobs.Job | str, str]](), list[str]()
        for each, name in named:
            with skipped.reading(name):
                started.append((self._upload([each], name) if isinstance(each, Path) else self._id(each), name))
        for sent, name in started:
            with skipped.reading(name):
                ids.append(sent if isinstance(sent, str) else self._read(sent).document_id)
        return ids, notes + skipped.notes(len(ids))

    def _batch(self, documents: Documents, row: type[Row]) -> tuple[list[str], tuple[Row, ...], tuple[Note, ...]]:
        """The ids to work on, a failed row for each file that could not be uploaded, and notes."""
        named, notes = expand(documents)
        ids, refused = list[str](), list[Row]()
        for each, name in named:
            try:
                ids.append(str(self._upload([each], name).document_id) if isinstance(each, Path) else self._id(each))
            except InputError as error:
                if error.code == "unauthorized" or len(refused) == len(named) - 1:
                    raise
                refused.append(row(document=name, document_id=None, status="failed", error=error.info))
        return ids, tuple(refused), notes

    def _questions(self, checklist: File | Iterable[str]) -> list[str]:
        if not isinstance(checklist, str | os.PathLike):
            return list(checklist)
        if os.path.isfile(checklist):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
            files = {"file": (storable(Path(checklist).name), Path(checklist).read_bytes())}
            return self._connection.read(_Checklist, "POST", "checklists", files=files).questions
        if Path(checklist).name != os.fspath(checklist):
            raise InputError("file_not_found", f"There is no file {os.fspath(checklist)}.", "Check the path.")
        return self._connection.read(_Checklist, "GET", f"checklists/{quote(os.fspath(checklist))}").questions

    def _run(
        self,
        kind: type[Result],
        request: dict[str, Any],
        ids: list[str],
        complete: Callable[[Result], Result],
        on_text: Callable[[str], None] | None = None,
    ) -> Result:
        job = self._connection.read(jobs.Job, "POST", "jobs", json=request | ({"document_ids": ids} if ids else {}))
        result = complete(jobs.result_of(self._connection, job, kind, self._on_progress, on_text))
        self._job_ids[_digest(result)] = job.id
        return result


def _collection_path(name: str) -> str:
    return f"collections/{quote(checked_collection(name), safe='')}"


def _skipping(asked: bool) -> dict[str, bool]:
    """Sent only when asked for, since an older server refuses a field that it does not know."""
    return {"skip_unreadable": True} if asked else {}


def _version_of(path: Path) -> tuple[Path, int, int]:
    try:
        status = path.stat()
    except OSError:  # the upload says why
        return path, -1, -1
    return path.resolve(), status.st_size, status.st_mtime_ns


def _digest(result: object) -> bytes:
    return hashlib.sha256(msgspec.json.encode(result)).digest()
