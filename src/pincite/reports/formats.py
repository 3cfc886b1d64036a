"""The formats that reports come in."""

from collections.abc import Callable
from pathlib import PurePath

from pincite.model.comparison import ComparedDocument
from pincite.model.errors import InputError
from pincite.model.parse import Parse

MEDIA_TYPES = {
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "html": "text/html; charset=utf-8",
    "ics": "text/calendar; charset=utf-8",
}
POLICY = "default-src 'none'; style-src 'unsafe-inline'"  # of a web page: no script, and nothing to fetch
BaseOf = Callable[[ComparedDocument], Parse | None]


def report_format(name: str, *, of_grid: bool, of_brief: bool = False) -> str:
    """The format that a file name asks for."""
    formats = ["xlsx", "html"] if of_grid else ["xlsx", "docx", "html", *["ics"] * of_brief]
    suffix = PurePath(name).suffix.lower().lstrip(".")
    if (suffix := "html" if suffix == "htm" else suffix) not in formats:
        remedy = f"End the name in {' or '.join('.' + each for each in formats)}."
        raise InputError("bad_report_format", f"No such report can be written as {name}.", remedy)
    return suffix
