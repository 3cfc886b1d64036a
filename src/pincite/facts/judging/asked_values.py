"""Two sentences may each hold several values. These signals compare the ones that the question is about."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from pincite.context.scoring import Scorer
from pincite.facts.judging.differences import is_comparable, values_in
from pincite.language.folding import has_han
from pincite.language.quantities import Quantity, agreement
from pincite.language.terms import terms
from pincite.router.route import Evidence

_BESIDE = 48  # Latin letters; a Chinese character takes the room of four
_UNMARKED = 0.05
_CODE = re.compile(r"\d[\d-]{5,24}\d")


class _Value(NamedTuple):
    quantity: Quantity
    marked: float  # the reader's chance that it is the subject's value
    share: float  # the same among its sentence's values, with the subject's words counted too
    beside: frozenset[str]


def values_and_codes(folded: str) -> list[Quantity]:
    """A project's or an account's number is compared as a value is."""
    values = values_in(folded)
    codes = (
        own for own in _CODE.finditer(folded) if not any(v.start < own.end() and own.start() < v.end for v in values)
    )
    values += [Quantity(*own.span(), "count", Decimal(re.sub(r"\D", "", own[0])), "code") for own in codes]
    return sorted(values, key=lambda value: value.start)


def value_signals(scorer: Scorer, first: Evidence, second: Evidence) -> tuple[dict[str, float], dict[str, float]]:
    """For pairing, and for the stance. The scorer has read both sentences for the subject."""
    ours, theirs = _values(scorer, first), _values(scorer, second)
    pairs = [(a, b) for a in ours for b in theirs if is_comparable(a.quantity, b.quantity)]
    same = [(a, b) for a, b in pairs if agreement(a.quantity, b.quantity) == "same"]
    different = [(a, b) for a, b in pairs if agreement(a.quantity, b.quantity) == "different"]
    left = [
        [own for own in side if not any(own is pair[at] for pair in same)] for at, side in enumerate((ours, theirs))
    ]
    unmatched = [(a, b) for a, b in different if a in left[0] or b in left[1]]
    best = max(pairs, key=lambda pair: pair[0].share * pair[1].share * (_UNMARKED + _alike(*pair)), default=None)
    pairing = {
        "values_comparable": sum(a.share * b.share for a, b in pairs),
        "values_marked": max((min(a.marked, b.marked) for a, b in pairs), default=0.0),
        "values_alike": max((_alike(a, b) for a, b in pairs), default=0.0),
        "value_on_one_side": max((own.marked for own in [*ours, *theirs]), default=0.0) * (not pairs),
    }
    stance = {
        "asked_same": sum(a.share * b.share for a, b in same),
        "asked_differ": sum(a.share * b.share for a, b in unmatched),
        "asked_best_same": float(best in same),
        "asked_best_differ": float(best in unmatched),
        "asked_both_left": float(any(a in left[0] and b in left[1] for a, b in different)),
        "asked_left": max(sum(own.share for own in side) for side in left) * bool(pairs),
        "asked_in_its_place": max((_alike(a, b) - _best_alike(a, b, same) for a, b in unmatched), default=0.0),
        "asked_in_turn": float(
            len(ours) == len(theirs) > 1 and any(pair in different for pair in zip(ours, theirs, strict=True))
        ),
        "asked_left_in_its_place": max((_alike(a, b) for a, b in unmatched), default=0.0) ** 2,
        "asked_all_same": float(bool(same) and not all(left)),
    }
    return pairing, stance


def _values(scorer: Scorer, found: Evidence) -> list[_Value]:
    text, origin, subject = found.sentence.folded, found.sentence.start, set(scorer.query.search.own)
    reach, read = _BESIDE // (4 if has_han(text) else 1), []
    for own in values_and_codes(text):
        beside = frozenset(
            terms(f"{text[max(0, own.start - reach) : own.start]},{text[own.end : own.end + reach // 2]}")
        )
        marked = min(1.0, scorer.chance_of(found, (origin + own.start, origin + own.end)))
        read.append(_Value(own, marked, _UNMARKED + marked + len(beside & subject) / max(1, len(subject)), beside))
    return [own._replace(share=own.share / sum(each.share for each in read)) for own in read]


def _alike(first: _Value, second: _Value) -> float:
    return len(first.beside & second.beside) / max(1, min(len(first.beside), len(second.beside)))


def _best_alike(first: _Value, second: _Value, same: Sequence[tuple[_Value, _Value]]) -> float:
    """How well either of two values stands beside one that it does agree with."""
    return max((_alike(a, b) for a, b in same if a is first or b is second), default=0.0)
