"""Ask each question of a checklist of each contract."""

import argparse
from pathlib import Path

from pincite.cli import options
from pincite.cli.output.batches import check_out, deliver


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("checklist", metavar="CHECKLIST", help="a text, CSV or XLSX file, or `contract` or `tender`")
    parser.add_argument("files", nargs="+", metavar="FILE", help="a file, a folder or a document's id")
    parser.add_argument("--base", metavar="FILE", help="mark the answers that depart from this contract's")
    parser.add_argument("--out", type=Path, metavar="REPORT", help="write a report: .xlsx or .html")
    options.add_json(parser)
    options.add_redo_ocr(parser)


def run(arguments: argparse.Namespace) -> int:
    check_out(arguments, [arguments.checklist, arguments.base, *arguments.files], of_grid=True)
    with options.open_library(arguments) as (library, progress):
        grid = library.grid(arguments.checklist, arguments.files, base=arguments.base)
        progress.clear()
        return deliver(grid, library, arguments)
