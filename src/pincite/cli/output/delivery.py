"""What the commands that take `--out` do before their work, and with its result."""

import argparse
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from pincite.cli.output.terminal import print_json, tell
from pincite.model.brief import Brief
from pincite.model.comparison import Comparison, Grid
from pincite.model.errors import InputError
from pincite.model.review import Review
from pincite.reports import report_format

if TYPE_CHECKING:
    from pincite.library import Library

Result = TypeVar("Result", bound=Brief | Comparison | Grid | Review)


def check_out(arguments: argparse.Namespace, inputs: list[str], *, of_grid: bool, of_brief: bool = False) -> None:
    """Refuse a report that cannot be written before the work starts, and never write one over an input."""
    out: Path | None = arguments.out
    if out is None:
        return
    try:
        report_format(out.name, of_grid=of_grid, of_brief=of_brief)
    except InputError as error:
        arguments.usage_error(str(error))
    if not out.parent.is_dir() or out.is_dir():
        raise InputError("unwritable_file", f"{out} cannot be written.", "Name a file in a folder that exists.")
    given = [Path(os.path.realpath(name)) for name in inputs if name]
    if out.exists() and out.suffix.lower() in (".docx", ".xlsx") and any(map(out.resolve().is_relative_to, given)):
        arguments.usage_error(f"{out} is among the files to read, and would be overwritten; name another report")


def deliver(
    result: Result, render: Callable[[Result, bool], str], library: "Library", arguments: argparse.Namespace
) -> int:
    """Print the result, only its totals if there is a report, then write that. Gives the exit status."""
    if arguments.json:
        print_json(result)
    else:
        print(render(result, arguments.out is not None), flush=True)
    if arguments.out:
        library.write_report(result, arguments.out)
        tell(f"Wrote {arguments.out}")
    return int(_has_failed_row(result))


def _has_failed_row(result: Brief | Comparison | Grid | Review) -> bool:
    rows = () if isinstance(result, Brief) else result.comparisons if isinstance(result, Comparison) else result.rows
    return any(row.status != "succeeded" for row in rows)
