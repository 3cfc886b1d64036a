"""What each tool does, for one caller. A method's docstring is what the assistant reads."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Annotated, Protocol, TypeVar

from anyio import to_thread
from pydantic import Field

from pincite.compare.checklists import MOST_QUESTIONS
from pincite.docparser.source import source_of
from pincite.mcp.files import Folders
from pincite.mcp.replies import PAGE_CHARACTERS, Json, Replies, page
from pincite.model.document import DocumentRef, Note
from pincite.model.errors import InputError
from pincite.model.job import BATCH_TYPES, Job, JobRequest, JobType
from pincite.model.progress import ignore_progress
from pincite.pipeline.arguments import check_alone, expand
from pincite.pipeline.containers import Unpacker
from pincite.pipeline.core import Pipeline
from pincite.pipeline.operations.collections import collect, list_collections
from pincite.pipeline.operations.search import search
from pincite.pipeline.playbooks import shipped_names, shipped_playbook
from pincite.pipeline.unreadable import Skipped
from pincite.store.rows import collections, documents
from pincite.store.rows.keys import Caller
from pincite.store.values import checked_collection, is_id, storable
from pincite.workers.intake import JobIntake, Submission

T = TypeVar("T")
WAIT_SECONDS = 40.0  # clients give up on a call after a minute
_MOST_DOCUMENTS, _INDEXED_IN_A_CALL, _LONGEST_HEADING = 1000, 20, 120

Document = Annotated[str, Field(description="A document's id. Where the server has folders, also a path under them.")]
Documents = Annotated[Sequence[Document], Field(max_length=_MOST_DOCUMENTS)]
Collection = Annotated[str | None, Field(description="A collection's name, in place of `documents`.")]
Offset = Annotated[int, Field(ge=0, description="The `next_offset` of the page before.")]


class Waiter(Protocol):
    async def wait(self, job_id: str, seconds: float) -> None: ...


class Host(Protocol):
    """The service that the tools stand on."""

    pipeline: Pipeline
    intake: JobIntake

    @property
    def watcher(self) -> Waiter: ...

    def job(self, caller: Caller, job_id: str) -> Job: ...

    def note_reading(self, caller: Caller, action: str, *targets: str) -> None: ...

    async def slowly(self, work: Callable[[], T]) -> T: ...


@dataclass(frozen=True)
class Tools:
    host: Host
    caller: Caller
    replies: Replies
    folders: Folders

    async def list(self, collection: Collection = None, name_contains: str = "", offset: Offset = 0) -> Json:
        """The collections, and the stored documents with their ids, newest first."""

        def listed() -> Json:
            database, tenant = self.host.pipeline.database, self.caller.tenant
            with database.read() as connection:
                within = None if collection is None else collections.id_of(connection, tenant, collection)
                rows = documents.newest_first(connection, tenant, collection_id=within)
            named = [row.listed for row in rows if name_contains.casefold() in row.source.name.casefold()]
            sets = {"collections": self.replies.compact(list_collections(database, tenant))}
            return ({} if offset or collection else sets) | page("documents", self.replies.compact(named), offset)

        return await self.host.slowly(listed)

    async def add(self, paths: Documents, collection: str | None = None) -> Json:
        """Store and read files or whole folders, and put them in a collection, which is made if it is new."""

        def add() -> Json:
            name = None if collection is None else checked_collection(collection)
            ids, notes = self._ids(paths, skip_unreadable=True)
            with self.host.pipeline.database.write(self.caller.tenant) as connection:
                added = [row.listed for row in documents.get_all(connection, self.caller.tenant, ids)]
                if name:
                    collect(connection, self.caller, name, ids)
            shown = page("documents", self.replies.compact(added), 0)["documents"]
            return {"added": len(added), "documents": shown, "notes": self.replies.compact(notes)}

        return await self.host.slowly(add)

    async def search(self, query: str, collection: Collection = None, limit: int = 8) -> Json:
        """The passages that best fit some words or a question, in all stored documents or in one collection."""

        def find() -> Json:
            within = partial(search, self.host.pipeline, self.caller.tenant, query, collection=collection)
            found = within(limit=limit, most_indexed=_INDEXED_IN_A_CALL)
            self.host.note_reading(self.caller, "search", *dict.fromkeys(own.document_id for own in found.passages))
            return {"passages": self.replies.compact(found.passages), "notes": self.replies.compact(found.notes)}

        return await self.host.slowly(find)

    async def outline(self, document: Document, depth: Annotated[int, Field(ge=1)] = 2, offset: Offset = 0) -> Json:
        """A document's headings down to `depth`, each with the `start` and `end` that `read` takes."""

        def outline() -> Json:
            whole = self.host.pipeline.document(self._read(document), fingerprints=False)
            headings = [
                {
                    "level": own.level,
                    "heading": own.text_content[:_LONGEST_HEADING],
                    "start": own.start,
                    "end": own.subtree_end,
                }
                | ({"page": own.page} if own.page else {})
                for own in whole.sections
                if own.section_type in ("title", "attachment") and own.level <= depth
            ]
            head = {"document": whole.name, "document_id": whole.document_id, "characters": len(whole.text)}
            return head | {"notes": self.replies.compact(whole.warnings)} | page("headings", headings, offset)

        return await self.host.slowly(outline)

    async def read(self, document: Document, start: Annotated[int, Field(ge=0)] = 0, end: int | None = None) -> Json:
        """A document's text from `start` to `end`, in characters. A quote's link holds its `doc` and its `span`."""

        def read() -> Json:
            ref = self._read(document)
            (opened,) = self.host.pipeline.questions.shards.open([ref])
            length = len(opened.parse.text)
            if start >= (wanted := min(length, length if end is None else end)):
                message = f"{ref.name} has {length:,} characters, and none from {start:,} to {wanted:,}."
                raise InputError("bad_span", message, "Take `start` and `end` from `outline`, or from a link.")
            cited = opened.cite(start, min(wanted, start + PAGE_CHARACTERS))
            rest = {"next_start": cited.end} if cited.end < wanted else {}
            place = {name: value for name, value in self.replies.compact(cited).items() if name not in ("quote", "cut")}
            return place | {"text": cited.cited_text} | rest

        return await self.host.slowly(read)

    async def ask(
        self, question: str, documents: Documents = (), collection: Collection = None, conversation: str | None = None
    ) -> Json:
        """Answer one question, in English or Chinese, with exact quotes. "Which contracts…" and "How many…" give yes,
        no or unsure for every document, and compute conditions such as "expire before 2027". Questions that share a
        `conversation`, any name, may follow on."""
        if conversation is not None and not 0 < len(conversation) <= 200:
            raise InputError("invalid_request", "A conversation's name has 1 to 200 characters.", "Shorten it.")
        return await self._run(
            "ask", JobRequest(question=question, conversation_id=conversation), documents, collection
        )

    async def check(self, documents: Documents = (), collection: Collection = None) -> Json:
        """Find conflicts and slips in documents that belong together: values, sums, references, terms and blanks."""
        return await self._run("check", JobRequest(), documents, collection)

    async def brief(self, documents: Documents) -> Json:
        """The terms, dates and requirements of one tender or contract. Name its amendments with it."""
        return await self._run("brief", JobRequest(), documents, None)

    async def compare(self, base: Document, documents: Documents = (), collection: Collection = None) -> Json:
        """What each document changes in `base`, clause by clause, the gravest changes first."""
        base_id = await self.host.slowly(lambda: self._one(base))
        return await self._run("compare", JobRequest(base_id=base_id), documents, collection)

    async def grid(
        self,
        questions: Annotated[Sequence[str], Field(min_length=1, max_length=MOST_QUESTIONS)],
        documents: Documents = (),
        collection: Collection = None,
    ) -> Json:
        """Ask each question of each document."""
        return await self._run("grid", JobRequest(questions=tuple(questions)), documents, collection)

    async def review(self, requirements: Documents, documents: Documents = (), collection: Collection = None) -> Json:
        """Hold each document against `requirements`: a tender with its addenda, a playbook, or the name of a playbook
        that comes with pincite, `playbook-en` or `playbook-zh`. Each requirement is met, deviates or is missing."""

        def ids_of_requirements() -> tuple[str, ...]:
            if len(requirements) == 1 and requirements[0] in shipped_names():
                return (self._stored(path := shipped_playbook(requirements[0]), path.name),)
            return self._ids(requirements)[0]

        ids = await self.host.slowly(ids_of_requirements)
        return await self._run("review", JobRequest(requirement_ids=ids), documents, collection)

    async def result(self, job_id: str, offset: Offset = 0) -> Json:
        """Wait again for a job that has not ended, or get a later page of its result."""
        read = partial(to_thread.run_sync, self.host.job, self.caller, job_id)
        if not (job := await read()).ended:
            await self.host.watcher.wait(job_id, WAIT_SECONDS)
            job = await read()
        if job.error:
            raise InputError(job.error.code, job.error.message, job.error.remedy)
        if job.result:
            await to_thread.run_sync(self.host.note_reading, self.caller, "job.read", job.id)
        return await to_thread.run_sync(self.replies.of_job, job, offset)

    async def cancel(self, job_id: str) -> Json:
        """Stop a job. A batch keeps what it has finished."""
        await to_thread.run_sync(self.host.intake.cancel, self.caller, job_id)
        return await self.result(job_id)

    async def _run(self, job_type: JobType, request: JobRequest, named: Sequence[str], collection: str | None) -> Json:
        def submit() -> tuple[str, tuple[Note, ...]]:
            if collection is not None:
                check_alone(named)
            ids, notes = self._ids(named, skip_unreadable=True) if collection is None else ((), ())
            whole = replace(
                request, document_ids=ids, collection=collection, skip_unreadable=job_type not in BATCH_TYPES
            )
            return self.host.intake.submit(Submission(self.caller), job_type, whole).job_id, notes

        job_id, notes = await self.host.slowly(submit)
        reply = await self.result(job_id)
        return reply | {"notes": [*reply.get("notes", ()), *self.replies.compact(notes)]} if notes else reply

    def _ids(self, named: Sequence[str], skip_unreadable: bool = False) -> tuple[tuple[str, ...], tuple[Note, ...]]:
        """Files are stored on the way."""
        ids, skipped = list[str](), Skipped(skip_unreadable)
        with closing(Unpacker(self.host.pipeline.settings)) as unpacker:
            found, notes = expand([own if is_id("doc", own) else self.folders.allowed(own) for own in named], unpacker)
            for document, name in found:
                with skipped.reading(name):
                    ids.append(self._stored(document, name) if isinstance(document, Path) else str(document))
        return tuple(dict.fromkeys(ids)), notes + skipped.notes(len(ids))

    def _one(self, document: str) -> str:
        ids, _ = self._ids([document])
        if len(ids) > 1:
            raise InputError("invalid_request", f"{document[:200]!r} holds {len(ids)} documents.", "Name one of them.")
        return ids[0]

    def _stored(self, path: Path, name: str) -> str:
        pipeline = self.host.pipeline
        source = replace(source_of([path], None, pipeline.settings), name=storable(name))
        return pipeline.ingest.add_local(
            self.caller.tenant, source, again=False, on_progress=ignore_progress
        ).document_id

    def _read(self, document: str) -> DocumentRef:
        ref = self.host.pipeline.ref(self.caller.tenant, self._one(document))
        self.host.note_reading(self.caller, "document.read", ref.document_id)
        return ref
