"""Read a document and show its outline; with --json, its whole text and sections."""

import argparse

from pincite.cli import options
from pincite.cli.each_document import for_each_document
from pincite.library import Library
from pincite.model.document import Document
from pincite.pipeline.arguments import DocumentLike


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_files_to_read(parser)


def run(arguments: argparse.Namespace) -> int:
    def parse(library: Library, document: DocumentLike) -> Document:
        # Only the JSON holds fingerprints, so an outline needs no model.
        return library.parse(document, fingerprints=arguments.json)

    return for_each_document(arguments, parse)
