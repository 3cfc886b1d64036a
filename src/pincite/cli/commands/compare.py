"""Compare contracts with a base, clause by clause."""

import argparse
from pathlib import Path

from pincite.cli import options
from pincite.cli.output.batches import render_batch
from pincite.cli.output.delivery import check_out, deliver


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("base", metavar="BASE", help="the template or the earlier version")
    parser.add_argument("others", nargs="+", metavar="OTHER", help="a file, a folder or a document's id")
    parser.add_argument("--out", type=Path, metavar="REPORT", help="write a report: .xlsx, .docx or .html")
    options.add_json(parser)
    options.add_redo_ocr(parser)


def run(arguments: argparse.Namespace) -> int:
    check_out(arguments, [arguments.base, *arguments.others], of_grid=False)
    with options.open_library(arguments) as (library, progress):
        comparison = library.compare(arguments.base, arguments.others)
        progress.clear()
        return deliver(comparison, render_batch, library, arguments)
