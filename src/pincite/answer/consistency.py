"""Compare places item by item. A false "consistent" is the worst error, so any doubt gives no verdict."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pincite.answer.alignment import Likeness, Pair, align, align_on_subject
from pincite.answer.facts import Fact, facts_of
from pincite.answer.precedence import Override, find_override
from pincite.language import lexicon
from pincite.language.quantities import Quantity
from pincite.model.answer import Verdict
from pincite.router.query import Evidence, Hit, Route, Search, Side
from pincite.router.scoring import has_names, only_mentions
from pincite.router.selection import continuation, is_blank

_READ_WHOLE = 60_000  # characters; a larger place is only read where the question's subject ranks
_FEW_FACTS = 30
_ON_SUBJECT = 0.45
_CLOSE_TO_BEST = 0.85


@dataclass
class Judgement:
    verdict: Verdict | None = None
    pairs: list[Pair] = field(default_factory=list)
    unmatched: list[Fact] = field(default_factory=list)
    override: Override | None = None
    doubt: str = ""  # names the message that says why there is no verdict


def compare_sides(route: Route) -> Judgement:
    search, judgement = route.query.search, Judgement()
    sides = route.sides if len(route.sides) > 1 else _two_sides(route)
    compared = 0
    for other in sides[1:]:
        pairs, unmatched = _whole_places(sides[0], other, search) or _on_subject(sides[0], other, search)
        judgement.pairs += pairs
        judgement.unmatched += unmatched
        compared += bool(pairs)
    agreements = [pair.agreement for pair in judgement.pairs]
    if "different" in agreements:
        overrides = [find_override(p.first, p.second) for p in judgement.pairs if p.agreement == "different"]
        judgement.verdict, judgement.override = ("overridden", overrides[0]) if all(overrides) else ("conflict", None)
    elif not agreements or compared < len(sides) - 1:
        judgement.doubt = "nothing_aligned"
    elif "unsure" in agreements or any(map(_terms_differ, judgement.pairs)):
        judgement.doubt = "not_comparable"
    elif judgement.unmatched:
        judgement.doubt = "unmatched"
    elif any(page.source == "failed" for document in route.query.documents for page in document.parse.pages):
        judgement.doubt = "unread"
    else:
        judgement.verdict = "consistent"
    return judgement


def _two_sides(route: Route) -> list[Side]:
    """With one place or none named, the best statement is held against the others that say as much."""
    found = [
        e
        for hit in route.hits
        for e in hit.evidence
        if e.on_item and (e.sign == 1 or (e.coverage >= 0.7 and not route.query.search.topics))
    ]
    stated = sorted((e for e in found if _wanted_facts([e], route.query.search)), key=lambda e: -e.score)
    if route.sides:
        first = route.sides[0]
        others = [e for e in stated if not any(t.holds(e.document, e.sentence.start) for t in first.targets)]
    else:
        first = Side((), [_alone(e) for e in stated[:1]])
        others = [e for e in stated[1:] if e.sentence.passage != stated[0].sentence.passage]
    return [first, *(Side((), [_alone(e)]) for e in others[:6] if e.score >= _CLOSE_TO_BEST * others[0].score)]


def _alone(evidence: Evidence) -> Hit:
    return Hit(evidence.document, evidence.sentence.passage, evidence.score, (evidence,))


def _whole_places(first: Side, second: Side, search: Search) -> tuple[list[Pair], list[Fact]] | None:
    """A clause against a schedule: every item of the smaller place is looked for in the larger."""
    if not all(0 < sum(t.end - t.start for t in side.targets) <= _READ_WHOLE for side in (first, second)):
        return None
    facts = [
        [fact for t in side.targets for fact in facts_of(t.document, t.document.sentences(t.start, t.end))]
        for side in (first, second)
    ]
    tables = [rows for side in facts if (rows := [fact for fact in side if fact.in_table])]
    listed = min(tables or facts, key=len)
    if search.own and (len(listed) > _FEW_FACTS or not tables):
        return None
    pairs = align(facts[0], facts[1])
    if search.own:
        relevant = {
            e.sentence for side in (first, second) for hit in side.hits for e in hit.evidence if _is_relevant(e, search)
        }
        pairs = [pair for pair in pairs if pair.first.in_table or pair.second.in_table]
        about = [pair for pair in pairs if {pair.first.sentence, pair.second.sentence} & relevant]
        if asked := [
            fact
            for fact in listed
            if fact.name and (fact.name in search.text or (search.names and has_names(search, fact.name)))
        ]:
            pairs, listed, facts = [pair for pair in pairs if {pair.first, pair.second} & {*asked}], asked, []
        elif about:
            columns = {
                _column(fact) for pair in about for fact in (pair.first, pair.second) if _is_in_schedule(fact, listed)
            }
            pairs = [pair for pair in pairs if pair in about or {_column(pair.first), _column(pair.second)} & columns]
            listed = [fact for fact in listed if _column(fact) in columns or fact.sentence in relevant]
        elif search.topics:
            return None
        pairs = [pair for pair in pairs if _answers(pair.first, search)]
        listed = [fact for fact in listed if _answers(fact, search)]
    if not pairs:
        return None
    paired = {fact for pair in pairs for fact in (pair.first, pair.second)}
    expected = [*listed, *_siblings(facts, paired)]
    return pairs, [fact for fact in dict.fromkeys(expected) if fact not in paired and not _is_total(fact)]


def _siblings(sides: Sequence[list[Fact]], paired: set[Fact]) -> list[Fact]:
    """Unpaired facts that are worded like a paired one of their place: an item that the other place leaves out."""
    return [
        fact
        for side in sides
        for known in side
        if known in paired and not known.in_table
        for fact in side
        if fact.kind == known.kind and 2 * len(fact.terms & known.terms) >= max(len(fact.terms), len(known.terms), 2)
    ]


def _on_subject(first: Side, second: Side, search: Search) -> tuple[list[Pair], list[Fact]]:
    ours = _focus(first.hits, search, ())
    theirs = _focus(second.hits, search, ours)
    if theirs and not {fact.kind for fact in ours} & {fact.kind for fact in theirs}:
        ours = _focus(first.hits, search, theirs)
    facts = [ours, theirs]
    pairs = align_on_subject(ours, theirs, [side[0].sentence for side in facts if side])
    paired = {fact for pair in pairs for fact in (pair.first, pair.second)}
    kinds = {fact.kind for fact in facts[0]} & {fact.kind for fact in facts[1]}
    if all(pair.first.kind == "signing" for pair in pairs):  # that both count from the signing settles nothing
        kinds = {fact.kind for fact in [*ours, *theirs]}
    repeated = [f for f in [*facts[0], *facts[1]] if any(f.kind == p.kind and f.agreement(p) == "same" for p in paired)]
    return pairs, [fact for side in facts for fact in side if fact.kind in kinds and fact not in repeated]


def _focus(hits: Sequence[Hit], search: Search, opposite: Sequence[Fact]) -> list[Fact]:
    """The facts of the clause in which a place best speaks of the subject, and of the `opposite` facts."""
    ranked = sorted((e for hit in hits for e in hit.evidence if _is_relevant(e, search)), key=lambda e: -e.score)
    stating = [e for e in ranked[:12] if _wanted_facts([e, *continuation(e)], search)]
    # What is left blank cannot be compared, and another value nearby must not stand in for it.
    if not stating or (stating[0].coverage < ranked[0].coverage and is_blank([ranked[0], *continuation(ranked[0])])):
        return []

    def fitness(evidence: Evidence) -> float:
        own = _wanted_facts([evidence], search)
        likeness = Likeness([*own, *opposite])
        alike = [
            0.6 + 0.3 * likeness(a, b) + 0.3 * isinstance(a.value, str)
            for a in own
            for b in opposite
            if a.kind == b.kind
        ]
        return evidence.score + evidence.coverage + max(alike, default=0.0)

    best = max(stating, key=fitness)
    clauses = best.document.index.passage_clauses
    tree = best.document.tree

    def is_beside(other: Evidence) -> bool:
        same_parent = (
            tree.parent(other.sentence.section) == tree.parent(best.sentence.section) and other.sentence.row < 0
        )
        near = abs(other.sentence.number - best.sentence.number) <= 8
        return near and (clauses[other.sentence.passage] == clauses[best.sentence.passage] or same_parent)

    more = [
        e
        for e in ranked
        if e.document is best.document
        and is_beside(e)
        and (e.sign == 1 or (e.score >= 0.95 * best.score and e.coverage >= best.coverage))
    ]
    return _wanted_facts(list({e.sentence.number: e for e in [best, *continuation(best), *more]}.values()), search)


def _wanted_facts(evidence: Sequence[Evidence], search: Search) -> list[Fact]:
    return [
        fact
        for e in evidence
        for fact in facts_of(e.document, [e.sentence])
        if _answers(fact, search)
        and not (isinstance(fact.value, Quantity) and only_mentions(fact.sentence, fact.value, search))
    ]


def _answers(fact: Fact, search: Search) -> bool:
    kind = fact.value.kind if isinstance(fact.value, Quantity) else fact.kind
    if kind == "count" and search.counted and fact.kind != f"count {search.counted}":
        return False
    return search.wanted is None or kind in (
        search.wanted,
        *lexicon.table("also_compared").get(search.wanted, "").split(),
    )


def _is_relevant(evidence: Evidence, search: Search) -> bool:
    if not evidence.on_item and evidence.sign < 1:
        return False
    if evidence.sign == 1 or evidence.coverage >= _ON_SUBJECT:
        return True
    tree = evidence.document.tree
    titles = [tree.titles[above] for above in tree.headings_over(evidence.sentence.section)[:1]]
    return any(topic.heads(title) for topic in search.topics for title in titles)


def _column(fact: Fact) -> tuple[int, int, str, str] | None:
    return (id(fact.document), fact.sentence.section, fact.column, fact.kind) if fact.in_table else None


def _is_in_schedule(fact: Fact, listed: Sequence[Fact]) -> bool:
    """A schedule's column holds one kind of value, of items that belong together. A data sheet's holds all kinds."""
    if not fact.in_table:
        return False
    rows = [row for row in fact.document.tree.sections[fact.sentence.section].rows if not row.header]
    return sum(_column(other) == _column(fact) for other in listed) >= 0.6 * len(rows)


def _is_total(fact: Fact) -> bool:
    return bool(lexicon.pattern("total").search(fact.name))


def _terms_differ(pair: Pair) -> bool:
    """One number may be a floor or a ceiling, a rate by the day or the week, a period from one event or another."""
    for group in (("at_least", "at_most"), ("per_day", "per_week", "per_month", "per_year")):
        said = [
            {name for name in group if lexicon.pattern(name).search(f"{f.clause} {f.column}")}
            for f in (pair.first, pair.second)
        ]
        if all(said) and not said[0] & said[1]:
            return True
    starts = [_counted_from(fact) for fact in (pair.first, pair.second)]
    return all(starts) and not starts[0] & starts[1]


def _counted_from(fact: Fact) -> set[str]:
    """The events from which a period runs."""
    phrases = " ".join(lexicon.pattern("counted_from").findall(fact.clause)) if fact.kind == "duration" else ""
    return {event for event, pattern in lexicon.patterns("events").items() if pattern.search(phrases)}
