"""Runs a command on each of its documents. A bad file is reported and does not stop the others."""

import argparse
from collections.abc import Callable

from pincite.cli import options
from pincite.cli.output.answers import render_document
from pincite.cli.output.terminal import print_json, tell
from pincite.library import Library
from pincite.model.document import DocumentInfo
from pincite.model.errors import PinciteError
from pincite.pipeline.arguments import DocumentLike, expand


def for_each_document(arguments: argparse.Namespace, work: Callable[[Library, DocumentLike], DocumentInfo]) -> int:
    status = 0
    with options.open_library(arguments) as (library, progress):
        named, notes = expand(options.named_documents(library, arguments))
        for note in notes:
            tell(f"pincite: {note.message}")
        for index, (document, _) in enumerate(named):
            try:
                result = work(library, document)
            except PinciteError as error:
                progress.clear()
                tell(f"pincite: {error}")
                status = 1
                continue
            progress.clear()
            if arguments.json:
                print_json(result)
            else:
                print(("\n" if index else "") + render_document(result), flush=True)
    return status
