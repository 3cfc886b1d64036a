"""Show who did what, oldest first."""

import argparse
from contextlib import closing

from pincite.cli import options
from pincite.cli.output.terminal import print_json
from pincite.model.settings import Settings
from pincite.store import schema
from pincite.store.database import Database
from pincite.store.rows import audit


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--tenant", metavar="NAME", help="only this tenant")
    parser.add_argument("--last", type=int, default=100, metavar="N", help="how many entries (default: %(default)s)")
    options.add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    if not 0 < arguments.last < 2**31:
        arguments.usage_error("--last takes a positive number")
    with closing(Database(Settings.load())) as database:
        schema.ensure_current(database)
        with database.read() as connection:
            entries = audit.latest(connection, arguments.tenant, arguments.last)
    for entry in entries:
        if arguments.json:
            print_json(entry)
        else:
            print(f"{entry.at:%Y-%m-%dT%H:%M:%SZ}  {entry.tenant}  {entry.actor}  {entry.action}  {entry.target}")
    return 0
