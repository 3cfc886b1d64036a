"""Compare places item by item. A false "consistent" is the worst error, so any doubt gives no verdict."""

from dataclasses import dataclass, field

from pincite.facts.extraction import Fact
from pincite.facts.pairing import Pair
from pincite.facts.precedence import Override, find_override
from pincite.facts.schedules import pair_whole_places
from pincite.facts.subjects import pair_on_subject, stated_facts
from pincite.facts.worded_items import unconfirmed
from pincite.language.terms import word_terms
from pincite.model.answer import Verdict
from pincite.router.route import Evidence, Hit, Route, Search, Side, Target

_CLOSE_TO_BEST = 2.0  # logits
_MOST_STATEMENTS = 6


@dataclass
class Judgement:
    verdict: Verdict | None = None
    pairs: list[Pair] = field(default_factory=list)
    unmatched: list[Fact] = field(default_factory=list)
    override: Override | None = None
    doubt: str = ""  # names the message that says why there is no verdict


def compare_sides(route: Route) -> Judgement:
    search, judgement, complete = route.query.search, Judgement(), True
    for first, second in _matches(route):
        pairs, unmatched = pair_whole_places(first, second, search) or pair_on_subject(first, second, search)
        judgement.pairs += pairs
        judgement.unmatched += unmatched or _worded_otherwise(first, second, search)
        complete &= bool(pairs)
    agreements = [pair.agreement for pair in judgement.pairs]
    if "different" in agreements:
        differing = [pair for pair in judgement.pairs if pair.agreement == "different"]
        override = find_override(differing[0].first, differing[0].second)
        settled = override and all(find_override(pair.first, pair.second) for pair in differing[1:])
        judgement.verdict, judgement.override = ("overridden", override) if settled else ("conflict", None)
    elif not agreements or not complete:
        judgement.doubt = "nothing_aligned"
    elif "unsure" in agreements:
        judgement.doubt = "not_comparable"
    elif not search.own and all(target.section < 0 for side in route.sides for target in side.targets):
        judgement.doubt = "whole_documents"
    elif judgement.unmatched:
        judgement.doubt = "unmatched"
    elif any(page.source == "failed" for document in route.query.documents for page in document.parse.pages):
        judgement.doubt = "unread"
    else:
        judgement.verdict = "consistent"
    return judgement


def _worded_otherwise(first: Side, second: Side, search: Search) -> list[Fact]:
    """Numbers that agree settle nothing if the item asked about is stated in words, and those differ."""
    if not (subject := word_terms(search.text)):
        return []
    ours, theirs = ([(e.document, e.sentence) for hit in side.hits for e in hit.evidence] for side in (first, second))
    return unconfirmed(ours, theirs, subject)


def _matches(route: Route) -> list[tuple[Side, Side]]:
    """The first side against each other one. Places that every document has are compared within each."""
    first, *others = route.sides if len(route.sides) > 1 else _statements(route)
    documents = list(dict.fromkeys(target.document for target in first.targets))
    if len(documents) < 2 or any({t.document for t in other.targets} != {*documents} for other in others):
        return [(first, other) for other in others]
    return [(first.within(document), other.within(document)) for document in documents for other in others]


def _statements(route: Route) -> list[Side]:
    """With one place or none named, the best statement is held against the others that say as much."""
    search = route.query.search
    found = (e for hit in route.hits for e in hit.evidence if e.on_item)
    found = (e for e in found if e.coverage >= 0.7)
    stated = sorted((e for e in found if stated_facts([e], search)), key=lambda e: -e.score)
    if route.sides:
        first = route.sides[0]
        others = [e for e in stated if not any(t.holds(e.document, e.sentence.start) for t in first.targets)]
        if not search.own or not others:
            return [first, Side(tuple(part for target in first.targets[:1] for part in _around(target)), [])]
    else:
        first = _alone(stated[:1])
        others = [e for e in stated[1:] if e.sentence.passage != stated[0].sentence.passage]
    return [first, *(_alone([e]) for e in others[:_MOST_STATEMENTS] if e.score >= others[0].score - _CLOSE_TO_BEST)]


def _around(target: Target) -> list[Target]:
    document = target.document
    return [Target(document, 0, target.start, -1), Target(document, target.end, len(document.parse.text), -1)]


def _alone(evidence: list[Evidence]) -> Side:
    return Side((), [Hit(e.document, e.sentence.passage, e.score, (e,)) for e in evidence])
