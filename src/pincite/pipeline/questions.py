"""The stages that a question passes through."""

import time
from collections.abc import Sequence
from dataclasses import replace

from pincite.answer.draft import OnText
from pincite.answer.generator import AnswerGenerator
from pincite.backends.rerankers import load_reranker
from pincite.context.builder import ContextBuilder
from pincite.language import lexicon
from pincite.language.folding import fold
from pincite.language.labels import find_labels
from pincite.model.answer import REMEMBERED_TURNS, Answer, Check, Turn
from pincite.model.document import DocumentRef
from pincite.model.errors import InputError
from pincite.model.progress import OnProgress, Progress, ignore_progress
from pincite.model.settings import Settings
from pincite.router.router import QueryRouter
from pincite.router.search import build_search
from pincite.shards.document import OpenDocument
from pincite.shards.lifecycle import Clock
from pincite.shards.manager import ShardManager
from pincite.store.files.blobs import BlobStore

_REHEARSAL = ("第一条的付款期限是30日，金额为100元吗？", "Is the fee in Section 1 due within 30 days?")


class Questions:
    """One for each process; its methods may be called from many threads."""

    def __init__(self, settings: Settings, blobs: BlobStore, clock: Clock = time.monotonic) -> None:
        self.settings = settings
        self.shards = ShardManager(settings, blobs, clock)
        self.router = QueryRouter(load_reranker(settings), settings.rerank_passages)
        self.context = ContextBuilder()
        self.generator = AnswerGenerator(settings)

    def prepare(self) -> None:
        """Do now what would slow the first question. It downloads nothing."""
        self.shards.prepare()
        lexicon.compile_all()
        for text in _REHEARSAL:  # loads the word lists, and compiles the patterns, that every question needs
            build_search(fold(text))
            find_labels(fold(text))

    def ask(
        self,
        question: str,
        documents: Sequence[DocumentRef],
        history: Sequence[Turn] = (),
        *,
        on_text: OnText | None = None,
        on_progress: OnProgress = ignore_progress,
    ) -> Answer:
        watch = _Stopwatch()
        opened = self._open(documents, on_progress)
        watch.lap("open")
        route = self.router.route(question, opened, history[-REMEMBERED_TURNS:])
        watch.lap("route")
        dialogue = self.shards.buffer(documents[0].tenant, history)
        context = self.context.build(route, dialogue, self.generator.answerer.room(question))
        watch.lap("context")
        answer = self.generator.answer(context, _relay(on_text, on_progress))
        watch.lap("answer")
        return replace(answer, notes=(*answer.notes, *self.shards.notes()), timings_ms=watch.laps)

    def check(self, documents: Sequence[DocumentRef], on_progress: OnProgress = ignore_progress) -> Check:
        from pincite.review.check import check

        return check(self._open(documents, on_progress), on_progress)

    def _open(self, documents: Sequence[DocumentRef], on_progress: OnProgress) -> list[OpenDocument]:
        if not documents:
            raise InputError("no_documents", "No document was given.", "Name at least one.")
        return self.shards.open(list({ref.document_id: ref for ref in documents}.values()), on_progress)


def _relay(on_text: OnText | None, on_progress: OnProgress) -> OnText:
    def relay(piece: str) -> None:
        on_progress(Progress("answer"))
        if piece and on_text:
            on_text(piece)

    return relay


class _Stopwatch:
    def __init__(self) -> None:
        self.laps: dict[str, float] = {}
        self._last = time.perf_counter()

    def lap(self, stage: str) -> None:
        now = time.perf_counter()
        self.laps[stage], self._last = round(1000 * (now - self._last), 1), now
