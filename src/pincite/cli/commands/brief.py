"""List the terms, dates and requirements of a tender or a contract, as amended."""

import argparse
from pathlib import Path

from pincite.cli import options
from pincite.cli.output.batches import check_out
from pincite.cli.output.brief import render_brief
from pincite.cli.output.terminal import print_json, tell


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_files_to_read(parser)
    options.add_skip_unreadable(parser)
    parser.add_argument("--out", type=Path, metavar="REPORT", help="write a report: .xlsx, .docx, .html or .ics")


def run(arguments: argparse.Namespace) -> int:
    check_out(arguments, arguments.files, of_grid=False, of_brief=True)
    with options.open_library(arguments) as (library, progress):
        brief = library.brief(options.named_documents(library, arguments), skip_unreadable=arguments.skip_unreadable)
        progress.clear()
        if arguments.json:
            print_json(brief)
        else:
            print(render_brief(brief, totals_only=arguments.out is not None), flush=True)
        if arguments.out:
            library.write_report(brief, arguments.out)
            tell(f"Wrote {arguments.out}")
    return 0
