"""Comparisons and review grids as files: a workbook, a Word redline or one web page."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path, PurePath

from pincite.model.comparison import ComparedDocument, Comparison, Grid
from pincite.model.errors import InputError
from pincite.model.parse import Parse

MEDIA_TYPES = {
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "html": "text/html; charset=utf-8",
}
BaseOf = Callable[[ComparedDocument], Parse | None]


def report_format(name: str, *, of_grid: bool) -> str:
    """The format that a file name asks for."""
    formats = ["xlsx", "html"] if of_grid else ["xlsx", "docx", "html"]
    suffix = PurePath(name).suffix.lower().lstrip(".")
    if (suffix := "html" if suffix == "htm" else suffix) not in formats:
        remedy = f"End the name in {' or '.join('.' + each for each in formats)}."
        raise InputError("bad_report_format", f"No such report can be written as {name}.", remedy)
    return suffix


def save_report(content: bytes, path: Path) -> None:
    """An earlier report of that name stays whole if this one cannot be written."""
    draft = path.with_name(f".report-{secrets.token_hex(6)}.tmp")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        remedy = "Close it if it is open, or choose another place."
        raise InputError("unwritable_file", f"{path} cannot be written: {error.strerror}.", remedy) from error


def render_report(result: Comparison | Grid, name: str, base_of: BaseOf = lambda _: None) -> bytes:
    """`base_of` gives the parse that a row was compared with, so that a redline can show the whole contract."""
    wanted = report_format(name, of_grid=isinstance(result, Grid))
    if wanted == "html":
        from pincite.reports import page

        return (page.of_grid(result) if isinstance(result, Grid) else page.of_comparison(result)).encode()
    if wanted == "docx" and isinstance(result, Comparison):
        from pincite.reports import word

        return word.of_comparison(result, base_of)
    from pincite.reports import workbook

    return workbook.of_grid(result) if isinstance(result, Grid) else workbook.of_comparison(result)
