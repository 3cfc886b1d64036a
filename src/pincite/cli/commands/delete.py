"""Remove stored documents, their indexes and every stored quote of them. Your own files are not touched."""

import argparse

from pincite.cli import options
from pincite.cli.output.terminal import tell


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="DOCUMENT", help="a document's id, or the path it was read from")
    options.add_tenant(parser)


def run(arguments: argparse.Namespace) -> int:
    with options.open_library(arguments) as (library, _):
        for document in arguments.files:
            library.delete(document)
            tell(f"Deleted {document}")
    return 0
