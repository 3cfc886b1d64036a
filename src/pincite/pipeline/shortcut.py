"""A question from the command line about files that were read before, with as little loaded as can be."""

import os
import sqlite3
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from pincite.docparser.source import can_improve, recipe_of, source_of
from pincite.model.answer import Answer
from pincite.model.document import DEFAULT_TENANT, DocumentRef
from pincite.model.progress import OnProgress
from pincite.model.settings import Settings
from pincite.pipeline.files import distinct_names, origin_of
from pincite.pipeline.question_text import checked_question
from pincite.store import known_files
from pincite.store.blobs import BlobStore, open_blobs
from pincite.store.values import storable


def ask_known(question: str, files: Sequence[str], on_progress: OnProgress) -> Answer | None:
    """What `Library.ask` would answer, or None where only that can."""
    settings, question, paths = Settings.load(), checked_question(question), [Path(file) for file in files]
    if settings.database_url or settings.blob_url or not all(map(os.path.isfile, paths)):
        return None
    blobs = open_blobs(settings)
    try:
        if refs := _known(paths, settings, blobs):
            known_files.mark_used(settings.home, [ref.document_id for ref in refs])
    except sqlite3.Error:
        return None
    if not refs:
        return None
    from pincite.pipeline.questions import Questions

    return Questions(settings, blobs).ask(question, refs, on_progress=on_progress)


def parser_started(files: Sequence[str]) -> AbstractContextManager[None]:
    """Have the parser's process load on another core while the library loads on this one."""
    from pincite.docparser.process.isolation import started_ahead

    if not any(map(os.path.exists, files)):
        return nullcontext()
    has_pdf = any(file.lower().endswith(".pdf") for file in files)
    return started_ahead("pincite.docparser.reading", *["pincite.docparser.readers.pdf.page"] * has_pdf)


def _known(paths: list[Path], settings: Settings, blobs: BlobStore) -> list[DocumentRef]:
    """All of them, or none."""
    histories = known_files.find(settings.home, DEFAULT_TENANT, [origin_of((path,)) for path in paths])
    if not all(histories):
        return []
    from pincite.store.parse_file import parse_key

    refs: dict[str, DocumentRef] = {}
    for path, name, history in zip(paths, distinct_names(paths), histories, strict=True):
        sha256 = source_of([path], None, settings).sha256
        file = next((file for file in history if file.sha256 == sha256), None)
        if not file or file.recipe != recipe_of(sha256, settings) or can_improve(file.warnings, settings):
            return []
        if not all(map(blobs.exists, [*file.files, parse_key(DEFAULT_TENANT, file.parse_id)])):
            return []
        refs.setdefault(file.document_id, DocumentRef(file.document_id, storable(name), file.parse_id, DEFAULT_TENANT))
    return list(refs.values())
