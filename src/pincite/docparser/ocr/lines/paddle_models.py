"""PaddleOCR's detector, recogniser and layout model: on paddlepaddle where it is installed, else on ONNX Runtime."""

import os
import re
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from platformdirs import user_cache_path

from pincite.docparser.layout import Role
from pincite.docparser.ocr.lines.line_models import (
    BOX_THRESHOLD,
    COLUMN_WIDTH,
    TEXT_THRESHOLD,
    UNCLIP_RATIO,
    Floats,
    Pixels,
    Recognised,
)
from pincite.model.document import Rect
from pincite.model.errors import SetupError
from pincite.model.settings import Settings

# A wrong "furniture" hides text from search, so only what the layout model is sure of counts.
_SURE_LABEL = 0.8
_ROLES: dict[str, Role] = {
    "paragraph_title": "heading",
    "footnote": "footnote",
    "header": "furniture",
    "footer": "furniture",
    "number": "furniture",
}


class PaddleModels:
    lines_at_once = 1

    def __init__(self, settings: Settings, threads: int) -> None:
        os.environ["PADDLE_PDX_DISABLE_MODEL_SOURCE_CHECK"] = "True"
        os.environ["ORT_DISABLE_TELEMETRY"] = os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
        os.environ.setdefault(
            "PADDLE_PDX_CACHE_HOME", str((settings.model_dir or user_cache_path("pincite")) / "paddle")
        )
        import paddleocr

        self._folder = Path(settings.ocr_model).expanduser() if settings.ocr_model else None
        self._runtime: dict[str, Any] = {"cpu_threads": threads}
        if not find_spec("paddle"):
            import onnxruntime

            if "CUDAExecutionProvider" in onnxruntime.get_available_providers():
                onnxruntime.preload_dlls()  # CUDA and cuDNN from pip are on no library path
            self._runtime = {"engine": "onnxruntime", "engine_config": {"intra_op_num_threads": threads}}
        try:
            self._detector = self._load(paddleocr.TextDetection, "det")
            self._recogniser = self._load(paddleocr.TextRecognition, "rec")
        except Exception as error:  # PaddleX raises plain Exceptions
            remedy = "Let this machine download them once, or name a folder of them in PINCITE_OCR_MODEL."
            raise SetupError(
                "model_unavailable", f"PaddleOCR's models could not be loaded ({error}).", remedy
            ) from error
        try:
            self._layout = self._load(paddleocr.LayoutDetection, "layout")
        except Exception:
            # Without it, the shared rules find headings and furniture, as they do for every other reader.
            self._layout = None

    def _load(self, module: Any, task: str) -> Any:
        if self._folder is None:
            return module(**self._runtime)
        description = (self._folder / task / "inference.yml").read_text(encoding="utf-8")
        name = re.search(r"model_name:\s*(\S+)", description)
        return module(model_name=name and name[1], model_dir=str(self._folder / task), **self._runtime)

    def detect(self, picture: Pixels) -> Floats:
        longest = max(picture.shape)
        [result] = self._detector.predict(
            picture,
            limit_type="max",
            limit_side_len=longest,
            max_side_limit=longest,
            thresh=TEXT_THRESHOLD,
            box_thresh=BOX_THRESHOLD,
            unclip_ratio=UNCLIP_RATIO,
        )
        return np.array(result["dt_polys"], np.float32).reshape(-1, 4, 2)

    def recognise(self, line: Pixels) -> Recognised:
        [result] = self._recogniser.predict(line, return_word_box=True)
        text, (_, _, word_columns, _) = result["rec_text"]
        columns = np.array([column for word in word_columns for column in word], float)
        return Recognised(text, (columns + 0.5) * COLUMN_WIDTH, float(result["rec_score"]))

    def label_regions(self, picture: Pixels) -> list[tuple[Rect, Role]]:
        if self._layout is None:
            return []
        [result] = self._layout.predict(picture)
        sure = [region for region in result["boxes"] if region["label"] in _ROLES and region["score"] >= _SURE_LABEL]
        return [(tuple(region["coordinate"]), _ROLES[region["label"]]) for region in sure]
