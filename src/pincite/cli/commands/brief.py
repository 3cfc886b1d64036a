"""List the terms, dates and requirements of a tender or a contract, as amended."""

import argparse
from pathlib import Path

from pincite.cli import options
from pincite.cli.output.brief import render_brief
from pincite.cli.output.delivery import check_out, deliver


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_files_to_read(parser)
    options.add_skip_unreadable(parser)
    parser.add_argument("--out", type=Path, metavar="REPORT", help="write a report: .xlsx, .docx, .html or .ics")


def run(arguments: argparse.Namespace) -> int:
    check_out(arguments, arguments.files, of_grid=False, of_brief=True)
    with options.open_library(arguments) as (library, progress):
        brief = library.brief(options.named_documents(library, arguments), skip_unreadable=arguments.skip_unreadable)
        progress.clear()
        return deliver(brief, render_brief, library, arguments)
