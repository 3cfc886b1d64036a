"""List the collections, rename or delete one, or take documents out of one. No document is deleted."""

import argparse

from pincite.cli import options
from pincite.cli.output.terminal import count, one_line, print_json, tell
from pincite.model.collection import Collection


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_json(parser)
    options.add_tenant(parser)
    actions = parser.add_subparsers(dest="action")
    rename = actions.add_parser("rename", help="give a collection another name")
    remove = actions.add_parser("remove", help="take documents out of a collection")
    delete = actions.add_parser("delete", help="delete a collection, and keep its documents")
    for action in (rename, remove, delete):
        action.add_argument("name", metavar="NAME")
        action.add_argument("--tenant", metavar="NAME", default=argparse.SUPPRESS, help="whose collection")
    rename.add_argument("new_name", metavar="NEW_NAME")
    remove.add_argument("files", nargs="+", metavar="DOCUMENT", help="a document's id, or the path it was read from")


def run(arguments: argparse.Namespace) -> int:
    with options.open_library(arguments) as (library, _):
        if arguments.action == "rename":
            library.rename_collection(arguments.name, arguments.new_name)
            tell(f"Renamed {arguments.name} to {arguments.new_name}.")
        elif arguments.action == "remove":
            library.remove_from_collection(arguments.name, arguments.files)
            tell(f"Taken out of {arguments.name}, and still stored.")
        elif arguments.action == "delete":
            library.delete_collection(arguments.name)
            tell(f"Deleted {arguments.name}. Its documents are still stored.")
        else:
            _show(library.collections(), arguments.json)
    return 0


def _show(collections: list[Collection], as_json: bool) -> None:
    if as_json:
        print_json({"collections": collections})
        return
    for collection in collections:
        print(f"{count(collection.document_count, 'document'):>16}  {one_line(collection.name)}")
    if not collections:
        tell("There are no collections. Make one with `pincite add FILE... --collection NAME`.")
