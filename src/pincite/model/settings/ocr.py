"""Settings of OCR and Word conversion."""

from typing import Literal

from pincite.model.settings.base import group, setting

OcrEngineName = Literal["onnx", "paddle", "vllm", "none"]


@group
class OcrSettings:
    ocr_engine: OcrEngineName | None = setting(
        None, "`onnx`, `paddle`, `vllm` or `none`. Default: `vllm` if `ocr_url` is set, else the one that is installed."
    )
    ocr_url: str | None = setting(None, "A vLLM server with a page-reading model, as `http://host:8000/v1`.")
    ocr_model: str | None = setting(
        None, "For `vllm`, the model to ask for; for `paddle`, a folder of models. Default: the engine's own."
    )
    ocr_api_key: str | None = setting(None, "The key that the server at `ocr_url` asks for.")
    ocr_workers: int = setting(0, "Pages read at once, each in a process of its own. 0: one a core, up to 8.")
    ocr_page_timeout: float = setting(300.0, "Seconds after which OCR gives up a page and reports it as unread.")
    redo_ocr: bool = setting(False, "Read scans again instead of trusting their hidden text layer.")
    max_pixels: int = setting(250_000_000, "Most pixels in one image.")
    max_unpacked_mb: int = setting(1024, "Most megabytes in one unpacked part of an Office file; four times it in all.")
    max_cells: int = setting(2_000_000, "Most filled cells in one workbook.")
    libreoffice_timeout: float = setting(240.0, "Seconds that LibreOffice may take to convert one file.")
