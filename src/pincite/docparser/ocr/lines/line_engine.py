"""Reads a picture line by line: detect, level, find the rules, recognise, and place every character."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from pincite.docparser.layout import Line, PageLayout, Role
from pincite.docparser.ocr.lines import ink as page_ink
from pincite.docparser.ocr.lines.frame import Frame, find_frame, measure, weighted_median
from pincite.docparser.ocr.lines.glyphs import character_edges, chinese_punctuation, measure_type, restore_spaces
from pincite.docparser.ocr.lines.line_models import LINE_HEIGHT, Floats, LineModels, Pixels, Recognised
from pincite.docparser.ocr.lines.per_mille import restore_per_mille
from pincite.docparser.ocr.lines.strips import Strip, level_strips, split_at_rules
from pincite.model.document import Note, Page

_DETECTED_GLYPH_HEIGHT = 10.0  # pixels; the detector's cost grows with the square of this
_MOST_DETECTED_PIXELS = 12_000_000
_LEGIBLE, _SURE = 0.5, 0.9
_MOST_STRAY_MARKS = 300
_SMALLEST_LEGIBLE_STRIP, _SHARP_STRIP = 9.0, 18.0  # pixels
_BOLD_STROKE = 1.25  # times the page's usual stroke, for the size
_WIDE_GAP = 1.5  # ems


@dataclass(slots=True)
class _Reading:
    strip: Strip
    line: Recognised
    size: float  # this and the rest in upright pixels
    offset: float  # of the em box's centre from the strip's
    stroke: float
    edges: Floats


class LineEngine:
    def __init__(self, models: LineModels, threads: int) -> None:
        cv2.setNumThreads(threads)
        self._models = models

    def read(self, picture: Image.Image) -> PageLayout:
        pixels, sealed = page_ink.lift_seals(cv2.cvtColor(np.asarray(picture), cv2.COLOR_RGB2BGR))
        grey = cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)
        quadrangles = self._detect(pixels, grey)
        known: dict[Strip, Recognised] = {}
        frame = self._right_way_up(pixels, quadrangles, find_frame(grey, quadrangles), known)
        strips, others = level_strips(quadrangles, frame)
        unit = _usual([strip.height for strip in strips], [strip.width for strip in strips]) or max(grey.shape) / 50
        rules, ink = page_ink.find_rules(page_ink.darkness(frame.warp(grey), 2 * unit), strips, unit)
        strips = split_at_rules(strips, rules)
        with ThreadPoolExecutor(self._models.lines_at_once) as pool:
            read = pool.map(lambda strip: known.get(strip) or self._models.recognise(strip.crop(pixels, frame)), strips)
            lines = [(strip, line) for strip, line in zip(strips, read, strict=True) if _is_print(strip, line, unit)]
        slanted, covered = self._read_slanted(pixels, others, frame)
        missed, handwritten = page_ink.stray_marks(_without(ink, covered), [strip for strip, _ in lines], unit)
        for strip in split_at_rules(missed[:_MOST_STRAY_MARKS], rules):
            if any(abs(strip.middle - other.middle) < 0.4 * unit for other in strips):
                line = self._models.recognise(strip.crop(pixels, frame))
                if line.confidence >= _SURE and any(char.isalnum() or char in "☑☐□√✓/★▲" for char in line.text):
                    lines.append((strip, line))
                    continue
            handwritten |= strip.width > 3 * unit
        readings = [_measured(strip, line, ink) for strip, line in lines]
        layout = PageLayout(Page(1, picture.width, picture.height, "ocr"), _lines(readings, frame) + slanted, rules)
        layout.lines.sort(key=lambda line: (line.bbox[1], line.bbox[0]))
        layout.warnings = _warnings(readings, unit, sealed, handwritten)
        if frame.size != picture.size:
            layout.upright_size = (float(frame.size[0]), float(frame.size[1]))
        for (x0, y0, x1, y1), role in self._models.label_regions(frame.warp(pixels)) if layout.lines else ():
            for found in layout.lines:
                if x0 < (found.bbox[0] + found.bbox[2]) / 2 < x1 and y0 < (found.bbox[1] + found.bbox[3]) / 2 < y1:
                    found.role = role
        return layout

    def _detect(self, pixels: Pixels, grey: Pixels) -> Floats:
        """At the smallest size at which this page's type is still found."""
        height, width = grey.shape
        glyph = page_ink.glyph_height(grey)
        scale = _DETECTED_GLYPH_HEIGHT / glyph if glyph else min(1.5, 960 / max(height, width))
        scale = min(max(scale, min(1.0, 736 / max(height, width))), 2.5, (_MOST_DETECTED_PIXELS / grey.size) ** 0.5)
        size = (max(1, round(width * scale / 32)) * 32, max(1, round(height * scale / 32)) * 32)
        resized = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
        found: Floats = (self._models.detect(resized) + 0.5) * np.array([width / size[0], height / size[1]]) - 0.5
        return found

    def _right_way_up(self, pixels: Pixels, quadrangles: Floats, frame: Frame, known: dict[Strip, Recognised]) -> Frame:
        """Reads a few lines, and again upside down if they read badly. `known` keeps those that stand."""
        strips = sorted(level_strips(quadrangles, frame)[0], key=lambda strip: abs(strip.width / strip.height - 12))[:4]
        crops = [strip.crop(pixels, frame) for strip in strips]
        first = [self._models.recognise(crop) for crop in crops]
        if first and np.mean([line.confidence for line in first]) < 0.985:
            second = [self._models.recognise(cv2.rotate(crop, cv2.ROTATE_180)) for crop in crops]
            if _legibility(second) > _legibility(first):
                return frame.flipped()
        known.update(zip(strips, first, strict=True))
        return frame

    def _read_slanted(self, pixels: Pixels, quadrangles: Floats, frame: Frame) -> tuple[list[Line], list[Floats]]:
        """Text that runs down a cell or a margin is read; what runs across the page at a slant is a watermark."""
        lines, covered = [], []
        for quadrangle, direction, length, height in zip(quadrangles, *measure(quadrangles), strict=True):
            cosine, sine = np.cos(direction), np.sin(direction)
            rotation = np.array([[cosine, sine], [-sine, cosine]])
            own = Frame(
                np.vstack([np.column_stack([rotation, -rotation @ quadrangle.mean(axis=0)]), [0, 0, 1]]), (0, 0)
            )
            strip = Strip(-length / 2, length / 2, 0.0, height)
            own, line = max(
                ((way, self._models.recognise(strip.crop(pixels, way))) for way in (own, own.flipped())),
                key=lambda reading: _legibility([reading[1]]),
            )
            if line.confidence < 0.8 or not line.text.strip():
                continue
            upright = frame.upright(quadrangle)
            covered.append(upright)
            edges = strip.left + character_edges(line, 0.75 * LINE_HEIGHT, strip.crop_width) * length / strip.crop_width
            (x0, y0), (x1, y1) = upright.min(axis=0).tolist(), upright.max(axis=0).tolist()
            role: Role | None = "furniture" if x1 - x0 > 2 * height else None
            boxes = _boxes(edges, np.zeros(len(edges)), height, own)
            spans = np.tile(np.array([x0, x1], np.float32), (len(edges), 1))
            lines.append(Line(line.text, 1, boxes, (x0, y0, x1, y1), 0.75 * height, 0, True, role, spans))
        return lines, covered


def _is_print(strip: Strip, line: Recognised, unit: float) -> bool:
    """A flourish of the pen is often read as a few huge characters."""
    is_huge = strip.height > 2.2 * unit and len(line.text) < 6
    return bool(line.text.strip()) and line.confidence >= (0.97 if is_huge else _LEGIBLE)


def _legibility(lines: list[Recognised]) -> float:
    return sum(len(line.text.strip()) * line.confidence**8 for line in lines)


def _usual(values: list[float], weights: list[float]) -> float:
    return weighted_median(np.array(values), np.array(weights)) if values else 0.0


def _without(ink: Pixels, quadrangles: list[Floats]) -> Pixels:
    result = ink.copy()
    for corners in quadrangles:
        cv2.fillConvexPoly(result, corners.round().astype(np.int32), 0)
    return result


def _measured(strip: Strip, line: Recognised, ink: Pixels) -> _Reading:
    crop = strip.crop(ink)
    line = restore_per_mille(line, crop)
    start, end = len(line.text) - len(line.text.lstrip()), len(line.text.rstrip())
    line = Recognised(chinese_punctuation(line.text[start:end]), line.centres[start:end], line.confidence)
    found, scale = measure_type(crop, line.text), strip.height / LINE_HEIGHT
    if strip.height > _SHARP_STRIP:
        line = restore_spaces(line, crop, found.size)
    edges = strip.left + character_edges(line, found.size, strip.crop_width) * strip.width / strip.crop_width
    offset = (found.middle - LINE_HEIGHT / 2) * scale
    return _Reading(strip, line, found.size * scale, offset, found.stroke * scale, edges)


def _lines(readings: list[_Reading], frame: Frame) -> list[Line]:
    _even_sizes(readings)
    lengths = [float(len(reading.line.text)) for reading in readings]
    usual_stroke = _usual([reading.stroke / reading.size for reading in readings], lengths)
    lines = []
    for reading in readings:
        text, edges, size = reading.line.text, reading.edges, reading.size
        bold = reading.stroke / size > _BOLD_STROKE * usual_stroke and sum(map(str.isalpha, text)) > 1
        printed = np.array([index for index, char in enumerate(text) if not char.isspace()])
        gaps = np.flatnonzero(edges[printed[1:], 0] - edges[printed[:-1], 1] > _WIDE_GAP * size)
        for piece in np.split(printed, gaps + 1):
            span = slice(piece[0], piece[-1] + 1)
            middles = np.array([reading.strip.y_at(x) for x in edges[span].mean(axis=1)]) + reading.offset
            middle = float(middles.mean())
            bbox = (float(edges[span][0, 0]), middle - 0.55 * size, float(edges[span][-1, 1]), middle + 0.55 * size)
            # Type measured on a coloured ground can come out too large; what is cited stays inside the detected line.
            room = reading.strip.height - 2 * abs(reading.offset)
            boxes = _boxes(edges[span], middles, min(1.1 * size, max(room, 0.7 * size)), frame)
            bold_count = len(boxes) if bold else 0
            lines.append(Line(text[span], 1, boxes, bbox, size, bold_count, True, None, edges[span].astype(np.float32)))
    return lines


def _even_sizes(readings: list[_Reading]) -> None:
    """Measured sizes scatter, the more the shorter the line, while a page has only a few."""
    left = list(readings)
    while left:
        sizes, lengths = np.array([(reading.size, reading.strip.width / reading.size) for reading in left]).T
        apart = np.abs(np.log(sizes[None] / sizes[:, None]))
        seed = int(((apart < 0.05) @ lengths).argmax())
        alike = apart[seed] < np.where(lengths < 4, 0.22, 0.09)
        size = weighted_median(sizes[alike], lengths[alike])
        for reading in (reading for reading, chosen in zip(left, alike, strict=True) if chosen):
            reading.size = size
        left = [reading for reading, chosen in zip(left, alike, strict=True) if not chosen]


def _boxes(edges: Floats, middles: Floats, height: float, frame: Frame) -> NDArray[np.float32]:
    levels = middles[:, None] + np.array([-0.5, -0.5, 0.5, 0.5]) * height
    corners = frame.original(np.stack([edges[:, [0, 1, 1, 0]], levels], axis=-1))
    return np.hstack([corners.min(axis=1), corners.max(axis=1)]).astype(np.float32)


def _warnings(readings: list[_Reading], unit: float, sealed: bool, handwritten: bool) -> list[Note]:
    notes = []
    doubtful = [reading.line.text for reading in readings if reading.line.confidence < 0.8 and len(reading.edges) > 1]
    if sealed:
        notes.append(Note("seal_not_read", "A seal was not read, and print beneath it may be misread."))
    if handwritten:
        notes.append(Note("marks_not_read", "Handwriting, a signature, a drawing or blurred text could not be read."))
    if (readings and unit < _SMALLEST_LEGIBLE_STRIP) or ((doubtful or handwritten) and unit < _SHARP_STRIP):
        notes.append(Note("ocr_low_resolution", "The type is too small to read reliably. Use a larger picture."))
    elif doubtful:
        message = f"Hard to read, perhaps handwritten: {len(doubtful)} of the lines, such as “{doubtful[0][:40]}”."
        notes.append(Note("ocr_low_confidence", message))
    return notes
