"""Run the HTTP service and its web page. Without a broker, it also runs the jobs."""

import argparse
import sys

from pincite.cli.output.terminal import tell
from pincite.model.settings import Settings


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="other than loopback needs API keys (default: %(default)s)")
    parser.add_argument("--port", type=int, default=8000, help="0 takes any free port (default: %(default)s)")


def run(arguments: argparse.Namespace) -> int:
    from pincite.api.server import serve
    from pincite.workers import logs

    def announce(address: str) -> None:
        logs.log("server_ready", address=address)
        if sys.stderr.isatty():
            tell(f"pincite is at {address}/ (Ctrl-C stops it)")

    settings = Settings.load()
    logs.configure(settings.log_level)
    return 0 if serve(settings, arguments.host, arguments.port, announce) else 1
