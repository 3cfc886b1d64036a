"""Reading order on pages that are set in columns."""

from statistics import median

from pincite.docparser.layout import Line
from pincite.docparser.pages.rows import em, middle
from pincite.docparser.wrapping import starts_with_field

_FEWEST_LINES = 4  # full lines on each side of a gutter
_NARROWEST = 10  # ems

Region = tuple[list[Line], float, float]  # lines, and the margins between which they were set


def regions_of(lines: list[Line], left: float, right: float) -> list[Region]:
    """Bands from top to bottom, and the columns of each band from left to right."""
    for gutter in _gutters(lines, left, right):
        bands = _bands(lines, gutter)
        sides = [_sides(band, gutter) for band in bands]
        if not any(sides):
            continue
        regions: list[Region] = []
        plain: list[Line] = []
        for band, columns in zip(bands, sides, strict=True):
            if not columns:
                plain += band
                continue
            regions += regions_of(plain, left, right) if plain else []
            plain = []
            for side in columns:
                regions += regions_of(side, min(line.bbox[0] for line in side), max(line.bbox[2] for line in side))
        return regions + (regions_of(plain, left, right) if plain else [])
    return [(lines, left, right)]


def _is_long(line: Line) -> bool:
    return line.bbox[2] - line.bbox[0] > _NARROWEST * em(line)


def _gutters(lines: list[Line], left: float, right: float) -> list[float]:
    """Just left of where many long lines start, away from the margin."""
    starts = sorted(line.bbox[0] for line in lines if line.bbox[0] > left + 0.14 * (right - left) and _is_long(line))
    groups: list[list[float]] = []
    for x in starts:
        if groups and x - groups[-1][0] < 40:
            groups[-1].append(x)
        else:
            groups.append([x])
    return [group[0] - 1 for group in sorted(groups, key=len, reverse=True) if len(group) >= _FEWEST_LINES]


def _bands(lines: list[Line], gutter: float) -> list[list[Line]]:
    """Runs of lines that cross the gutter, and runs of lines that do not."""
    bands: list[list[Line]] = []
    crossed = None
    for line in sorted(lines, key=middle):
        crosses = line.bbox[0] < gutter - 3 * em(line) and line.bbox[2] > gutter + em(line)
        if crosses != crossed:
            bands.append([])
        bands[-1].append(line)
        crossed = crosses
    return bands


def _sides(band: list[Line], gutter: float) -> tuple[list[Line], list[Line]] | None:
    before = [line for line in band if line.bbox[2] <= gutter + em(line)]
    after = [line for line in band if line.bbox[2] > gutter + em(line)]
    if not (before and after):
        return None
    # The labels that hang in front of the second column.
    edge = max((line.bbox[2] for line in before if _is_long(line)), default=gutter)
    after += [line for line in before if line.bbox[0] > edge]
    before = [line for line in before if line.bbox[0] <= edge]
    if not (_is_prose(before) and _is_prose(after)):
        return None
    widths = [median(line.bbox[2] - line.bbox[0] for line in side if _is_long(line)) for side in (before, after)]
    beside = min(max(map(middle, before)), max(map(middle, after))) > max(middle(before[0]), middle(after[0]))
    return (before, after) if beside and min(widths) > 0.6 * max(widths) else None


def _is_prose(lines: list[Line]) -> bool:
    long = [line for line in lines if _is_long(line)]
    if len(long) < _FEWEST_LINES or sum(len(line.text) for line in long) < 0.75 * sum(len(line.text) for line in lines):
        return False
    widths = sorted(line.bbox[2] - line.bbox[0] for line in long)
    full = sum(width > 0.8 * widths[-len(widths) // 5] for width in widths)
    return full >= max(_FEWEST_LINES, 0.5 * len(long)) and sum(starts_with_field(line.text) for line in long) < full / 2
