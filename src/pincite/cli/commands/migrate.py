"""Create or upgrade the database's tables."""

import argparse
from contextlib import closing

from pincite.model.settings import Settings
from pincite.store import schema
from pincite.store.database import Database


def configure(parser: argparse.ArgumentParser) -> None:
    return None


def run(arguments: argparse.Namespace) -> int:
    with closing(Database(Settings.load())) as database:
        state = "was already" if schema.migrate(database) == schema.HEAD else "is now"
    print(f"{database.name} {state} at revision {schema.HEAD}.")
    return 0
