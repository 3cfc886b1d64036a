"""The places that a question compares."""

from collections.abc import Sequence
from dataclasses import replace

from pincite.router.query.amendment_names import WORDS, own_names
from pincite.router.route import NamedPlace, Query, Target

_NEARLY_ALL = 0.9


def sides_of(query: Query) -> list[tuple[Target, ...]]:
    sides = _compared(query)
    # Where one place lies inside another, as 前附表 does in 须知, the outer one means the rest of it.
    inner = [target for side in sides for target in side]
    return [
        tuple(part for outer in side for part in without([outer], [t for t in inner if _length(t) < _length(outer)]))
        or side
        for side in sides
    ]


def without(place: Sequence[Target], holes: Sequence[Target]) -> tuple[Target, ...]:
    parts = []
    for outer in place:
        start = outer.start
        for hole in sorted((hole for hole in holes if hole.document is outer.document), key=lambda hole: hole.start):
            parts.append(replace(outer, start=start, end=min(hole.start, outer.end)))
            start = max(start, hole.end)
        parts.append(replace(outer, start=start))
    return tuple(part for part in parts if part.start < part.end)


def _compared(query: Query) -> list[tuple[Target, ...]]:
    """The named places, or else the documents."""
    if len(query.places) > 1:
        return [_meant(place, query) for place in query.places]
    if len(query.documents) > 1:
        named = [target for place in query.places for target in _meant(place, query)]
        wholes = [Target(document, 0, len(document.parse.text), -1) for document in query.documents]
        if len({target.document for target in named}) == 1:
            return [tuple(named), tuple(whole for whole in wholes if whole.document is not named[0].document)]
        return [tuple(t for t in named if t.document is whole.document) or (whole,) for whole in wholes]
    return [place.targets for place in query.places]


def _meant(place: NamedPlace, query: Query) -> tuple[Target, ...]:
    """合同 is a chapter of a tender. But it is all of a contract, and all that a file of its own is attached to."""
    if not WORDS["the_contract"].fullmatch(place.label):
        return place.targets
    files = {t.document for other in query.places if other is not place for t in other.targets if _is_file(t)}
    wholes = tuple(
        Target(document, 0, len(document.parse.text), -1)
        for document in query.documents
        if document not in files and (files or any(map(WORDS["contract_title"].search, own_names(document))))
    )
    return wholes or place.targets


def _is_file(target: Target) -> bool:
    """Also where it was named by the heading that it opens with."""
    return _length(target) > _NEARLY_ALL * len(target.document.parse.text)


def _length(target: Target) -> int:
    return target.end - target.start
