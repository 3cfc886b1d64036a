"""The places that a question compares."""

from dataclasses import replace

from pincite.router.route import Query, Target


def sides_of(query: Query) -> list[tuple[Target, ...]]:
    return _apart(_compared(query))


def _compared(query: Query) -> list[tuple[Target, ...]]:
    """The named places, or else the documents."""
    if len(query.places) > 1:
        return [place.targets for place in query.places]
    if len(query.documents) > 1:
        named = [target for place in query.places for target in place.targets]
        wholes = [Target(document, 0, len(document.parse.text), -1) for document in query.documents]
        return [tuple(t for t in named if t.document is whole.document) or (whole,) for whole in wholes]
    return [place.targets for place in query.places]


def _apart(sides: list[tuple[Target, ...]]) -> list[tuple[Target, ...]]:
    """Where one place lies inside another, as 前附表 does in 须知, the outer one means the rest of it."""
    inner = [target for side in sides for target in side]

    def rest(outer: Target) -> list[Target]:
        holes = sorted(
            (t.start, t.end)
            for t in inner
            if outer.holds(t.document, t.start) and t.end - t.start < outer.end - outer.start
        )
        edges = [outer.start, *(edge for hole in holes for edge in hole), outer.end]
        return [replace(outer, start=a, end=b) for a, b in zip(edges[::2], edges[1::2], strict=True) if a < b]

    return [tuple(part for target in side for part in rest(target)) or side for side in sides]
