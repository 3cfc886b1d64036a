"""ShardManager: builds a parse's index once, and opens documents for the later stages."""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib import import_module

import numpy as np

from pincite.backends.embedders import Embedder, LoadedEmbedder, load_embedder, model_is_ready
from pincite.backends.static_table import DIMENSIONS
from pincite.language.folding import fold
from pincite.model.answer import REMEMBERED_TURNS, Turn
from pincite.model.document import DocumentRef, Note, Section
from pincite.model.errors import NotFoundError, PinciteError, UnavailableError
from pincite.model.parse import Parse
from pincite.model.progress import OnProgress, Progress, ignore_progress
from pincite.model.settings import Settings
from pincite.model.shard import Shard
from pincite.shards.document import OpenDocument
from pincite.shards.lifecycle import Clock, Lifecycle
from pincite.shards.shard_file import VERSION, ShardFile
from pincite.shards.vectors import USES_FAISS
from pincite.store.files.blobs import BlobStore
from pincite.store.files.container import DamagedFileError
from pincite.store.files.parse_file import parse_folder, parse_key, read_parse

_DOWNLOAD_RETRY_SECONDS = 600
_SWEEP_SECONDS = 60
_TICK_SECONDS = 0.5


class ShardManager:
    def __init__(self, settings: Settings, blobs: BlobStore, clock: Clock = time.monotonic) -> None:
        self._settings, self._blobs, self._clock = settings, blobs, clock
        self._lifecycle = Lifecycle(settings.memory_cap_mb << 20, clock)
        self._loading = threading.Lock()
        self._loaded: LoadedEmbedder | None = None
        self._loaded_at = self._swept_at = clock()
        self.restore_parse: Callable[[DocumentRef, OnProgress], None] | None = None  # set by whoever has the sources

    def prepare(self) -> None:
        import_module("pincite.shards.indexing")
        if self._settings.embedder == "static" and model_is_ready(self._settings):
            self._embedder(ignore_progress)
            if USES_FAISS:
                import_module("faiss")

    def index(self, ref: DocumentRef, on_progress: OnProgress = ignore_progress) -> tuple[Shard, ...]:
        return _shards_of(self.open_at_once(ref, on_progress))

    def open_at_once(self, ref: DocumentRef, on_progress: OnProgress = ignore_progress) -> OpenDocument:
        """An upload waits for no download: it starts it, and is indexed on keywords until the model is there."""
        if self._settings.embedder_folder or model_is_ready(self._settings):
            embedder = self._embedder(on_progress).embedder
        else:
            embedder = None
            if not self._loading.locked():
                threading.Thread(target=self._download, name="download", daemon=True).start()
        return self._opened([ref], embedder, on_progress)[0]

    def open(self, refs: Sequence[DocumentRef], on_progress: OnProgress = ignore_progress) -> list[OpenDocument]:
        if self._clock() - self._swept_at >= _SWEEP_SECONDS:
            self.sweep()
        return self._opened(refs, self._embedder(on_progress).embedder, on_progress)

    def notes(self) -> tuple[Note, ...]:
        return (self._loaded.failure,) if self._loaded and self._loaded.failure else ()

    def describe(self, ref: DocumentRef) -> tuple[Shard, ...]:
        return _shards_of(self.open([ref])[0])

    def shard(self, ref: DocumentRef, shard_id: str) -> Shard:
        """An id names its span, so the ids in stored answers outlive a change of splitter or embedder."""
        (document,) = self.open([ref])
        prefix, *span = shard_id.split("-")
        if prefix == ref.parse_id[:8] and len(span) == 2 and all(n.isdecimal() and len(n) < 10 for n in span):
            start, end = map(int, span)
            if start < end <= len(document.parse.text) and (shard := document.shard_at(start)) is not None:
                cited = document.cite(start, end)
                found = replace(document.shard(shard), shard_id=shard_id, start=start, end=end)
                return replace(found, text=cited.cited_text, boxes=cited.boxes, section_path=cited.section_path)
        raise NotFoundError("shard_not_found", f"{ref.name} has no such shard.", "Take the id from a citation.")

    def sections(self, ref: DocumentRef) -> tuple[Section, ...]:
        """The sections with their fingerprints, which are all zero without a model."""
        (document,) = self.open([ref])
        sections, fitted = document.parse.sections, document.index.fitted
        vectors = np.zeros((len(sections), DIMENSIONS), np.float32)
        if document.embedder and fitted is not None:
            vectors = document.embedder.embed([fold(section.text_content) for section in sections], fitted)
        rounded = vectors.astype(float).round(4).tolist()
        return tuple(replace(s, semantic_fingerprint=tuple(v)) for s, v in zip(sections, rounded, strict=True))

    def buffer(self, tenant: str, turns: Sequence[Turn]) -> list[str]:
        return [self._lifecycle.buffered(tenant, turn) for turn in turns[-REMEMBERED_TURNS:]]

    def prewarm(self, refs: Sequence[DocumentRef]) -> None:
        """Open the documents, most used first, with their anchors, until half of the memory cap is taken."""
        for ref in refs:
            if self._lifecycle.size > (self._settings.memory_cap_mb << 20) // 2:
                return
            (document,) = self.open([ref])
            if document.tree.titles:
                for shard in np.flatnonzero(document.index.shard_anchors).tolist():
                    document.shard_sentences(shard)

    def sweep(self) -> None:
        self._swept_at = self._clock()
        self._lifecycle.sweep()

    def forget(self, tenant: str, parse_id: str) -> None:
        self._lifecycle.forget(tenant, parse_id)

    def stats(self) -> dict[str, dict[str, int]]:
        return self._lifecycle.stats()

    def _opened(
        self, refs: Sequence[DocumentRef], embedder: Embedder | None, on_progress: OnProgress
    ) -> list[OpenDocument]:
        name = f"v{VERSION}-{embedder.name if embedder else 'keywords'}.shard"
        documents = []
        for done, ref in enumerate(refs):
            blob = f"{parse_folder(ref.tenant, ref.parse_id)}/{name}"
            if not self._blobs.exists(blob):
                self._build(ref, blob, embedder, on_progress, Progress("index", done, len(refs)))
            read_file = partial(self._read_file, ref, blob, embedder, on_progress)
            key, read_text = (ref.tenant, ref.parse_id, name), partial(self._read_parse, ref, on_progress)
            documents.append(OpenDocument(ref, embedder, key, self._lifecycle, read_file, read_text))
        return documents

    def _embedder(self, on_progress: OnProgress) -> LoadedEmbedder:
        while not self._loading.acquire(timeout=_TICK_SECONDS):
            on_progress(Progress("download"))  # another thread has the download; this one can still be cancelled
        try:
            overdue = self._clock() - self._loaded_at > _DOWNLOAD_RETRY_SECONDS
            if self._loaded is None or (self._loaded.failure and overdue):
                self._loaded, self._loaded_at = load_embedder(self._settings, on_progress), self._clock()
            return self._loaded
        finally:
            self._loading.release()

    def _download(self) -> None:
        with suppress(PinciteError):  # a question will meet it too, and report it
            self._embedder(ignore_progress)

    def _build(
        self, ref: DocumentRef, blob: str, embedder: Embedder | None, on_progress: OnProgress, progress: Progress
    ) -> None:
        from pincite.shards.indexing import build_shard_file

        on_progress(progress)
        parse = self._read_parse(ref, on_progress)
        self._blobs.write(blob, build_shard_file(parse, embedder, partial(on_progress, progress)))
        # The index holds the document's words, so it may not outlive a delete that ran meanwhile.
        if not self._blobs.exists(parse_key(ref.tenant, ref.parse_id)):
            self._blobs.delete_folder(parse_folder(ref.tenant, ref.parse_id))

    def _read_file(self, ref: DocumentRef, blob: str, embedder: Embedder | None, on_progress: OnProgress) -> ShardFile:
        with suppress(FileNotFoundError, UnavailableError):
            return ShardFile(self._blobs.local_path(blob))
        self._build(ref, blob, embedder, on_progress, Progress("index"))
        return ShardFile(self._blobs.local_path(blob))

    def _read_parse(self, ref: DocumentRef, on_progress: OnProgress) -> Parse:
        key = parse_key(ref.tenant, ref.parse_id)
        try:
            return read_parse(self._blobs.local_path(key))
        except FileNotFoundError as error:
            raise NotFoundError("document_not_found", f"{ref.name} is no longer stored.", "Add it again.") from error
        except DamagedFileError:
            if self.restore_parse is None:
                raise
        self.restore_parse(ref, on_progress)
        return read_parse(self._blobs.local_path(key))


def _shards_of(document: OpenDocument) -> tuple[Shard, ...]:
    return tuple(map(document.shard, range(len(document.index.shard_tokens))))
