"""Store and index documents, so that they can be searched and asked about together."""

import argparse

from pincite.cli import options
from pincite.cli.output.terminal import count, one_line, print_json, tell
from pincite.cli.parser_ahead import parser_started


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_files_to_read(parser)
    options.add_collection(parser, "also put them in this collection, which is made if it is new")
    options.add_tenant(parser)


def run(arguments: argparse.Namespace) -> int:
    name = arguments.collection
    with parser_started(arguments.files), options.open_library(arguments) as (library, _):
        added = library.add_all(options.named_documents(library, arguments), collection=name, skip_unreadable=True)
    if arguments.json:
        print_json(added)
    else:
        for document in added.documents:
            print(f"{document.document_id}  {one_line(document.name)}")
    for note in added.notes:
        tell(f"pincite: {note.message}")
    tell(f"Added {count(len(added.documents), 'document')}{'' if name is None else f' to {name}'}.")
    return int(any(note.code == "file_skipped" for note in added.notes))
