"""PP-OCR on ONNX Runtime, with the model files that rapidocr ships.

rapidocr's own pipeline pads every line to the widest of its batch and detects at a fixed size, so it is not used.
"""

import os
import re
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from pincite.docparser.layout import Role
from pincite.docparser.ocr.lines.line_models import (
    BOX_THRESHOLD,
    COLUMN_WIDTH,
    LINE_HEIGHT,
    TEXT_THRESHOLD,
    UNCLIP_RATIO,
    Floats,
    Pixels,
    Recognised,
)
from pincite.model.document import Rect
from pincite.model.errors import missing_extra

_BAND_PIXELS = 1_500_000  # the detector takes about 400 bytes a pixel
_BAND_OVERLAP = 64
_SQUEEZE, _LONG_LINE = 0.75, 8 * LINE_HEIGHT
_STRETCH, _SURE_LINE = 1.25, 0.97
_MAY_BE_FUSED = re.compile("(?<=[aeiou])l(?!l)|(?<=[li])[lif]|f(?=[li])|1")
_SLIM, _UNSURE, _CONTEXT = "lifI1", 0.9, 64


def model_file(task: str) -> Path:
    spec = find_spec("rapidocr")
    path = Path(spec.origin if spec and spec.origin else "").parent / "models" / f"PP-OCRv6_{task}_small.onnx"
    if not path.is_file():
        raise missing_extra("ocr", "Reading scans and photos")
    return path


class OnnxModels:
    def __init__(self, threads: int) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        def session(task: str, own_threads: int) -> Any:
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = own_threads
            options.add_session_config_entry("session.intra_op.allow_spinning", "0")
            # Each input has a new shape, for which a memory plan would be made and kept.
            options.enable_mem_pattern = False
            return onnxruntime.InferenceSession(model_file(task), options, providers=["CPUExecutionProvider"])

        # One line is too small to share among threads, so each thread reads lines of its own.
        self._detector, self._recogniser = session("det", threads), session("rec", 1)
        self.lines_at_once = threads
        self._alphabet = ["", *self._recogniser.get_modelmeta().custom_metadata_map["character"].split("\n"), " "]

    def detect(self, picture: Pixels) -> Floats:
        step = max(256, _BAND_PIXELS // picture.shape[1] // 32 * 32)
        bands = []
        for top in range(0, picture.shape[0], step):
            start = max(0, top - _BAND_OVERLAP)
            bands.append(_run(self._detector, picture[start : top + step + _BAND_OVERLAP])[0, top - start :][:step])
        return _quadrangles(np.vstack(bands))

    def recognise(self, line: Pixels) -> Recognised:
        """A line that reads badly is read again, wider, and the surer reading stands."""
        first = self._read_cheaply(line)
        if first.confidence >= _SURE_LINE:
            return first
        second = self._read(line, 1.0 if line.shape[1] >= _LONG_LINE else _STRETCH)[0]
        return max(first, second, key=lambda reading: reading.confidence)

    def _read_cheaply(self, line: Pixels) -> Recognised:
        """A line costs by its width, and a long one reads as well when narrowed, except that "ll" or "11" may fuse."""
        if line.shape[1] < _LONG_LINE:
            return self._read(line, 1.0)[0]
        narrowed, doubts = self._read(line, _SQUEEZE)
        for x in doubts:
            left = max(0, x - _CONTEXT)
            closer = self._read(line[:, left : x + _CONTEXT], 1.2)[0]
            if _slim_near(closer, x - left) > _slim_near(narrowed, x):
                return self._read(line, 1.0)[0]
        return narrowed

    def _read(self, line: Pixels, squeeze: float) -> tuple[Recognised, list[int]]:
        """Also gives the x of each unsure place beside a slim character."""
        columns = max(2, round(squeeze * line.shape[1] / COLUMN_WIDTH))
        step = line.shape[1] / columns
        probabilities = _run(self._recogniser, cv2.resize(line, (columns * COLUMN_WIDTH, LINE_HEIGHT)))
        best = probabilities.argmax(axis=1)
        sureness = probabilities[np.arange(len(best)), best]
        starts = np.flatnonzero(np.diff(best, prepend=-1))
        ends = np.append(starts[1:], len(best))
        written = best[starts] != 0
        starts, ends = starts[written], ends[written]
        text = "".join(self._alphabet[index][0] for index in best[starts])
        centres = (starts + ends) * (step / 2)
        doubts: list[int] = []
        for at in (match.start() for match in _MAY_BE_FUSED.finditer(text)):
            if sureness[max(0, starts[at] - 1) : ends[at] + 1].min() < _UNSURE:
                doubts.append(round(centres[at]))
        return Recognised(text, centres, float(sureness[starts].mean()) if text else 0.0), doubts

    def label_regions(self, picture: Pixels) -> list[tuple[Rect, Role]]:
        return []


def _slim_near(line: Recognised, x: int) -> int:
    return sum(
        char in _SLIM and abs(at - x) < _CONTEXT / 2 for char, at in zip(line.text, line.centres.tolist(), strict=True)
    )


def _run(session: Any, picture: Pixels) -> Any:
    batch = picture.transpose(2, 0, 1)[None].astype(np.float32, order="C") / 127.5 - 1
    return session.run(None, {session.get_inputs()[0].name: batch})[0][0]


def _quadrangles(probability: Floats) -> Floats:
    """The detector marks a shrunken core of each line, which is grown again by its area over its perimeter."""
    mask = cv2.dilate((probability > TEXT_THRESHOLD).astype(np.uint8), np.ones((2, 2), np.uint8))
    found = []
    for contour in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        (x, y), (width, height), angle = cv2.minAreaRect(contour)
        left, top, across, down = cv2.boundingRect(contour)
        inside = cv2.fillPoly(np.zeros((down, across), np.uint8), [contour - (left, top)], 1)
        if (
            min(width, height) >= 2
            and probability[top : top + down, left : left + across][inside > 0].mean() > BOX_THRESHOLD
        ):
            growth = UNCLIP_RATIO * width * height / (width + height)
            found.append(cv2.boxPoints(((x, y), (width + growth, height + growth), angle)))
    return np.array(found, np.float32).reshape(-1, 4, 2)
