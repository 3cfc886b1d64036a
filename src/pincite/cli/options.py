"""Options and set-up that the commands share."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pincite.cli.output.progress import ProgressDisplay
from pincite.model.document import DEFAULT_TENANT

if TYPE_CHECKING:
    from pincite.library import Library
    from pincite.pipeline.arguments import DocumentLike


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print only JSON on standard output")


def add_files_to_read(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="a file, a folder or a document's id")
    add_json(parser)
    add_pages_of(parser)
    add_redo_ocr(parser)


def add_redo_ocr(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--redo-ocr", action="store_true", help="read scans again, ignoring their hidden text layer")


def add_pages_of(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--pages-of", metavar="NAME", help="the files are pictures of the pages of one document, NAME")


def add_skip_unreadable(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--skip-unreadable", action="store_true", help="go on past an unreadable file, with a note")


def add_collection(parser: argparse.ArgumentParser, purpose: str) -> None:
    parser.add_argument("--collection", metavar="NAME", help=purpose)


def add_tenant(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--tenant", metavar="NAME", default=DEFAULT_TENANT, help="whose documents (default: %(default)s)"
    )


@contextmanager
def open_library(arguments: argparse.Namespace) -> Iterator[tuple["Library", ProgressDisplay]]:
    from pincite.library import Library

    settings: dict[str, Any] = {"redo_ocr": True} if getattr(arguments, "redo_ocr", False) else {}
    tenant = getattr(arguments, "tenant", DEFAULT_TENANT)
    with ProgressDisplay() as progress, Library(tenant=tenant, on_progress=progress, **settings) as library:
        yield library, progress


def named_documents(library: "Library", arguments: argparse.Namespace) -> list["DocumentLike"]:
    if getattr(arguments, "pages_of", None):
        return [library.add(*map(Path, arguments.files), name=arguments.pages_of)]
    return list(arguments.files)
