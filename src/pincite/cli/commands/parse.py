"""Read a document and show its outline; with --json, its whole text and sections."""

import argparse

from pincite.cli import options
from pincite.cli.each import for_each_document
from pincite.library import DocumentLike, Library
from pincite.model.document import Document


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="a file, a folder or a document's id")
    options.add_json(parser)
    options.add_pages_of(parser)
    options.add_redo_ocr(parser)


def run(arguments: argparse.Namespace) -> int:
    def parse(library: Library, document: DocumentLike) -> Document:
        # Only the JSON holds fingerprints, so an outline needs no model.
        return library._pipeline.document(library._ref(document), fingerprints=arguments.json)

    return for_each_document(arguments, parse)
