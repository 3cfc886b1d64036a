"""Results as files: a workbook, a Word file, one web page or a calendar."""

import secrets
from contextlib import suppress
from pathlib import Path

from pincite.model.answer import Answer
from pincite.model.brief import Brief
from pincite.model.comparison import Comparison, Grid
from pincite.model.errors import InputError
from pincite.model.review import Review
from pincite.reports.formats import MEDIA_TYPES, POLICY, BaseOf, report_format

__all__ = ["MEDIA_TYPES", "POLICY", "render_report", "report_format", "save_report"]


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


def render_report(
    result: Answer | Brief | Comparison | Grid | Review, name: str, base_of: BaseOf = lambda _: None
) -> bytes:
    """`base_of` gives the parse that a row was compared with, so that a redline can show the whole contract."""
    if isinstance(result, Answer):
        from pincite.reports.matches import as_grid

        result = as_grid(result)
    wanted = report_format(name, of_grid=isinstance(result, Grid), of_brief=isinstance(result, Brief))
    if isinstance(result, Brief):
        from pincite.reports.brief import render_brief

        return render_brief(result, wanted)
    if isinstance(result, Review):
        from pincite.reports.review import render_review

        return render_review(result, wanted)
    if wanted == "html":
        from pincite.reports import page

        return page.of_grid(result) if isinstance(result, Grid) else page.of_comparison(result)
    if wanted == "docx" and isinstance(result, Comparison):
        from pincite.reports import word

        return word.of_comparison(result, base_of)
    from pincite.reports import workbook

    return workbook.of_grid(result) if isinstance(result, Grid) else workbook.of_comparison(result)
