"""The `--highlight` option of `ask`."""

import argparse
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from pincite.cli.output.terminal import tell
from pincite.model.answer import Answer
from pincite.model.errors import InputError

if TYPE_CHECKING:
    from pincite.library import Library


def check_highlight(arguments: argparse.Namespace, inputs: Iterable[str | Path]) -> None:
    """Refuse before the work starts. `ask Q --highlight a.pdf b.pdf`, taken for a switch, must not destroy a.pdf."""
    out: Path | None = arguments.highlight
    if out is None:
        return
    from pincite.docparser.display.highlights import is_unedited_export

    if out.suffix.lower() != ".pdf":
        arguments.usage_error("--highlight takes the name of the file to write, which ends in .pdf")
    if not out.parent.is_dir() or out.is_dir():
        raise InputError("unwritable_file", f"{out} cannot be written.", "Name a file in a folder that exists.")
    if not out.is_file() or not out.stat().st_size:
        return
    if not is_unedited_export(out):
        arguments.usage_error(f"--highlight would overwrite {out}, which pincite did not write; name a new file")
    if any(out.resolve().is_relative_to(Path(given).resolve()) for given in inputs):
        arguments.usage_error(f"{out} is among the files to read, and would be overwritten; name a new file")


def write_highlights(library: "Library", answers: list[Answer], out: Path | None) -> None:
    if out and any(answer.citations for answer in answers):
        library.write_highlights(answers, out)
        tell(f"Wrote {out}")
    elif out:
        tell(f"Nothing is cited, so {out} was not written.")
