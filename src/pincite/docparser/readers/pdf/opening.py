"""Opening a PDF, with a clear error for one that cannot be used."""

from pathlib import Path
from typing import Any

import pymupdf

from pincite.docparser.formats import format_of
from pincite.model.errors import InputError
from pincite.model.settings import Settings


def open_pdf(path: Path, settings: Settings | None = None) -> Any:
    """Also opens an OFD file, as the PDF that it is redrawn into."""
    pymupdf.TOOLS.mupdf_display_errors(False)
    if format_of(path) == "ofd":
        from pincite.docparser.readers.pdf.ofd import ofd_as_pdf

        return ofd_as_pdf(path, settings or Settings.load())
    try:
        pdf = pymupdf.open(path, filetype="pdf")
        locked = pdf.needs_pass
        usable = locked or pdf.page_count > 0
    except (RuntimeError, ValueError, pymupdf.mupdf.FzErrorBase) as error:
        raise damaged() from error
    if locked:
        raise InputError("password_protected", "The file is locked with a password.", "Save a copy without it.")
    if not usable:
        raise damaged()
    return pdf


def damaged() -> InputError:
    return InputError("corrupt_file", "The file is a damaged PDF.", "Download or export it again.")
