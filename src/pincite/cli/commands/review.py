"""Hold bids or contracts against a tender or a playbook."""

import argparse
from pathlib import Path

from pincite.cli import options
from pincite.cli.output.delivery import check_out, deliver
from pincite.cli.output.review import render_review


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "requirements",
        metavar="REQUIREMENTS",
        help="a tender or a playbook: a file, a folder, an id, or `playbook-en` or `playbook-zh`",
    )
    parser.add_argument("files", nargs="+", metavar="FILE", help="a file, a folder or a document's id")
    parser.add_argument("--addendum", action="append", default=[], metavar="FILE", help="amends the tender; repeatable")
    parser.add_argument("--out", type=Path, metavar="REPORT", help="write a report: .xlsx, .docx or .html")
    options.add_json(parser)
    options.add_redo_ocr(parser)


def run(arguments: argparse.Namespace) -> int:
    check_out(arguments, [arguments.requirements, *arguments.addendum, *arguments.files], of_grid=False)
    requirements = [arguments.requirements, *arguments.addendum] if arguments.addendum else arguments.requirements
    with options.open_library(arguments) as (library, progress):
        review = library.review(requirements, arguments.files)
        progress.clear()
        return deliver(review, render_review, library, arguments)
