"""The work of each step. An upload is parse (or OCR), then index; every other job is one step."""

import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from sqlalchemy import Connection

from pincite.docparser.parser import OcrNeededError
from pincite.model.answer import Turn
from pincite.model.document import DocumentInfo, DocumentRef, Note
from pincite.model.progress import Progress
from pincite.pipeline.core import Pipeline
from pincite.pipeline.unreadable import Skipped
from pincite.store import conversations, documents, jobs, leases
from pincite.store.counters import Tally
from pincite.workers.hold import Hold

_OCR_NICENESS = 15


class Steps:
    """Each step ends in one commit, and returns the step that follows it, if any."""

    def __init__(self, pipeline: Pipeline, tally: Tally) -> None:
        self._pipeline, self._tally = pipeline, tally

    def run(self, hold: Hold) -> str | None:
        steps: dict[str | None, Callable[[Hold], str | None]] = {
            "parse": self._read,
            "ocr": self._read,
            "index": self._index,
            "ask": self._ask,
            "check": self._check,
            "compare": self._compare,
            "grid": self._grid,
        }
        return steps[hold.job.step](hold)

    def _read(self, hold: Hold) -> str:
        job, ingest = hold.job, self._pipeline.ingest
        document = self._pipeline.row(job.tenant, job.request.document_ids[0])
        if job.step == "ocr":
            _yield_processor()
        try:
            parse = ingest.parse(
                job.tenant,
                ingest.source(document),
                on_progress=hold.on_progress,
                again=job.request.reparse,
                redo_ocr=job.request.redo_ocr,
                allow_ocr=job.step == "ocr",
            )
        except OcrNeededError:
            hold.commit(lambda connection: leases.advance(connection, job, "ocr"))
            return "ocr"

        def checkpoint(connection: Connection) -> None:
            ingest.attach(connection, document, parse)
            leases.advance(connection, job, "index")

        hold.set_progress(read := _all_pages("parse", parse.summary))
        hold.commit(checkpoint)
        self._tally.add("pages", "text", amount=read.total - read.pages_ocred - read.pages_failed)
        self._tally.add("pages", "ocr", amount=read.pages_ocred)
        self._tally.add("pages", "failed", amount=read.pages_failed)
        return "index"

    def _index(self, hold: Hold) -> None:
        [ref] = self._refs(hold)
        manager, info = self._pipeline.questions.shards, self._pipeline.info(ref)
        manager.index(ref, on_progress=hold.on_progress)
        shards = manager.describe(ref)
        hold.set_progress(_all_pages("index", info))
        _succeed(hold, info, lambda connection: documents.save_shards(connection, ref, shards))

    def _ask(self, hold: Hold) -> None:
        job, conversation = hold.job, hold.job.request.conversation_id
        history: list[Turn] = []

        def begin(connection: Connection) -> None:
            if job.last_event:
                jobs.add_event(connection, job.id, "restart", {})
            history[:] = conversations.recent(connection, job.tenant, conversation) if conversation else []
            # The answer may repeat an earlier turn's value, so deleting that turn's documents must reach this job.
            earlier = {document_id for turn in history for document_id in turn.document_ids}
            jobs.link(connection, job.id, earlier - jobs.linked(connection, job.id))

        if conversation or job.last_event:
            hold.commit(begin)
        # An extractive answer comes whole, and goes into the last commit instead of one of its own.
        on_text = hold.on_text if self._pipeline.settings.llm_url else None
        refs, notes = self._readable(hold)
        answer = self._pipeline.questions.ask(
            job.request.question or "", refs, history, on_text=on_text, on_progress=hold.on_progress
        )
        answer = replace(answer, notes=answer.notes + notes)

        def remember(connection: Connection) -> None:
            if conversation:
                turn = Turn.of(answer, job.request.document_ids)
                conversations.add(connection, job.tenant, conversation, turn, history)

        if not hold.streamed_text:
            hold.add_text(answer.answer)
        hold.set_progress(Progress("answer", 1, 1))
        _succeed(hold, answer, remember)
        for kind in ("prompt", "completion", "cached"):
            self._tally.add("tokens", kind, amount=getattr(answer.usage, f"{kind}_tokens"))
        for stage, milliseconds in answer.timings_ms.items():
            self._tally.time(f"ask.{stage}", milliseconds / 1000)

    def _check(self, hold: Hold) -> None:
        refs, notes = self._readable(hold)
        check = self._pipeline.check(refs, hold.on_progress)
        hold.set_progress(Progress("check", 1, 1))
        _succeed(hold, replace(check, notes=check.notes + notes))

    def _compare(self, hold: Hold) -> None:
        from pincite.pipeline.batches import compare_one

        base = self._pipeline.ref(hold.job.tenant, hold.job.request.base_id or "")
        _succeed(hold, compare_one(self._pipeline.questions, base, self._refs(hold)[0], hold.on_progress))

    def _grid(self, hold: Hold) -> None:
        from pincite.pipeline.batches import grid_row

        checklist = hold.job.request.questions
        _succeed(hold, grid_row(self._pipeline.questions, checklist, self._refs(hold)[0], hold.on_progress))

    def _refs(self, hold: Hold) -> list[DocumentRef]:
        return self._readable(hold)[0]

    def _readable(self, hold: Hold) -> tuple[list[DocumentRef], tuple[Note, ...]]:
        with self._pipeline.database.read() as connection:
            rows = documents.get_all(connection, hold.job.tenant, hold.job.request.document_ids)
        skipped, refs = Skipped(hold.job.request.skip_unreadable), []
        for row in rows:
            with skipped.reading(row.source.name):
                refs.append(row.ref)
        return refs, skipped.notes(len(refs))


def _succeed(hold: Hold, result: object, also: Callable[[Connection], None] = lambda _: None) -> None:
    def finish(connection: Connection) -> None:
        also(connection)
        jobs.end(connection, hold.job, "succeeded", result=result)

    hold.commit(finish)


def _all_pages(stage: str, info: DocumentInfo) -> Progress:
    sources = [page.source for page in info.pages]
    ocred = sources.count("ocr") + sources.count("mixed")
    return Progress(stage, len(sources), len(sources), ocred, sources.count("failed"))


def _yield_processor() -> None:
    """On Linux a thread has its own priority, which its subprocesses inherit. This thread serves only OCR."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), _OCR_NICENESS)
