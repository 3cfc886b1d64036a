"""Read documents again. Citations of their earlier parses stay valid."""

import argparse

from pincite.cli import options
from pincite.cli.each_document import for_each_document
from pincite.library import Library


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_files_to_read(parser)
    options.add_tenant(parser)


def run(arguments: argparse.Namespace) -> int:
    return for_each_document(arguments, Library.reparse)
