"""The stages that a question passes through."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from pincite.answer.amended.reading import AsAmended, as_asked
from pincite.answer.amended.superseded import marked
from pincite.answer.generator import AnswerGenerator
from pincite.answer.parts import Considered, differing, rivals
from pincite.answer.readers.language_model.rerouting import MisroutedError, open_to_model
from pincite.answer.readers.reading import OnText
from pincite.backends.chat.replies import total
from pincite.backends.reader.loading import ReaderLoader
from pincite.backends.reader.model import ReaderModel
from pincite.backends.rerankers import load_reranker
from pincite.context.builder import Context, ContextBuilder
from pincite.facts.amendments.current import Amendments
from pincite.language import lexicon
from pincite.language.folding import fold
from pincite.language.labels import find_labels
from pincite.model.answer import REMEMBERED_TURNS, Answer, Check, Turn, Usage
from pincite.model.document import DocumentRef
from pincite.model.errors import InputError
from pincite.model.progress import OnProgress, Progress, ignore_progress
from pincite.model.settings import Settings
from pincite.router.query.search import build_search
from pincite.router.route import Query
from pincite.router.router import QueryRouter
from pincite.shards.document import OpenDocument
from pincite.shards.lifecycle import Clock
from pincite.shards.manager import ShardManager
from pincite.store.files.blobs import BlobStore

if TYPE_CHECKING:
    from pincite.answer.readers.language_model.weighing import Referee


class Questions:
    """One for each process; its methods may be called from many threads."""

    def __init__(self, settings: Settings, blobs: BlobStore, clock: Clock = time.monotonic) -> None:
        self.settings = settings
        self.shards = ShardManager(settings, blobs, clock)
        self.model = ReaderLoader(settings)
        self.router = QueryRouter(self.model, load_reranker(settings), settings.rerank_passages)
        self.context = ContextBuilder()
        self.generator = AnswerGenerator(settings, self.model)

    def prepare(self, question: str | None) -> None:
        """Do now what would slow the indexing, and then the question if one is known. It downloads nothing."""
        self.shards.prepare()
        if question is not None:
            build_search(text := fold(question))  # loads the word lists, and compiles the patterns, that it needs
            find_labels(text)
            if not lexicon.pattern("compare").search(text):  # the structure of two places often settles that alone
                self.model()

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
        self.model.fetch(on_progress)
        amendments = Amendments(opened)
        watch.lap("open")
        history, relay = history[-REMEMBERED_TURNS:], _Relay(on_text, on_progress)
        query = replace(self.router.understand(as_asked(question, amendments), opened, history), question=question)
        dialogue, rerouted = self.shards.buffer(documents[0].tenant, history), False

        def context_for(query: Query) -> Context:
            watch.lap("answer")
            route = self.router.retrieve(query)
            watch.lap("route")
            context = self.context.build(route, dialogue, self.generator.room(question))
            watch.lap("context")
            return open_to_model(context, rerouted) if self.generator.language_model else context

        spent: list[Usage] = []  # also on readings that the answer does not use

        def read(part: Query) -> Considered:
            considered = self.generator.consider(context_for(part), relay)
            spent.append(considered.reading.usage)
            return considered

        def answer_to(query: Query) -> Answer:
            if query.constraints.intent == "compare":
                compared = self.generator.compare(context_for(query), relay)
                spent.append(compared.usage)
                return compared
            consider = AsAmended(amendments, read, self.model)
            return self._look_up(consider.widened(query), history, consider)

        watch.lap("route")
        try:
            answer = answer_to(query)
        except MisroutedError as heard:
            rerouted = True
            spent.append(heard.usage)
            answer = answer_to(heard.meant(query, opened))
        answer = marked(replace(answer, usage=total(spent)), amendments, query.chinese)
        relay.finish(answer.answer)
        watch.lap("answer")
        notes = (*answer.notes, *self.shards.notes(), *self.model.notes)
        return replace(answer, notes=notes, timings_ms=watch.laps)

    def _look_up(self, query: Query, history: Sequence[Turn], consider: AsAmended) -> Answer:
        def each_of(documents: Sequence[OpenDocument]) -> list[Considered]:
            return [consider(replace(query, documents=(document,))) for document in documents]

        if query.constraints.intent == "list_per_document":
            return self.generator.answer_in_parts(query, each_of(consider.apart(query.documents)), by_document=True)
        if parts := self.router.parts(query, history):
            return self.generator.answer_in_parts(query, list(map(consider, parts)), by_document=False)
        whole = consider(query)
        likely = consider.apart(rivals(whole))
        if len(apart := differing(each_of(likely) if len(likely) > 1 else [])) > 1:
            return self.generator.answer_in_parts(query, apart, by_document=True)
        return self.generator.answer(replace(apart[0], route=whole.route) if apart else whole)

    def check(self, documents: Sequence[DocumentRef], on_progress: OnProgress = ignore_progress) -> Check:
        from pincite.review.check import check

        was_needed = False

        def model() -> ReaderModel | None:
            nonlocal was_needed
            was_needed = True
            self.model.fetch(on_progress)
            return self.model()

        result = check(self._open(documents, on_progress), on_progress, model=model, referee_for=self.referee)
        return replace(result, notes=(*result.notes, *self.model.notes)) if was_needed else result

    def referee(self, pulse: Callable[[], None]) -> "Referee | None":
        """For one operation: the language model's opinions on statements and requirements, if one is set."""
        return self.generator.language_model.referee(pulse) if self.generator.language_model else None

    def _open(self, documents: Sequence[DocumentRef], on_progress: OnProgress) -> list[OpenDocument]:
        if not documents:
            raise InputError("no_documents", "No document was given.", "Name at least one.")
        return self.shards.open(list({ref.document_id: ref for ref in documents}.values()), on_progress)


class _Relay:
    """Passes on a reader's preview. Each call is also a sign of life, and so a chance to cancel."""

    def __init__(self, on_text: OnText | None, on_progress: OnProgress) -> None:
        self._on_text, self._on_progress, self._previewed = on_text, on_progress, False

    def __call__(self, piece: str) -> None:
        self._on_progress(Progress("answer"))
        if piece and self._on_text:
            self._previewed = True
            self._on_text(piece)

    def finish(self, text: str) -> None:
        self("" if self._previewed else text)


class _Stopwatch:
    def __init__(self) -> None:
        self.laps: dict[str, float] = {}
        self._last = time.perf_counter()

    def lap(self, stage: str) -> None:
        now = time.perf_counter()
        self.laps[stage], self._last = round(self.laps.get(stage, 0) + 1000 * (now - self._last), 1), now
