"""A damaged parse is made again from its source. Its id hashes its content, so the same id means the same text."""

from dataclasses import replace

from pincite.docparser.source import recipe_of, source_of
from pincite.model.document import DocumentRef
from pincite.model.errors import NotFoundError, UnavailableError
from pincite.model.progress import OnProgress
from pincite.model.settings import Settings
from pincite.pipeline.ingest import Ingest
from pincite.store.database import Database
from pincite.store.files.blobs import BlobStore
from pincite.store.files.parse_file import is_whole
from pincite.store.rows import documents


def restore_parse(
    settings: Settings, database: Database, blobs: BlobStore, ingest: Ingest, ref: DocumentRef, on_progress: OnProgress
) -> None:
    """Returns if the parse can be read again. Otherwise its document gets a new one, and this raises."""
    if is_whole(blobs, ref.tenant, ref.parse_id):
        return
    with database.read() as connection:
        document = documents.get(connection, ref.tenant, ref.document_id)
        parses = documents.parses_of(connection, ref.tenant, document.source.sha256)
    recipe = next((parse.recipe for parse in parses if parse.id == ref.parse_id), None)
    redo_ocr = recipe == recipe_of(document.source.sha256, replace(settings, redo_ocr=True))
    is_current = document.parse_id == ref.parse_id
    if is_current or redo_ocr or recipe == recipe_of(document.source.sha256, settings):
        source = ingest.source(document)
        if source_of(source.paths, None, settings).sha256 != source.sha256:
            message = f"Both the stored text and the stored copy of {ref.name} are damaged."
            raise NotFoundError("parse_damaged", message, "Add the file again.")
        parse = ingest.parse(ref.tenant, source, redo_ocr=redo_ocr, on_progress=on_progress)
        if parse.id == ref.parse_id:
            return
        if is_current:
            with database.write(ref.tenant) as connection:
                ingest.attach(connection, documents.get(connection, ref.tenant, ref.document_id), parse)
            message = f"The stored text of {ref.name} was damaged. It has been read again, with a different result."
            raise UnavailableError("parse_replaced", message, "Try again. Earlier citations of it cannot be shown.")
    message = f"The text of {ref.name} that this cites (parse {ref.parse_id}) is damaged, and cannot be made again."
    raise NotFoundError("parse_damaged", message, "Ask again, or restore the stored files from a backup.")
