"""Find passages in all the stored documents, or in one collection."""

import argparse

from pincite.cli import options
from pincite.cli.output.answers import render_notes
from pincite.cli.output.terminal import one_line, plain, print_json, styled
from pincite.model.answer import Passage


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("query", metavar="QUERY", help="words or a question; a party or a year may name the document")
    options.add_collection(parser, "search only this collection")
    parser.add_argument("--limit", type=int, default=10, metavar="N", help="most passages (default: %(default)s)")
    options.add_json(parser)
    options.add_tenant(parser)


def run(arguments: argparse.Namespace) -> int:
    with options.open_library(arguments) as (library, _):
        found = library.search(arguments.query, collection=arguments.collection, limit=arguments.limit)
    if arguments.json:
        print_json(found)
    else:
        blocks = [_rendered(number, passage) for number, passage in enumerate(found.passages, 1)]
        print(*(blocks or ["Nothing was found."]), *render_notes(found.notes), sep="\n\n")
    return 0


def _rendered(number: int, passage: Passage) -> str:
    place = [one_line(passage.document), *(f"p. {page}" for page in passage.pages[:1]), passage.document_id]
    words = " ".join(plain(passage.text).replace("\t", " | ").split())
    return f"[{number}] {styled(' · '.join(place), 'dim')}\n    {words}"
