"""Find conflicts, wrong sums and references to nothing within a set of documents."""

import argparse

from pincite.cli import options
from pincite.cli.render import render_check
from pincite.cli.terminal import print_json


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="a file, a folder or a document's id")
    options.add_json(parser)
    options.add_pages_of(parser)
    options.add_redo_ocr(parser)


def run(arguments: argparse.Namespace) -> int:
    with options.open_library(arguments) as (library, _):
        check = library.check(options.named_documents(library, arguments))
    if arguments.json:
        print_json(check)
    else:
        print(render_check(check))
    return 0
