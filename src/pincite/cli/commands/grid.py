"""Ask each question of a checklist of each contract."""

import argparse
from pathlib import Path

from pincite.cli import options
from pincite.cli.output.batches import render_batch
from pincite.cli.output.delivery import check_out, deliver


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("checklist", metavar="CHECKLIST", help="a text, CSV or XLSX file, or `contract` or `tender`")
    parser.add_argument("files", nargs="*", metavar="FILE", help="a file, a folder or a document's id")
    options.add_collection(parser, "ask this collection's documents, in place of files")
    parser.add_argument("--base", metavar="FILE", help="mark the answers that depart from this contract's")
    parser.add_argument("--out", type=Path, metavar="REPORT", help="write a report: .xlsx or .html")
    options.add_json(parser)
    options.add_redo_ocr(parser)


def run(arguments: argparse.Namespace) -> int:
    if bool(arguments.files) == (arguments.collection is not None):
        arguments.usage_error("give a checklist, then at least one file or else --collection")
    check_out(arguments, [arguments.checklist, arguments.base, *arguments.files], of_grid=True)
    with options.open_library(arguments) as (library, progress):
        # In the order in which they were added.
        documents = arguments.files or library.documents(arguments.collection)[::-1]
        grid = library.grid(arguments.checklist, documents, base=arguments.base)
        progress.clear()
        return deliver(grid, render_batch, library, arguments)
