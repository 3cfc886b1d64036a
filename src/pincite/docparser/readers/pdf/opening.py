"""Opening a PDF, with a clear error for one that cannot be used."""

from pathlib import Path
from typing import Any

import pymupdf

from pincite.model.errors import InputError


def open_pdf(path: Path) -> Any:
    pymupdf.TOOLS.mupdf_display_errors(False)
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
