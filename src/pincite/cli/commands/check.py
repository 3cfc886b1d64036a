"""Find conflicts, wrong sums, bad references and other slips in a set of documents."""

import argparse

from pincite.cli import options
from pincite.cli.output.answers import render_check
from pincite.cli.output.terminal import print_json


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_files_to_read(parser)
    options.add_skip_unreadable(parser)


def run(arguments: argparse.Namespace) -> int:
    with options.open_library(arguments) as (library, _):
        check = library.check(options.named_documents(library, arguments), skip_unreadable=arguments.skip_unreadable)
    if arguments.json:
        print_json(check)
    else:
        print(render_check(check))
    return 0
