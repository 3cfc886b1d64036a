"""Which files are one body, and which are agreements or tenders of their own."""

import re
from collections.abc import Callable, Sequence
from itertools import combinations
from pathlib import PurePath
from typing import Literal

from pincite.facts.amendments.families import is_amendment
from pincite.language.folding import fold
from pincite.review.body import WORDS, Body
from pincite.shards.document import OpenDocument

Role = Literal["amendment", "attachment", "tender", "agreement", "other"]
_OPENING = 5000
_COVER = 400


def role_of(document: OpenDocument) -> Role:
    parse = document.parse
    title = fold(parse.profile.title or PurePath(document.ref.name).stem.replace("_", " "))
    if is_amendment(document):
        return "amendment"
    roles: tuple[Role, ...] = ("amendment", "attachment", "tender", "agreement")
    if role := next((role for role in roles if WORDS[f"{role}_title"].search(title)), None):
        return role
    return "tender" if WORDS["tender_title"].search(re.sub(r"(?<![a-z])\s", "", fold(parse.text[:_COVER]))) else "other"


def without_amendments(body: Body) -> list[OpenDocument]:
    """An amendment is there to differ."""
    return [document for document in body.each() if role_of(document) != "amendment"]


def bodies_of(documents: Sequence[OpenDocument], pulse: Callable[[], None]) -> list[list[OpenDocument]]:
    """All together, unless there are two agreements with other parties, or two tenders for other projects.

    Then a schedule or an amendment joins the one whose parties or project it names, and the rest stay together.
    """
    owners: dict[frozenset[str], OpenDocument] = {}
    leaders: dict[OpenDocument, OpenDocument] = {}
    roles, marks = {}, {}
    for document in documents:
        pulse()
        roles[document], marks[document] = role_of(document), _marks(document)
        if roles[document] in ("tender", "agreement") and (own := marks[document]):
            # Two tenders of one buyer and agent are told apart by their numbers alone.
            own = own[:1] if roles[document] == "tender" else own
            leaders[document] = next((owners[mark] for mark in own if mark in owners), document)
            for mark in own:
                owners.setdefault(mark, leaders[document])
    kinds = [roles[leader] for leader in set(leaders.values())]
    if len(kinds) == len(set(kinds)):
        return [list(documents)]
    bodies: dict[OpenDocument | None, list[OpenDocument]] = {}
    for document in documents:
        leader = leaders.get(document) or next((owners[mark] for mark in marks[document] if mark in owners), None)
        bodies.setdefault(leader, []).append(document)
    return list(bodies.values())


def _marks(document: OpenDocument) -> list[frozenset[str]]:
    """What two documents of one deal share: the project's number, or two parties."""
    parse = document.parse
    number = WORDS["project_number"].search(fold(parse.text[:_OPENING]))
    names = sorted({WORDS["company_form"].sub("", fold(party)) for party in parse.profile.parties})
    parties = combinations(names, min(2, len(names))) if names else ()
    return [*([frozenset([number[1]])] if number else []), *map(frozenset, parties)]
