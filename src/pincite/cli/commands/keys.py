"""Make, list and revoke API keys. Once one has been made, the server needs a key for every call."""

import argparse
from contextlib import closing

from pincite.cli import options
from pincite.cli.output.terminal import one_line, print_json, tell
from pincite.model.document import DEFAULT_TENANT
from pincite.model.settings import Settings
from pincite.store import schema
from pincite.store.database import Database
from pincite.store.rows import audit, documents, keys
from pincite.store.rows.keys import Caller
from pincite.store.values import checked_tenant


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    create = actions.add_parser("create", help="print a new key, which cannot be shown again")
    create.add_argument("--tenant", required=True, metavar="NAME", help="`default` sees what the commands stored")
    create.add_argument("--label", default="", help="who or what it is for")
    options.add_json(actions.add_parser("list", help="show the keys' ids"))
    actions.add_parser("revoke", help="refuse a key from now on").add_argument("key", help="its id, or the key itself")
    secret = actions.add_parser("webhook-secret", help="print the secret that signs a tenant's webhooks")
    secret.add_argument("--tenant", required=True, metavar="NAME")


def run(arguments: argparse.Namespace) -> int:
    settings = Settings.load()
    if arguments.action == "webhook-secret":
        from pincite.workers.webhooks import signing_secret

        print(signing_secret(settings, checked_tenant(arguments.tenant)))
        return 0
    with closing(Database(settings)) as database:
        schema.ensure_current(database)
        {"create": _create, "list": _list, "revoke": _revoke}[arguments.action](database, arguments)
    return 0


def _create(database: Database, arguments: argparse.Namespace) -> None:
    with database.write() as connection:
        is_first = not keys.any_made(connection)
        hides_work = (
            is_first and arguments.tenant != DEFAULT_TENANT and documents.newest_first(connection, DEFAULT_TENANT, 1)
        )
        key_id, key = keys.create(connection, arguments.tenant, arguments.label)
        audit.record(connection, Caller(arguments.tenant, "local"), "key.create", key_id)
    print(key)
    if hides_work:
        tell(
            f"From now on the server needs a key. The documents and results stored so far belong to the tenant "
            f"{DEFAULT_TENANT}, and this key does not show them. To see them, run: "
            f"pincite keys create --tenant {DEFAULT_TENANT}"
        )


def _list(database: Database, arguments: argparse.Namespace) -> None:
    with database.read() as connection:
        found = keys.listed(connection)
    if arguments.json:
        print_json({"keys": found})
        return
    for key in found:
        state = "revoked" if key.revoked_at else "in use "
        print(f"{key.id}  {key.created_at:%Y-%m-%d}  {state}  {key.tenant}  {one_line(key.label)}".rstrip())


def _revoke(database: Database, arguments: argparse.Namespace) -> None:
    with database.write() as connection:
        owner = keys.revoke(connection, arguments.key)
        audit.record(connection, Caller(owner.tenant, "local"), "key.revoke", owner.actor)
    tell(f"Revoked {owner.actor} of {owner.tenant}.")
