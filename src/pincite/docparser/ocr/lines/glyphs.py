"""Measures what the recogniser does not tell: the size and weight of a line's type, and where its characters end."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pincite.docparser.ocr.lines.line_models import LINE_HEIGHT, Floats, Pixels, Recognised
from pincite.language.folding import HAN, has_han

_NARROW = frozenset(" .,:;!'’‘|()[]ijlIft")
_SLIM = frozenset("日目自白曰月用口田由第甲申中卜了丁具且百首音")  # no space beside these: most leave wide gaps
_WIDE = frozenset("%‰mwMW@—")


@dataclass(frozen=True, slots=True)
class Type:
    """In pixels of the line's picture."""

    size: float
    middle: float  # y of the centre of the em box
    stroke: float


def measure_type(ink: Pixels, text: str) -> Type:
    profile = ink.mean(axis=1)
    profile -= profile.min()
    if profile.max() < 4:
        return Type(0.75 * LINE_HEIGHT, LINE_HEIGHT / 2, 0.0)
    letters = sum(char.isalnum() for char in text)
    # (the share of the densest row that marks the band, the band's height in ems, the em's centre below its top)
    if 4 * sum(map(has_han, text)) >= letters > 0:
        threshold, ems, centre = 0.18, 0.88, 0.44
    elif 2 * sum(map(str.islower, text)) > letters:
        threshold, ems, centre = 0.5, 0.51, 0.21
    else:
        threshold, ems, centre = 0.25, 0.72, 0.42
    fine = np.interp(np.arange(0, LINE_HEIGHT, 0.25), np.arange(LINE_HEIGHT), profile) > threshold * profile.max()
    # The edges of the picture may hold the tails of the neighbouring lines.
    bands = np.flatnonzero(np.diff(fine, prepend=False, append=False)).reshape(-1, 2) / 4
    own = bands[(bands[:, 1] > 0.17 * LINE_HEIGHT) & (bands[:, 0] < 0.83 * LINE_HEIGHT)]
    top, bottom = (own[0, 0], own[-1, 1]) if len(own) else (0.15 * LINE_HEIGHT, 0.85 * LINE_HEIGHT)
    size = float(np.clip((bottom - top) / ems, 0.4 * LINE_HEIGHT, 1.2 * LINE_HEIGHT))
    band = ink[int(top) : int(bottom) + 1]
    marks = (band > np.percentile(band, 99) * 0.45).astype(np.int8)
    outline = np.abs(np.diff(marks, axis=0)).sum() + np.abs(np.diff(marks, axis=1)).sum()
    # Ink over outline length, because blur spreads a stroke but keeps its ink.
    stroke = 2 * float(np.maximum(band.astype(int) - 20, 0).sum()) / 235 / max(int(outline), 1)
    return Type(size, float(top + centre * size), stroke)


def restore_spaces(line: Recognised, ink: Pixels, size: float) -> Recognised:
    """The recogniser drops most spaces between Chinese characters, such as the one that ends a heading's label."""
    blank = ink[LINE_HEIGHT // 8 : -LINE_HEIGHT // 8].max(axis=0) < 0.3 * np.percentile(ink, 99)
    pairs = [index for index in range(1, len(line.text)) if has_han(line.text[index - 1]) and has_han(line.text[index])]
    gaps = [_longest_run(blank[int(line.centres[index - 1]) : int(line.centres[index])]) for index in pairs]
    if len(pairs) < 3:
        return line
    # Measured against the line's own gaps, so that spread-out type stays whole.
    wide = max(float(np.median(gaps)) + 0.19 * size, 0.27 * size)
    places = [index for index, gap in zip(pairs, gaps, strict=True) if gap > wide]
    places = [index for index in places if not _SLIM.intersection(line.text[index - 1 : index + 1])]
    text = "".join(f" {char}" if index in places else char for index, char in enumerate(line.text))
    middles = [(line.centres[index - 1] + line.centres[index]) / 2 for index in places]
    return Recognised(text, np.insert(line.centres, places, middles), line.confidence)


def chinese_punctuation(text: str) -> str:
    """The two widths of a mark look alike to the recogniser; after a Chinese character it is the wide one."""
    return re.sub(f"(?<=[{HAN}])[,;:?!]", lambda mark: chr(ord(mark[0]) + 0xFEE0), text)


def _longest_run(flags: NDArray[np.bool_]) -> int:
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return int((edges[1::2] - edges[::2]).max(initial=0))


def character_edges(line: Recognised, size: float, width: int) -> Floats:
    """(characters, 2). Neighbours share the room between their centres by their usual widths."""
    halves = np.array([_ems(char) for char in line.text]) * size / 2
    centres = line.centres
    borders = centres[:-1] + np.diff(centres) * halves[:-1] / (halves[:-1] + halves[1:])
    lefts = np.maximum(np.append(0, borders), centres - np.append(halves[0], 1.8 * halves[1:]))
    rights = np.minimum(np.append(borders, width), centres + np.append(1.8 * halves[:-1], halves[-1]))
    return np.column_stack([lefts, np.maximum(rights, lefts + 0.5)])


def _ems(char: str) -> float:
    if char in _NARROW:
        return 0.32
    if char in _WIDE:
        return 0.9
    return 1.0 if unicodedata.east_asian_width(char) in "WF" else 0.58
