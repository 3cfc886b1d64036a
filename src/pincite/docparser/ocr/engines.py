"""What an OCR engine is, and which one the settings choose."""

from importlib.util import find_spec
from typing import TYPE_CHECKING, Protocol

from pincite.docparser.layout import PageLayout
from pincite.model.errors import SetupError, missing_extra
from pincite.model.settings import Settings
from pincite.model.settings.ocr import OcrEngineName

if TYPE_CHECKING:
    from PIL.Image import Image

_MODULES = {"paddle": ("paddleocr", "cv2"), "onnx": ("rapidocr", "onnxruntime", "cv2")}


class Engine(Protocol):
    def read(self, picture: "Image") -> PageLayout:
        """Read an RGB picture. All lengths in the result are its pixels, and its page number is 1."""
        ...


def engine_name(settings: Settings) -> OcrEngineName:
    if settings.ocr_engine:
        return settings.ocr_engine
    if settings.ocr_url:
        return "vllm"
    return "paddle" if find_spec("paddleocr") else "onnx"


def why_unavailable(settings: Settings) -> SetupError | None:
    name = engine_name(settings)
    if name == "none":
        return SetupError("ocr_disabled", "Reading scans needs OCR, which is turned off.", "Unset PINCITE_OCR_ENGINE.")
    if name == "vllm":
        unset = SetupError("bad_setting", "The vllm OCR engine needs a server.", "Set PINCITE_OCR_URL.")
        return None if settings.ocr_url else unset
    if all(map(find_spec, _MODULES[name])):
        return None
    return missing_extra("paddle" if name == "paddle" else "ocr", "Reading scans and photos")


def load_engine(settings: Settings, threads: int = 1) -> Engine:
    if error := why_unavailable(settings):
        raise error
    name = engine_name(settings)
    if name == "vllm":
        from pincite.docparser.ocr.vllm_engine import VllmEngine

        return VllmEngine(settings)
    from pincite.docparser.ocr.lines.line_engine import LineEngine

    if name == "paddle":
        from pincite.docparser.ocr.lines.paddle_models import PaddleModels

        return LineEngine(PaddleModels(settings, threads), threads)
    from pincite.docparser.ocr.lines.onnx_models import OnnxModels

    return LineEngine(OnnxModels(threads), threads)
