"""The documents that a caller names: paths, folders, ids, or what an earlier call returned."""

import os
from collections.abc import Iterable
from pathlib import Path

from pincite.model.document import DocumentInfo, Note
from pincite.model.errors import InputError
from pincite.model.stored import StoredDocument
from pincite.pipeline.containers import unpacked
from pincite.pipeline.files import Unpacked, distinct_names, files_in, left_out_note
from pincite.store.values import is_id, storable

File = str | os.PathLike[str]
DocumentLike = File | DocumentInfo | StoredDocument  # a path, a document's id, or what the library returned


def expand(
    documents: DocumentLike | Iterable[DocumentLike], unpacked: Unpacked = unpacked
) -> tuple[list[tuple[DocumentLike, str]], tuple[Note, ...]]:
    """The documents that arguments stand for, each with the name to report it under. Files come as `Path`."""
    found: list[DocumentLike] = []
    left_out: list[Path] = []
    for document in each_of(documents):
        if isinstance(given := id_or_path(document), Path):
            taken, others = files_in(given, attachments=True, unpacked=unpacked)
            found += taken
            left_out += others
        else:
            found.append(document)
    if not found:
        raise InputError("no_documents", "No document was named.", "Name at least one file or folder.")
    names = iter(distinct_names([each for each in found if isinstance(each, Path)]))
    named = [(each, next(names) if isinstance(each, Path) else getattr(each, "name", str(each))) for each in found]
    return [(each, storable(name)) for each, name in named], left_out_note(left_out)


def each_of(documents: DocumentLike | Iterable[DocumentLike]) -> Iterable[DocumentLike]:
    return [documents] if isinstance(documents, str | os.PathLike | DocumentInfo | StoredDocument) else documents


def check_alone(documents: DocumentLike | Iterable[DocumentLike]) -> None:
    """For a call that names a collection."""
    if list(each_of(documents)):
        raise InputError("invalid_request", "Both documents and a collection were named.", "Name one or the other.")


def only(ids: list[str], document: DocumentLike) -> str:
    """The one stored document that a path stands for."""
    if len(ids) > 1:
        raise InputError(
            "ambiguous_document", f"{len(ids)} stored documents came from {document}.", "Name one by its id."
        )
    return ids[0]


def id_or_path(document: DocumentLike) -> str | Path:
    if isinstance(document, DocumentInfo | StoredDocument):
        return document.document_id
    if isinstance(document, str) and is_id("doc", document):
        return document
    if not os.fspath(document):  # it would stand for the current folder
        raise InputError("file_not_found", "A file name is empty.", "Name a file or a folder.")
    return Path(document)
