"""Give an assistant pincite's tools, over the Model Context Protocol on standard input and output."""

import argparse
from pathlib import Path

from pincite.cli import options
from pincite.model.settings import Settings


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folders", nargs="*", type=Path, metavar="FOLDER", help="the only files that it may read")
    parser.add_argument(
        "--page",
        default="http://127.0.0.1:8000/",
        metavar="URL",
        help="where `pincite serve` shows the same home, for links to highlights (default: %(default)s)",
    )
    options.add_tenant(parser)


def run(arguments: argparse.Namespace) -> int:
    from pincite.api.service import Service
    from pincite.mcp.files import Folders
    from pincite.mcp.replies import Replies
    from pincite.mcp.server import serve_stdio
    from pincite.mcp.tools import Tools
    from pincite.store.rows.keys import Caller
    from pincite.store.values import checked_tenant
    from pincite.workers import logs

    folders, caller = Folders.of(arguments.folders), Caller(checked_tenant(arguments.tenant), "local")
    settings = Settings.load()
    logs.configure(settings.log_level)
    service = Service(settings)
    service.start()
    try:
        serve_stdio(Tools(service, caller, Replies(arguments.page.rstrip("/") + "/"), folders))
    finally:
        service.close()
    return 0
