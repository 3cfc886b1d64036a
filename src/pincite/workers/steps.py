"""The work of each step. An upload is parse (or OCR), then index; every other job is one step."""

import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from sqlalchemy import Connection

from pincite.docparser.parser import OcrNeededError
from pincite.model.answer import Usage
from pincite.model.document import DocumentInfo, DocumentRef, Note
from pincite.model.progress import Progress
from pincite.pipeline.core import Pipeline
from pincite.pipeline.operations.ask import Conversation, ask
from pincite.pipeline.operations.brief import brief
from pincite.pipeline.operations.check import check
from pincite.pipeline.unreadable import Skipped
from pincite.store.rows import documents, jobs, leases
from pincite.store.rows.counters import Tally
from pincite.workers.leased_job import LeasedJob

if TYPE_CHECKING:
    from pincite.pipeline.choosing import Choice

_OCR_NICENESS = 15


class Steps:
    """Each step ends in one commit, and returns the step that follows it, if any."""

    def __init__(self, pipeline: Pipeline, tally: Tally) -> None:
        self._pipeline, self._tally = pipeline, tally

    def run(self, leased: LeasedJob) -> str | None:
        steps: dict[str | None, Callable[[LeasedJob], str | None]] = {
            "parse": self._read,
            "ocr": self._read,
            "index": self._index,
            "gather": self._gather,
            "ask": self._ask,
            "match": self._match,
            "check": self._check,
            "brief": self._brief,
            "compare": self._compare,
            "grid": self._grid,
            "review": self._review,
        }
        return steps[leased.job.step](leased)

    def _read(self, leased: LeasedJob) -> str:
        job, ingest = leased.job, self._pipeline.ingest
        document = self._pipeline.row(job.tenant, job.request.document_ids[0])
        if job.step == "ocr":
            _yield_processor()
        try:
            parse = ingest.parse(
                job.tenant,
                ingest.source(document),
                on_progress=leased.on_progress,
                again=job.request.reparse,
                redo_ocr=job.request.redo_ocr,
                allow_ocr=job.step == "ocr",
            )
        except OcrNeededError:
            leased.commit(lambda connection: leases.advance(connection, job, "ocr"))
            return "ocr"

        def checkpoint(connection: Connection) -> None:
            ingest.attach(connection, document, parse)
            leases.advance(connection, job, "index")

        leased.set_progress(read := _all_pages("parse", parse.summary))
        leased.commit(checkpoint)
        self._tally.add("pages", "text", amount=read.total - read.pages_ocred - read.pages_failed)
        self._tally.add("pages", "ocr", amount=read.pages_ocred)
        self._tally.add("pages", "failed", amount=read.pages_failed)
        return "index"

    def _index(self, leased: LeasedJob) -> None:
        from pincite.pipeline.search_index import enter

        [ref] = self._refs(leased)
        manager, info = self._pipeline.questions.shards, self._pipeline.info(ref)
        shards = manager.index(ref, leased.on_progress)
        enter(self._pipeline, manager.open_at_once(ref, leased.on_progress))
        leased.set_progress(_all_pages("index", info))
        _succeed(leased, info, lambda connection: documents.save_shards(connection, ref, shards))

    def _gather(self, leased: LeasedJob) -> None:
        """The end of an archive's or e-mail's upload, once the jobs of its members have ended."""
        refs, notes = self._readable(leased)
        first, request = self._pipeline.info(refs[0]), leased.job.request
        leased.set_progress(Progress("gather", len(request.document_ids), len(request.document_ids)))
        _succeed(leased, replace(first, warnings=first.warnings + request.left_out + notes))

    def _ask(self, leased: LeasedJob) -> str | None:
        job, conversation = leased.job, self._begin_answer(leased)
        # An extractive answer comes whole, and goes into the last commit instead of one of its own.
        on_text = leased.on_text if self._pipeline.settings.llm_url else None
        question, put_as = job.request.question or "", None
        if job.request.collection is None:
            refs, notes = self._readable(leased)
        else:
            refs, put_as, notes = self._choose(leased, question, conversation)
        if self._became_batch(leased, refs, conversation):
            return "match"
        answer = ask(
            self._pipeline,
            question,
            refs,
            conversation,
            notes=notes,
            put_as=put_as,
            on_text=on_text,
            on_progress=leased.on_progress,
        )
        if not leased.streamed_text:
            leased.add_text(answer.answer)
        leased.set_progress(Progress("answer", 1, 1))
        _succeed(
            leased, answer, lambda connection: conversation.add(connection, answer, refs) if conversation else None
        )
        self._count_tokens(answer.usage)
        for stage, milliseconds in answer.timings_ms.items():
            self._tally.time(f"ask.{stage}", milliseconds / 1000)
        return None

    def _became_batch(self, leased: LeasedJob, refs: list[DocumentRef], conversation: Conversation | None) -> bool:
        from pincite.answer.matching.conditions import filter_of
        from pincite.answer.matching.tally import tallied
        from pincite.pipeline.operations.matches import families
        from pincite.workers import long_questions

        job, history = leased.job, conversation.turns if conversation else ()
        wanted = filter_of(job.request.question or "", len(refs), history)
        if not wanted or len(refs) <= long_questions.MOST_IN_ONE_STEP:
            return False
        groups = families(self._pipeline.questions, refs, leased.on_progress)

        def split(connection: Connection) -> None:
            long_questions.split(connection, job, wanted, groups)
            if conversation:  # "of those" needs the question, and none of its matches
                conversation.add(connection, replace(tallied(wanted, (), ()), answer=""), refs)

        leased.commit(split)
        return True

    def _match(self, leased: LeasedJob) -> None:
        from pincite.answer.matching.conditions import Filter
        from pincite.pipeline.operations.matches import matches_of

        wanted = Filter.of(leased.job.request.questions)
        matched = matches_of(self._pipeline.questions, wanted, self._refs(leased), leased.on_progress)
        _succeed(leased, matched)
        self._count_tokens(matched.usage)

    def _count_tokens(self, usage: Usage) -> None:
        for kind in ("prompt", "completion", "cached"):
            self._tally.add("tokens", kind, amount=getattr(usage, f"{kind}_tokens"))

    def _choose(self, leased: LeasedJob, question: str, conversation: Conversation | None) -> "Choice":
        from pincite.pipeline.choosing import choose

        job, history = leased.job, conversation.turns if conversation else ()
        choice = choose(self._pipeline, job.tenant, job.request.collection or "", question, history, leased.on_progress)
        ids = [ref.document_id for ref in choice.refs]

        def link(connection: Connection) -> None:
            """Before anything is quoted, so that deleting one of them reaches this job."""
            documents.get_all(connection, job.tenant, ids)
            jobs.link(connection, job.id, set(ids) - jobs.linked(connection, job.id))

        leased.commit(link)
        return choice

    def _begin_answer(self, leased: LeasedJob) -> Conversation | None:
        job, name = leased.job, leased.job.request.conversation_id

        def begin(connection: Connection) -> Conversation | None:
            if job.last_event:
                jobs.add_event(connection, job.id, "restart", {})
            if not name:
                return None
            conversation = Conversation.read(connection, job.tenant, name)
            # The answer may repeat an earlier turn's value, so deleting that turn's documents must reach this job.
            earlier = {document_id for turn in conversation.turns for document_id in turn.document_ids}
            jobs.link(connection, job.id, earlier - jobs.linked(connection, job.id))
            return conversation

        return leased.commit(begin) if name or job.last_event else None

    def _check(self, leased: LeasedJob) -> None:
        refs, notes = self._readable(leased)
        result = check(self._pipeline, refs, notes=notes, on_progress=leased.on_progress)
        leased.set_progress(Progress("check", 1, 1))
        _succeed(leased, result)

    def _brief(self, leased: LeasedJob) -> None:
        refs, notes = self._readable(leased)
        result = brief(self._pipeline, refs, notes=notes, on_progress=leased.on_progress)
        leased.set_progress(Progress("brief", 1, 1))
        _succeed(leased, result)

    def _compare(self, leased: LeasedJob) -> None:
        from pincite.pipeline.operations.compare import compare_one

        base = self._pipeline.ref(leased.job.tenant, leased.job.request.base_id or "")
        _succeed(leased, compare_one(self._pipeline.questions, base, self._refs(leased)[0], leased.on_progress))

    def _grid(self, leased: LeasedJob) -> None:
        from pincite.pipeline.operations.grid import grid_row

        checklist = leased.job.request.questions
        _succeed(leased, grid_row(self._pipeline.questions, checklist, self._refs(leased)[0], leased.on_progress))

    def _review(self, leased: LeasedJob) -> None:
        from pincite.pipeline.operations.review import review_row, standard_of

        refs = [self._pipeline.ref(leased.job.tenant, each) for each in leased.job.request.requirement_ids]
        standard = standard_of(self._pipeline, refs, leased.on_progress)
        _succeed(leased, review_row(self._pipeline, standard, self._refs(leased)[0], leased.on_progress))

    def _refs(self, leased: LeasedJob) -> list[DocumentRef]:
        return self._readable(leased)[0]

    def _readable(self, leased: LeasedJob) -> tuple[list[DocumentRef], tuple[Note, ...]]:
        with self._pipeline.database.read() as connection:
            rows = documents.get_all(connection, leased.job.tenant, leased.job.request.document_ids)
        skipped, refs = Skipped(leased.job.request.skip_unreadable), []
        for row in rows:
            with skipped.reading(row.source.name):
                refs.append(row.ref)
        return refs, skipped.notes(len(refs))


def _succeed(leased: LeasedJob, result: object, also: Callable[[Connection], None] = lambda _: None) -> None:
    def finish(connection: Connection) -> None:
        also(connection)
        jobs.end(connection, leased.job, "succeeded", result=result)

    leased.commit(finish)


def _all_pages(stage: str, info: DocumentInfo) -> Progress:
    sources = [page.source for page in info.pages]
    ocred = sources.count("ocr") + sources.count("mixed")
    return Progress(stage, len(sources), len(sources), ocred, sources.count("failed"))


def _yield_processor() -> None:
    """On Linux a thread has its own priority, which its subprocesses inherit. This thread serves only OCR."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), _OCR_NICENESS)
