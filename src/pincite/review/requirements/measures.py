"""The numbers of a requirement or an offer, each with its unit, its bound and the words that say what it measures."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import Literal

from pincite.facts.judging.differences import values_in
from pincite.language.folding import fold
from pincite.language.numerals import EN_NUMBER_WORDS, parse_number
from pincite.language.terms import is_pair, terms
from pincite.model.document import Span
from pincite.review.requirements.requirement import WORDS

Bound = Literal["min", "max", ""]
COUNT = "count"
_SCALES = {"": 1, "k": 10**3, "千": 10**3, "万": 10**4, "亿": 10**8}
_DIGITS = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d{1,15})(?:\.\d{1,9})?"
_IN_WORDS = rf"\b(?:{'|'.join(EN_NUMBER_WORDS)})\b|[一二两三四五六七八九十][一二三四五六七八九十百]{{0,4}}"
_TIMES, _TO = re.compile(r" ?[×x*] ?"), re.compile(r" ?(?:[~至到-]|to) ?")
_FILLED_IN = re.compile(r"[(【\[]\d+$")  # the start of a 【30】% that its span leaves out
_NEAR, _NEAREST = 60, 10  # characters, on either side of a number, in which its words are looked for


@dataclass(frozen=True)
class Unit:
    """A month is 30 or 31 days, and a terabyte 1000 or 1024 gigabytes, so a unit has two sizes."""

    name: str
    dimension: str
    least: float = 1.0
    most: float = 1.0


@dataclass(frozen=True)
class Measure:
    start: int
    end: int
    value: float
    unit: Unit
    shown: str = ""
    bound: Bound = ""
    is_strict: bool = False
    lowest: float | None = None  # of a range
    times: float = 1.0  # of 8×32GB
    per: float | None = None  # the days of the period that a rate is for
    period: str = ""  # as printed
    limb: str = ""
    about: frozenset[str] = frozenset()
    is_doubtful: bool = False  # it has two readings


@cache
def _units() -> dict[str, Unit]:
    found = {}
    for meaning, spellings in WORDS.tables["units"].items():
        dimension, *sizes = meaning.split()
        least, most = float(sizes[0]), float(sizes[-1])
        for name in spellings.split("|"):
            found[name] = Unit(name if dimension == COUNT else meaning, dimension, least, most)
    return found


@cache
def _number() -> re.Pattern[str]:
    names = "|".join(sorted(map(re.escape, _units()), key=len, reverse=True))
    free = r"(?<![\d.第])(?:(?<![a-z])|(?<=\dx))"  # not the 4 of DDR4
    return re.compile(rf"{free}({_DIGITS}|{_IN_WORDS})(?!\.?\d)([千万亿]|k(?![a-z]))?(?: ?({names})(?![a-wyz]))?")


def measures_in(printed: str, label: str = "") -> list[Measure]:
    """`label` is a cell's column name or row key, which may hold its unit: 总价（万元）."""
    text = fold(printed)
    if (unit := WORDS["unit_in_label"].search(label)) and re.fullmatch(_DIGITS, text.strip()):
        found = measures_in(printed.rstrip() + unit[1])
        return [replace(own, end=len(printed), limb=label, about=_about(label)) for own in found]
    periods = list(WORDS["period"].finditer(text))
    skipped = [own.span() for own in (*periods, *WORDS["not_a_measure"].finditer(text))]
    quantities = list(_quantities(text))
    others = (own for own in _technical(text) if not _overlaps(own, [(q.start, q.end) for q in quantities]))
    found = sorted((own for own in (*quantities, *others) if not _overlaps(own, skipped)), key=lambda own: own.start)
    found = _joined(text, found)
    edges = [0, *(edge for own in WORDS["limb_break"].finditer(text) for edge in own.span()), len(text)]
    limbs = list(zip(edges[::2], edges[1::2], strict=True))
    measures: list[Measure] = []
    for own in found:
        start = max(own.start - _NEAR, *(first for first, _ in limbs if first <= own.start))
        end = min(own.end + _NEAR, *(last for _, last in limbs if last >= own.end))
        before = text[max(start, measures[-1].end if measures else 0) : own.start]
        bound, is_strict = _bound(before, text[own.end : end], own)
        if measures and measures[-1].unit.dimension != own.unit.dimension and not before.strip(" ×x*"):
            bound = bound or measures[-1].bound  # ≥2块480GB, ≥1920×1080
        near = [period for period in periods if start <= period.start() < end]
        period = next(iter(near or (periods if own.unit.dimension == "%" else [])), None)
        limb = f"{label} {text[start : own.start]},{text[own.end : end]}"
        shown = own.shown or printed[own.start : own.end]
        own = replace(own, per=_days(period), period=printed[slice(*period.span())]) if period else own
        measures.append(replace(own, shown=shown, bound=bound, is_strict=is_strict, limb=limb, about=_about(limb)))
    return measures


def without(text: str, measures: list[Measure]) -> str:
    for own in measures:
        text = text[: own.start] + "," * (own.end - own.start) + text[own.end :]
    return text


def _overlaps(measure: Measure, spans: list[Span]) -> bool:
    return any(start < measure.end and measure.start < end for start, end in spans)


def _quantities(text: str) -> Iterator[Measure]:
    for own in values_in(text):
        if own.kind == "duration":
            unit = _units().get(f"<{own.unit}>", Unit(own.unit, own.unit))
        elif own.kind in ("money", "percent", "date"):
            unit = Unit(own.unit, "%" if own.kind == "percent" else own.kind)
        else:
            continue
        lowest = None if own.lowest is None else float(own.lowest)
        start = opened.start() if (opened := _FILLED_IN.search(text, max(0, own.start - 4), own.start)) else own.start
        yield Measure(start, own.end, float(own.value), unit, lowest=lowest, is_doubtful=own.restated is not None)


def _technical(text: str) -> Iterator[Measure]:
    for found in _number().finditer(text):
        number, unit = parse_number(found[1]), _units().get(found[3] or "", Unit("", COUNT))
        unit = _units()["克"] if found[3] == "g" and WORDS["weight"].search(text) else unit
        if found[2] == "万" and not found[3] and WORDS["sum_of_money"].search(text[: found.start()][-_NEAREST:]):
            unit = Unit("CNY", "money")
        if text.endswith("±", 0, found.start()):
            unit = replace(unit, dimension=f"{unit.dimension} tolerance")
        is_word = not found[1][0].isdigit()
        if number is None or (is_word and not found[3] and (number == 1 or not found[1].isascii())):
            continue
        if found[3] or not text[found.end() : found.end() + 1].isascii() or not text[found.end() :][:1].isalpha():
            is_negative = unit.dimension == "temperature" and re.search(r"(?<![\d℃c])-$", text[: found.start()])
            value = float(number) * _SCALES[found[2] or ""] * (-1 if is_negative else 1)
            yield Measure(found.start() - bool(is_negative), found.end(), value, unit)


def _joined(text: str, found: list[Measure]) -> list[Measure]:
    """Neighbours that are one range (5℃~45℃), the sides of one size (1920×1080), or a count of a size (8×32GB)."""
    joined = dict(enumerate(found))
    for at, (first, second) in enumerate(pairwise(found)):
        between, is_bare = text[first.end : second.start], not first.unit.name
        if at not in joined:
            continue
        if _TO.fullmatch(between) and (is_bare or first.unit == second.unit) and first.value < second.value:
            if second.unit.dimension != "date":
                joined[at + 1] = replace(second, start=first.start, lowest=first.value)
                del joined[at]
        elif _TIMES.fullmatch(between) and (first.unit == second.unit or second.unit.dimension == "time"):
            for side, own in ((at, first), (at + 1, second)):
                dimension = f"{second.unit.dimension} side {side - at}"
                shown = text[first.start : second.end]
                joined[side] = replace(own, unit=replace(second.unit, dimension=dimension), shown=shown)
        elif _TIMES.fullmatch(between) and second.unit.dimension == COUNT:
            joined[at] = replace(joined[at], times=second.value, shown=text[first.start : second.end])
        elif first.unit.dimension == COUNT and (_TIMES.fullmatch(between) or not (between.strip() or is_bare)):
            joined[at + 1] = replace(second, times=first.value)
    return list(joined.values())


def _bound(before: str, after: str, measure: Measure) -> tuple[Bound, bool]:
    """The sign or the words nearest before the number decide, and else those after it."""
    names = ("at_least", "at_most", "above", "below")
    cues = [(own.end(), -own.start(), name) for name in names for own in WORDS[name].finditer(before)]
    if cues:
        _, start, name = max(cues)
        if name in ("at_least", "at_most"):
            return "min" if name == "at_least" else "max", False
        if WORDS["negation"].search(before[:-start]):
            return "max" if name == "above" else "min", False
        if not WORDS["condition"].search(before):
            return "min" if name == "above" else "max", True
    if WORDS["or_more"].match(after):
        return "min", False
    is_day = measure.unit.dimension == "date" or before.endswith("月")  # 每月20日前
    is_deadline = is_day and (WORDS["by"].search(before) or after.startswith(("前", "之前")))
    return "max" if is_deadline or WORDS["or_less"].match(after) else "", False


def _days(period: re.Match[str]) -> float:
    number = re.search(rf"{_DIGITS}|{_IN_WORDS}|半", period[0])
    count = 1.0 if number is None else 0.5 if number[0] == "半" else float(parse_number(number[0]) or 1)
    return count * next(float(days) for days, names in WORDS.tables["periods"].items() if re.search(names, period[0]))


def _about(limb: str) -> frozenset[str]:
    words = terms(WORDS["frame"].sub(",", limb))
    return frozenset(term for term in words if not is_pair(term) and not term[0].isdigit())
