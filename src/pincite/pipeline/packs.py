"""An uploaded ZIP archive or e-mail, opened into the documents that it stands for."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

from pincite.docparser.formats import format_of
from pincite.docparser.source import Source, source_of
from pincite.model.document import Note
from pincite.model.errors import InputError
from pincite.model.settings import Settings
from pincite.pipeline.containers import MAIL_SUFFIXES, unpack
from pincite.pipeline.files import distinct_names, files_in, left_out_note
from pincite.pipeline.unreadable import Skipped
from pincite.store.values import storable


@dataclass(frozen=True, slots=True)
class Pack:
    members: tuple[Source, ...]  # an e-mail comes before its attachments
    left_out: tuple[Note, ...]


def pack_of(source: Source, settings: Settings) -> Pack | None:
    """None for what is only itself. Members are written beside the upload, and so are removed with it."""
    path, *pages = source.paths

    def unpacked(file: Path) -> Path:
        (folder := Path(tempfile.mkdtemp(dir=path.parent), file.name)).mkdir()
        unpack(file, folder, source.name if file == path else file.name, settings)
        return folder

    if pages:
        return None
    try:
        files, others = files_in(path, attachments=True, unpacked=unpacked)
    except InputError as error:
        if path.suffix in MAIL_SUFFIXES:  # its own job will say what is wrong with it
            return None
        if error.code != "empty_folder":
            raise
        if format_of(path) != "zip":  # a document with a wrong suffix
            return None
        raise InputError(error.code, f"The archive {source.name} holds no documents.", error.remedy) from error
    if files == [path] and not others:
        return None
    skipped, members = Skipped(True), []
    for file, name in zip(files, distinct_names(files), strict=True):
        name = source.name if file == path else storable(name).rpartition(f"{path.name}/")[2]
        with skipped.reading(name):
            members.append(source_of([file], name, settings))
    return Pack(tuple(members), left_out_note(others) + skipped.notes(len(members)))
