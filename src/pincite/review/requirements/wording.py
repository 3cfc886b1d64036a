"""How an offer's words fall short of a requirement's. They are counted in Chinese characters and English words."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher

from pincite.language.folding import HAN, fold
from pincite.language.terms import stem
from pincite.model.document import Span
from pincite.review.requirements.asked import Asked
from pincite.review.requirements.measures import measures_in, without
from pincite.review.requirements.requirement import WORDS, blanked

_UNIT = re.compile(rf"[{HAN}]|[a-z]+\d*|\d+")
_LONGEST_SWAP, _LEAST_AROUND, _MOST_COMPARED = 4, 3, 300  # units
Units = list[tuple[str, Span]]


@dataclass(frozen=True)
class Wording:
    kept: float  # the share of the requirement's units that the offer has
    borrowed: float  # the share of the offer's that the requirement has
    lacking: str  # the most telling stretch that the offer lacks
    is_listed: bool  # that stretch is an item of a list
    is_name: bool  # or a name, such as S3 or 14001


def wording_of(asked: Asked, folded: str) -> Wording:
    printed, telling = asked.requirement.words, blanked("field_name", asked.telling)
    ours, held = _units(telling) or _units(asked.telling), {unit for unit, _ in _units(folded)}
    runs: list[Span] = []
    for start, end in (span for unit, span in ours if unit not in held):
        goes_on = runs and not telling[runs[-1][1] : start].strip()
        runs.append((runs.pop()[0] if goes_on else start, end))

    def weight(run: Span) -> tuple[bool, bool, int]:
        (start, end), text = run, asked.requirement.folded
        is_listed = end > start and WORDS["listing"].search(f"{text[max(0, start - 5) : start]}§{text[end : end + 5]}")
        return bool(WORDS["name"].search(printed[start:end])), bool(is_listed), end - start

    run = max((own for own in runs if own[1] - own[0] > 1), key=weight, default=(0, 0))
    units, theirs = (
        {unit for unit, _ in ours},
        {unit for unit, _ in _units(blanked("frame", folded)) if not unit.isdigit()},
    )
    kept, borrowed = len(units & held) / max(1, len(units)), len(units & theirs) / max(1, len(theirs))
    return Wording(kept, borrowed, printed[slice(*run)], is_name=weight(run)[0], is_listed=weight(run)[1])


def swap_in(asked: Asked, words: str) -> tuple[float, str]:
    """A word put for another in what is otherwise a copy: how nearly it is one, and the two words."""
    ours, theirs = (
        [own for own in _units(text) if not own[0].isdigit()][:_MOST_COMPARED]
        for text in (blanked("field_name", asked.telling), blanked("frame", without(fold(words), measures_in(words))))
    )
    edits = SequenceMatcher(
        None, [unit for unit, _ in ours], [unit for unit, _ in theirs], autojunk=False
    ).get_opcodes()
    same = [end - start if kind == "equal" else 0 for kind, start, end, *_ in edits]
    swaps = [
        (around, a, a_end, b, b_end)
        for at, (kind, a, a_end, b, b_end) in enumerate(edits)
        if kind == "replace" and max(a_end - a, b_end - b) <= _LONGEST_SWAP
        if (around := sum(same[max(0, at - 1) : at + 2])) >= _LEAST_AROUND
    ]
    if not swaps:
        return 0.0, ""

    def shown(text: str, units: Units, start: int, end: int) -> str:
        return text[units[max(0, start - 1)][1][0] : units[min(end, len(units) - 1)][1][1]]

    _, a, a_end, b, b_end = max(swaps)
    both = f"{shown(words, theirs, b, b_end)} ≠ {shown(asked.requirement.words, ours, a, a_end)}"
    return (sum(same) / len(theirs)) ** 2 / len(swaps), both


def _units(folded: str) -> Units:
    found = (
        (stem(own[0]) if own[0].isascii() and own[0].isalpha() else own[0], own.span())
        for own in _UNIT.finditer(folded)
    )
    return [own for own in found if own[0]]
