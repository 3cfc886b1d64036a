"""The `pincite` command: picks the module that runs, and is the one place where errors become text."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from pincite.cli.output.terminal import tell
from pincite.model.errors import PinciteError

_FOLDER = Path(__file__).with_name("commands")
_INTERRUPTED = 130


def program() -> int:
    """`main` as a whole process, which is worth tuning for a life of half a second."""
    gc.set_threshold(200_000)  # imports make many objects and almost no garbage
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # starting its threads takes longer than any product here
    statuses: list[int] = []
    # Registered first, so it runs last: after threads have ended and every other handler has cleaned up.
    atexit.register(_skip_teardown, statuses)
    statuses.append(main(sys.argv[1:]))
    return statuses[0]


def _skip_teardown(statuses: list[int]) -> None:
    if statuses:
        with suppress(OSError):
            sys.stdout.flush()
            sys.stderr.flush()
        os._exit(statuses[0])


def main(argv: Sequence[str]) -> int:
    words = list(argv)
    _prepare_streams(as_json="--json" in words)
    commands = sorted(path.stem for path in _FOLDER.glob("[!_]*.py"))
    if not words or words[0] not in commands:
        overview = _overview(commands)
        overview.parse_args(words[:1])
        overview.print_help(sys.stderr)
        return 2
    try:
        status = _run(words[0], words[1:])
        sys.stdout.flush()
        return status
    except PinciteError as error:
        tell(f"pincite: {error}")
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:  # as in `pincite parse … | head`; Python would complain again on exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        tell(f"pincite: {error.filename}: {error.strerror}." if error.filename else f"pincite: {error}.")
    return 1


def _run(name: str, words: list[str]) -> int:
    command = import_module(f"pincite.cli.commands.{name}")
    parser = argparse.ArgumentParser(prog=f"pincite {name}", description=command.__doc__, allow_abbrev=False)
    parser.set_defaults(usage_error=parser.error)
    command.configure(parser)
    # Options may stand between the files, which argparse supports only where there are no subcommands.
    parse = parser.parse_args if parser._subparsers else parser.parse_intermixed_args
    return int(command.run(parse(words)))


def _overview(commands: list[str]) -> argparse.ArgumentParser:
    import ast
    from importlib.metadata import version

    parser = argparse.ArgumentParser(
        prog="pincite", description=(import_module("pincite").__doc__ or "").partition("\n")[0]
    )
    parser.add_argument("--version", action="version", version=f"pincite {version('pincite')}")
    choices = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name in commands:
        summary = ast.get_docstring(ast.parse((_FOLDER / f"{name}.py").read_bytes())) or ""
        choices.add_parser(name, help=summary.partition("\n")[0])
    return parser


def _prepare_streams(as_json: bool) -> None:
    """JSON is always UTF-8. Other text follows the terminal, and never fails on a character that it lacks."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8" if as_json else None, errors="backslashreplace")
