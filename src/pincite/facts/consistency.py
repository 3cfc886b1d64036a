"""Compare places item by item. A false "consistent" is the worst error, so any doubt gives no verdict."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from pincite.backends import fitted
from pincite.backends.reader.model import ReaderModel
from pincite.facts.extraction import Fact
from pincite.facts.judging.asked import subject_asked
from pincite.facts.judging.places import SubjectJudge, judge_wholes
from pincite.facts.judging.shown import pair_of
from pincite.facts.judging.statements import Judged, wholes
from pincite.facts.pairing.schedules import Paired, pair_whole_places
from pincite.facts.pairing.subjects import pair_on_subject, stated_facts
from pincite.facts.pairing.values import Pair
from pincite.facts.pairing.worded_items import unconfirmed
from pincite.facts.precedence import Override, find_override
from pincite.language.terms import word_terms
from pincite.model.answer import Verdict
from pincite.router.retrieval.sides import without
from pincite.router.route import Evidence, Hit, Route, Search, Side, Target

_CLOSE_TO_BEST = 2.0  # logits
_MOST_STATEMENTS = 6
_MORE_LIKELY_THAN_NOT = 0.5
_BY_STRUCTURE = 0.95  # such a verdict is wrong only where the parse is
_DOUBTS = {"agrees": "may_agree", "conflicts": "may_conflict", "not_found": "not_paired"}


@dataclass
class Judgement:
    verdict: Verdict | None = None
    pairs: list[Pair] = field(default_factory=list)
    unmatched: list[Fact] = field(default_factory=list)
    override: Override | None = None
    doubt: str = ""  # names the message that says why there is no verdict
    confidence: float = 0.0  # of the verdict
    by_structure: bool = True
    by_meaning: bool = False


def compare_sides(
    route: Route, model: Callable[[], ReaderModel | None], pulse: Callable[[], None] = lambda: None
) -> Judgement:
    """The model is not even loaded where the structure of the places settles it."""
    judgement = by_values(route)
    if judgement.verdict and judgement.by_structure:
        return replace(judgement, confidence=_BY_STRUCTURE)
    if (reader := model()) and (read := _by_meaning(route, reader, judgement, pulse)):
        return read
    confidence = fitted.chance("verdicts/by_values", value_signals(judgement))
    if reader and judgement.verdict and confidence < _MORE_LIKELY_THAN_NOT:
        judgement = replace(judgement, verdict=None, override=None, doubt="not_paired")
    return replace(judgement, confidence=confidence)


def value_signals(judgement: Judgement) -> dict[str, float]:
    named = any(pair.first.name and pair.first.name == pair.second.name for pair in judgement.pairs)
    return {"bias": 1.0, judgement.verdict or "no_verdict": 1.0, "same_name": float(named)}


def places_compared(route: Route) -> list[tuple[Sequence[Target], Sequence[Target]]]:
    """With one place or none named, the other is all the rest."""
    if len(route.sides) > 1:
        return [(first.targets, second.targets) for first, second in _matches(route)]
    everything = wholes(route.query.documents)
    return (
        [(named := route.sides[0].targets, without(everything, named))] if route.sides else [(everything, everything)]
    )


def _by_meaning(route: Route, model: ReaderModel, values: Judgement, pulse: Callable[[], None]) -> Judgement | None:
    query, places = route.query, places_compared(route)
    if subject := subject_asked(query):
        judge = SubjectJudge(model, query, subject, pulse)
        results = [judge.judge(first, second) for first, second in places]
        # Values that differ on another subject must not stand in for this one.
        if not any(result.matches for result in results):
            return Judgement(doubt="not_paired")
    elif values.verdict or not route.sides:
        return None
    else:
        results = [judge_wholes(model, query.documents, first, second, pulse) for first, second in places]
        # The reader may find a conflict that the values did not show, but it lifts no doubt of theirs.
        if all(result.outcome != "conflicts" for result in results) and values.doubt != "nothing_aligned":
            return None
    return _from_reading(route, results, values) if any(result.matches for result in results) else None


def _from_reading(route: Route, results: Sequence[Judged], values: Judgement) -> Judgement:
    conflicts = [result for result in results if result.outcome == "conflicts"]
    deciding = conflicts or sorted(results, key=lambda result: (result.outcome == "agrees", result.confidence))
    lead, pairs = deciding[0], []
    for result in deciding:
        pairs += [pair_of(match, result.leaning) for match in result.shown]
    judgement = Judgement(pairs=pairs, confidence=lead.confidence, by_meaning=True)
    if conflicts:
        judgement.override = find_override(pairs[0].first, pairs[0].second)
        judgement.verdict = "overridden" if judgement.override else "conflict"
    elif lead.outcome != "agrees":
        judgement.doubt = _DOUBTS[lead.leaning]
    elif beside := [pair for pair in values.pairs if pair.agreement == "different" and _is_beside(pair, pairs[0])]:
        judgement.pairs, judgement.doubt = [*beside, *pairs], "may_conflict"
    elif _has_unread_pages(route):
        judgement.doubt = "unread"
    else:
        judgement.verdict = "consistent"
    return judgement


def _is_beside(pair: Pair, other: Pair) -> bool:
    """Are they other sentences of the same two clauses, as the second instalment is to the first?"""

    def clauses(own: Pair) -> set[tuple[int, int]]:
        facts = own.first, own.second
        return {(id(fact.document), int(fact.document.index.passage_clauses[fact.sentence.passage])) for fact in facts}

    return clauses(pair) == clauses(other)


def _has_unread_pages(route: Route) -> bool:
    return any(page.source == "failed" for document in route.query.documents for page in document.parse.pages)


def by_values(route: Route) -> Judgement:
    search, judgement, complete = route.query.search, Judgement(), True
    for first, second in _matches(route):
        paired = pair_whole_places(first, second, search) or Paired(*pair_on_subject(first, second, search))
        pairs, unmatched, _ = paired
        judgement.by_structure &= paired.by_structure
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
    elif _has_unread_pages(route):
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
            return [first, Side(without(wholes(route.query.documents), first.targets), [])]
    else:
        first = _alone(stated[:1])
        others = [e for e in stated[1:] if e.sentence.passage != stated[0].sentence.passage]
    return [first, *(_alone([e]) for e in others[:_MOST_STATEMENTS] if e.score >= others[0].score - _CLOSE_TO_BEST)]


def _alone(evidence: list[Evidence]) -> Side:
    return Side((), [Hit(e.document, e.sentence.passage, e.score, (e,)) for e in evidence])
