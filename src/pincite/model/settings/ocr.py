"""Settings of OCR and of Word conversion."""

from dataclasses import dataclass

from pincite.model.settings.base import setting


@dataclass(frozen=True, kw_only=True)
class OcrSettings:
    redo_ocr: bool = setting(False, "Read scans again instead of trusting their hidden text layer.")
