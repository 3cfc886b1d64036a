"""Accepts and cancels jobs. Once a call here returns, its job is committed and will end, whatever dies."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from pincite.docparser.source import Source
from pincite.model.errors import InputError, UnavailableError
from pincite.model.job import BATCH_TYPES, JobRequest, JobType
from pincite.pipeline.core import Pipeline
from pincite.pipeline.operations.collections import collect, empty_collection, members
from pincite.pipeline.packs import Pack
from pincite.pipeline.question_text import checked_question
from pincite.store.rows import audit, documents, idempotency, jobs
from pincite.store.rows.idempotency import Attempt
from pincite.store.rows.jobs import QUEUE_OF_STEP, QUEUES
from pincite.store.rows.keys import Caller
from pincite.workers.runner import Waker
from pincite.workers.webhooks import check_address


@dataclass(frozen=True, slots=True)
class Submission:
    """What any request for a job may carry besides the work itself."""

    caller: Caller
    attempt: Attempt | None = None
    webhook_url: str | None = None


@dataclass(frozen=True, slots=True)
class Receipt:
    job_id: str
    replayed: bool


class JobIntake:
    def __init__(self, pipeline: Pipeline, waker: Waker) -> None:
        self._pipeline, self._database, self._waker = pipeline, pipeline.database, waker

    def upload(
        self, submission: Submission, sent: Source | Pack, *, redo_ocr: bool = False, collection: str | None = None
    ) -> Receipt:
        """Each member of a pack gets a job of its own, and the job that is returned waits for them all."""
        tenant, ingest, webhook_url = submission.caller.tenant, self._pipeline.ingest, submission.webhook_url
        sources = sent.members if isinstance(sent, Pack) else (sent,)
        self._check_size(len(sources), "The upload")
        with self._database.read() as connection:
            if replay := self._admit(connection, submission, len(sources)):
                return replay
        stored = [ingest.keep_source(tenant, source) for source in sources]

        def add(connection: Connection) -> str:
            ids = tuple(ingest.add_document(connection, tenant, source) for source in stored)
            request = JobRequest(redo_ocr=redo_ocr)
            if isinstance(sent, Pack):
                for document_id in ids:
                    add_upload_job(connection, tenant, document_id, request)
                request = replace(request, document_ids=ids, skip_unreadable=True, left_out=sent.left_out)
                job_id = jobs.add(
                    connection, tenant, "upload", request, step="gather", document_id=ids[0], webhook_url=webhook_url
                )
            else:
                job_id = add_upload_job(connection, tenant, ids[0], request, webhook_url=webhook_url)
            audit.record(connection, submission.caller, "document.upload", *ids, job_id)
            if collection is not None:
                collect(connection, submission.caller, collection, ids)
            return job_id

        return self._accept(submission, add, "parse", len(sources))

    def reparse(self, submission: Submission, document_id: str, *, redo_ocr: bool = False) -> Receipt:
        def add(connection: Connection) -> str:
            document = documents.get(connection, submission.caller.tenant, document_id)
            if under_way := jobs.open_upload(connection, document):
                return under_way
            if document.status == "failed":
                documents.change(connection, document_id, status="reading", error=None)
            request = JobRequest(reparse=True, redo_ocr=redo_ocr)
            job_id = add_upload_job(connection, document.tenant, document_id, request)
            audit.record(connection, submission.caller, "document.reparse", document_id, job_id)
            return job_id

        return self._accept(submission, add, "parse", 1)

    def submit(
        self,
        submission: Submission,
        job_type: JobType,
        request: JobRequest,
        also: Callable[[Connection, str], None] = lambda *_: None,
    ) -> Receipt:
        """`also` is given the new job's id, in the transaction that adds it."""
        tenant = submission.caller.tenant
        if request.collection is not None:
            with self._database.read() as connection:
                if replay := self._admit(connection, submission, 1):
                    return replay
                request = self._with_members(connection, tenant, job_type, request)
        request = _tidied(job_type, request)
        is_batch = job_type in BATCH_TYPES
        used = request.used_ids

        def add(connection: Connection) -> str:
            documents.get_all(connection, tenant, used)
            documents.mark_used(connection, used)
            step = None if is_batch else job_type
            job_id = jobs.add(connection, tenant, job_type, request, step=step, webhook_url=submission.webhook_url)
            for document_id in request.document_ids if is_batch else ():
                base_id = request.base_id if job_type == "compare" else None
                row = replace(request, document_ids=(document_id,), base_id=base_id)
                jobs.add(connection, tenant, job_type, row, step=job_type, document_id=document_id, parent_id=job_id)
            also(connection, job_id)
            audit.record(connection, submission.caller, f"job.{job_type}", job_id, *used)
            return job_id

        return self._accept(submission, add, job_type, len(request.document_ids) if is_batch else 1)

    def cancel(self, caller: Caller, job_id: str) -> None:
        """The worker finds its lease gone within a moment, and stops its subprocess or its call to the model."""
        with self._database.write(caller.tenant) as connection:
            job = jobs.get(connection, caller.tenant, job_id)
            if job.ended:
                return
            jobs.cancel(connection, job)
            gathered = job.request.document_ids if job.step == "gather" else ()
            for member in documents.get_all(connection, job.tenant, gathered):
                if reading := jobs.open_upload(connection, member):
                    jobs.cancel(connection, jobs.get(connection, job.tenant, reading))
            audit.record(connection, caller, "job.cancel", job_id)
        for queue in QUEUES:  # other jobs may have been waiting for this one
            self._waker.wake(queue)

    def check_room(self, tenant: str) -> None:
        with self._database.read() as connection:
            self._check_room(connection, tenant, 1)

    def _with_members(self, connection: Connection, tenant: str, job_type: JobType, request: JobRequest) -> JobRequest:
        """A job takes a collection as it is now. A question only waits for it, and picks its documents when it runs."""
        rows = members(connection, tenant, request.collection or "")
        if job_type == "ask":
            return replace(request, document_ids=tuple(row.id for row in rows if row.status == "reading"))
        self._check_size(len(rows), "The collection")
        # What the others are held against may well be in the collection too.
        ids = tuple(row.id for row in rows if row.id not in (request.base_id, *request.requirement_ids))
        if not ids:
            raise empty_collection(request.collection or "")
        return replace(request, document_ids=ids, skip_unreadable=job_type not in BATCH_TYPES)

    def _accept(self, submission: Submission, add: Callable[[Connection], str], step: str, count: int) -> Receipt:
        with self._database.write(submission.caller.tenant) as connection:
            if replay := self._admit(connection, submission, count):
                return replay
            job_id = add(connection)
            if submission.attempt:
                idempotency.bind(connection, submission.caller.tenant, submission.attempt, job_id)
        self._waker.wake(QUEUE_OF_STEP[step], count)
        return Receipt(job_id, replayed=False)

    def _admit(self, connection: Connection, submission: Submission, count: int) -> Receipt | None:
        """Raises if the request is refused, and returns the earlier receipt if it is a repeat."""
        tenant = submission.caller.tenant
        if submission.attempt and (earlier := idempotency.earlier_job(connection, tenant, submission.attempt)):
            return Receipt(earlier, replayed=True)
        if submission.webhook_url is not None:
            check_address(self._pipeline.settings, submission.webhook_url)
        self._check_room(connection, tenant, count)
        return None

    def _check_size(self, count: int, what: str) -> None:
        """Unlike a full queue, this does not pass with time."""
        if count > (limit := self._pipeline.settings.max_open_jobs):
            message = f"{what} has {count:,} documents, and one job may have {limit:,}."
            raise InputError("request_too_large", message, "Split it, or have PINCITE_MAX_OPEN_JOBS raised.")

    def _check_room(self, connection: Connection, tenant: str, count: int) -> None:
        limit = self._pipeline.settings.max_open_jobs
        if jobs.count_open(connection, tenant) + count > limit:
            remedy = "Wait for some to end, or have PINCITE_MAX_OPEN_JOBS raised."
            raise UnavailableError("queue_full", f"A tenant may have at most {limit:,} unfinished jobs.", remedy)


def add_upload_job(
    connection: Connection,
    tenant: str,
    document_id: str,
    request: JobRequest | None = None,
    *,
    step: str = "parse",
    webhook_url: str | None = None,
) -> str:
    request = replace(request or JobRequest(), document_ids=(document_id,))
    job_id = jobs.add(
        connection, tenant, "upload", request, step=step, document_id=document_id, webhook_url=webhook_url
    )
    documents.change(connection, document_id, job_id=job_id)
    return job_id


def _tidied(job_type: JobType, request: JobRequest) -> JobRequest:
    ids = request.document_ids
    if job_type == "grid" and request.base_id and request.base_id not in ids:
        ids = (request.base_id, *ids)  # departures are measured against the base contract's own row
    return replace(
        request,
        document_ids=tuple(dict.fromkeys(ids)),
        requirement_ids=tuple(dict.fromkeys(request.requirement_ids)),
        question=None if request.question is None else checked_question(request.question),
        questions=tuple(map(checked_question, request.questions)),
    )
