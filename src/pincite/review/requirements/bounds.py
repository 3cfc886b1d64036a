"""Hold the numbers that are offered against those that are required."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import isclose
from typing import Literal

from pincite.model.document import Span
from pincite.review.requirements.measures import COUNT, Bound, Measure, measures_in
from pincite.review.requirements.requirement import WORDS

# `higher` and `lower` differ from a number that has no bound, and of which neither more nor less is known to be better.
Standing = Literal["kept", "broken", "higher", "lower", "unsure", "absent"]
_LOOSEST_UNIT = 1.2  # a month is as good as 30 days, but a working day is not as good as a day


@dataclass(frozen=True)
class Held:
    required: Measure
    standing: Standing
    offered: Measure | None = None
    sign: str = ""  # offered < required, or > or =
    closeness: float = 0.0  # the share of the required number's words that the offered one has too

    def __str__(self) -> str:
        assert self.offered
        required, offered = self.required, self.offered
        times = f"{offered.times:g}×" * (_is_total(required, offered) and "×" not in offered.shown)
        rescaled = required.per and offered.per and required.per != offered.per
        first, second = (f"{own.shown} ({own.period})" if rescaled else own.shown for own in (offered, required))
        sign = self.sign if required.lowest is None else "≈" if self.standing == "kept" else "≠"
        return f"{times}{first} {sign} {second}"


def required_in(words: str) -> list[Measure]:
    """Without the numbers of names, such as RAID 5. 质保期三年 is a floor, though it names none."""
    found = (own for own in measures_in(words) if own.bound or not _is_incidental(own))
    # Within 1-2 days is within two.
    found = (replace(own, lowest=None) if own.bound == "max" and own.unit.dimension == "time" else own for own in found)
    return [replace(own, bound=own.bound or _usual_bound(own)) for own in found]


def _is_incidental(measure: Measure) -> bool:
    return (
        measure.unit.dimension == COUNT
        and measure.lowest is None
        and (not measure.unit.name or (measure.value == 1 and not measure.per))
    )


def _usual_bound(measure: Measure) -> Bound:
    dimension = measure.unit.dimension
    if " side " in dimension or dimension in (COUNT, "bytes", "bandwidth"):
        return "min"
    if dimension.endswith(" tolerance"):
        return "max"
    more, less = (bool(WORDS[name].search(measure.limb)) for name in ("more_is_better", "less_is_better"))
    return "" if more == less or dimension not in ("time", "money") else "min" if more else "max"


def held_against(required: Sequence[Measure], offered: Sequence[Measure], mark: Span | None = None) -> list[Held]:
    """Each offered number answers one required number, the closest in its words. `mark` is where a reader found it."""

    def rank(ours: Measure, theirs: Measure) -> tuple[bool, bool, float, bool, bool]:
        is_marked = mark is not None and theirs.start < mark[1] and mark[0] < theirs.end
        capacities = {bool(WORDS["capacity"].search(own.limb)) for own in (ours, theirs)}
        closeness = len(ours.about & theirs.about) / max(1, len(ours.about))
        same_unit = ours.unit.dimension != COUNT or ours.unit == theirs.unit
        return same_unit, len(capacities) == 1, closeness, is_marked, _sign(ours, theirs) == "="

    pairs = [(a, b) for a in range(len(required)) for b in range(len(offered)) if _are_alike(required[a], offered[b])]
    ranks = {(a, b): rank(required[a], offered[b]) for a, b in pairs}
    chosen: dict[int, int] = {}
    for a, b in sorted(pairs, key=ranks.__getitem__, reverse=True):
        if a not in chosen and b not in chosen.values():
            chosen[a] = b
    found = []
    for a, ours in enumerate(required):
        if (b := chosen.get(a, -1)) < 0:
            found.append(Held(ours, "absent"))
            continue
        standing = _standing(ours, offered[b])
        rivals = (
            offered[c] for c in range(len(offered)) if c not in chosen.values() and ranks.get((a, c)) == ranks[a, b]
        )
        standing = standing if all(_standing(ours, rival) == standing for rival in rivals) else "unsure"
        found.append(Held(ours, standing, offered[b], _sign(ours, offered[b]), ranks[a, b][2]))
    return found


def _are_alike(ours: Measure, theirs: Measure) -> bool:
    if ours.unit.dimension != theirs.unit.dimension:
        return False
    names = (ours.unit.name, theirs.unit.name)
    if ours.unit.dimension != COUNT or names[0] == names[1]:
        return True
    if "" in names:  # a bare number may be anything
        return bool(ours.about & (theirs.about | {theirs.unit.name}))
    return any(all(WORDS[group].fullmatch(name) for name in names) for group in ("things", "people"))


def _standing(ours: Measure, theirs: Measure) -> Standing:
    sign = _sign(ours, theirs)
    if sign == "?":
        return "unsure"
    if ours.lowest is not None:
        return _in_range(ours, theirs)
    if sign == "=":
        return "unsure" if ours.is_strict and theirs.bound != ours.bound else "kept"
    if not ours.bound:
        return "higher" if sign == ">" else "lower"
    return "kept" if (sign == ">") == (ours.bound == "min") else "broken"


def _in_range(ours: Measure, theirs: Measure) -> Standing:
    """A device must span the range that it works in. One value must lie inside, and so must people's ages."""
    assert ours.lowest is not None
    scale = theirs.unit.least / ours.unit.least
    low, high = (own * scale for own in (theirs.value if theirs.lowest is None else theirs.lowest, theirs.value))
    is_inside, spans = ours.lowest <= low <= high <= ours.value, low <= ours.lowest <= ours.value <= high
    if theirs.lowest is None or ours.unit.dimension == "age":
        return "kept" if is_inside else "broken"
    return "kept" if spans else "broken" if WORDS["working_range"].search(ours.limb) or not is_inside else "unsure"


def _is_total(ours: Measure, theirs: Measure) -> bool:
    adds_up = ours.unit.dimension == "bytes" or WORDS["total"].search(ours.limb)
    return bool(adds_up) and ours.times == 1 < theirs.times and not WORDS["each"].search(ours.limb)


def _sign(ours: Measure, theirs: Measure) -> str:
    """How the offered number stands to the required one; ? where that hangs on a calendar, a rate or a reading."""
    value, dimension = theirs.value, ours.unit.dimension
    if ours.is_doubtful or theirs.is_doubtful or (dimension == "money" and ours.unit != theirs.unit):
        return "?"
    if theirs.lowest is not None and ours.lowest is None and ours.bound == "min":
        value = theirs.lowest
    value *= theirs.times if _is_total(ours, theirs) else 1
    if ours.per and theirs.per and ours.per != theirs.per and dimension in ("%", "money", COUNT):
        if dimension == "%" and not WORDS["accrues"].search(ours.limb):
            return "?"
        value *= ours.per / theirs.per
    if dimension == "date":  # YYYYMMDDhhmm, in which what was not written is 0
        if min(value, ours.value) < 10**8 or {ours.unit.name, theirs.unit.name} - {"day", "minute"}:
            return "=" if value == ours.value else "?"
        value = value if ours.unit == theirs.unit else value // 10**4 * 10**4 + ours.value % 10**4
        return "=" if value == ours.value else "<" if value < ours.value else ">"
    a, b = (ours.unit, theirs.unit) if ours.unit != theirs.unit else (replace(ours.unit, least=1, most=1),) * 2
    (our_low, our_high), (low, high) = (ours.value * a.least, ours.value * a.most), (value * b.least, value * b.most)
    if isclose(low, our_low) and isclose(high, our_high):
        return "="
    if high < our_low or low > our_high:
        return "<" if high < our_low else ">"
    return "?" if max(a.most / a.least, b.most / b.least) > _LOOSEST_UNIT else "="
