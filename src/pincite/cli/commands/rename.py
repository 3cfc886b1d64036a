"""Give a stored document another name. Your own file is not touched."""

import argparse

from pincite.cli import options
from pincite.cli.output.terminal import tell


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("document", metavar="DOCUMENT", help="a document's id, or the path it was read from")
    parser.add_argument("name", metavar="NAME")
    options.add_tenant(parser)


def run(arguments: argparse.Namespace) -> int:
    with options.open_library(arguments) as (library, _):
        renamed = library.rename(arguments.document, arguments.name)
    tell(f"Renamed {renamed.document_id} to {renamed.name}.")
    return 0
