"""List the stored documents, newest first."""

import argparse

from pincite.cli import options
from pincite.cli.output.terminal import one_line, print_json, tell


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_collection(parser, "only those of this collection")
    options.add_json(parser)
    options.add_tenant(parser)


def run(arguments: argparse.Namespace) -> int:
    with options.open_library(arguments) as (library, _):
        documents = library.documents(arguments.collection)
    if arguments.json:
        print_json({"documents": documents})
        return 0
    for document in documents:
        added = f"{document.created_at.astimezone():%Y-%m-%d %H:%M}"
        print(f"{document.document_id}  {added}  {document.status:<7}  {one_line(document.name)}")
    if not documents:
        tell("No documents are stored." if arguments.collection is None else "The collection is empty.")
    return 0
