"""Read documents again. Citations of their earlier parses stay valid."""

import argparse

from pincite.cli import options
from pincite.cli.each import for_each_document
from pincite.library import Library


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="a file, a folder or a document's id")
    options.add_json(parser)
    options.add_pages_of(parser)
    options.add_redo_ocr(parser)
    options.add_tenant(parser)


def run(arguments: argparse.Namespace) -> int:
    return for_each_document(arguments, Library.reparse)
