"""Pair what two places say about the question's subject, in places too large or too mixed to pair as wholes."""

from collections.abc import Sequence

from pincite.facts.extraction import Fact, facts_of
from pincite.facts.pairing.values import Likeness, Pair, align_on_subject
from pincite.language import lexicon
from pincite.language.quantities import Quantity
from pincite.router.retrieval.continuations import continuation, is_blank
from pincite.router.retrieval.sentences import only_mentions
from pincite.router.route import Evidence, Hit, Search, Side

_ON_SUBJECT = 0.45
_QUOTED_AROUND = 12  # characters on each side of a value


def pair_on_subject(first: Side, second: Side, search: Search) -> tuple[list[Pair], list[Fact]]:
    if not search.own:
        return [], []
    ours = _focus(first.hits, search, ())
    theirs = _focus(second.hits, search, ours) or _repeated(ours, second, search)
    if theirs and not {fact.kind for fact in ours} & {fact.kind for fact in theirs}:
        ours = _focus(first.hits, search, theirs)
    facts = [ours := ours or _repeated(theirs, first, search), theirs]
    pairs = align_on_subject(ours, theirs, [side[0].sentence for side in facts if side])
    paired = {fact for pair in pairs for fact in (pair.first, pair.second)}
    kinds = {fact.kind for fact in facts[0]} & {fact.kind for fact in facts[1]}
    if all(pair.first.kind == "signing" for pair in pairs):  # that both count from the signing settles nothing
        kinds = {fact.kind for fact in [*ours, *theirs]}
    repeated = [f for f in [*facts[0], *facts[1]] if any(f.kind == p.kind and f.agreement(p) == "same" for p in paired)]
    return pairs, [fact for side in facts for fact in side if fact.kind in kinds and fact not in repeated]


def _focus(hits: Sequence[Hit], search: Search, opposite: Sequence[Fact]) -> list[Fact]:
    """The facts of the clause in which a place best speaks of the subject, and of the `opposite` facts."""
    ranked = sorted((e for hit in hits for e in hit.evidence if is_relevant(e, search)), key=lambda e: -e.score)
    stating = [e for e in ranked[:12] if stated_facts([e, *continuation(e)], search)]
    # What is left blank cannot be compared, and another value nearby must not stand in for it.
    if not stating or (stating[0].coverage < ranked[0].coverage and is_blank([ranked[0], *continuation(ranked[0])])):
        return []

    def fitness(evidence: Evidence) -> float:
        own = stated_facts([evidence], search)
        likeness = Likeness([*own, *opposite])
        alike = [
            0.6 + 0.3 * likeness(a, b) + 0.3 * isinstance(a.value, str)
            for a in own
            for b in opposite
            if a.kind == b.kind
        ]
        return evidence.score / 8 + evidence.coverage + max(alike, default=0.0)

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
        if e.document is best.document and is_beside(e) and e.score >= best.score - 0.7 and e.coverage >= best.coverage
    ]
    return stated_facts(list({e.sentence.number: e for e in [best, *continuation(best), *more]}.values()), search)


def stated_facts(evidence: Sequence[Evidence], search: Search) -> list[Fact]:
    return [
        fact
        for e in evidence
        for fact in facts_of(e.document, [e.sentence])
        if is_wanted(fact, search)
        and not (isinstance(fact.value, Quantity) and only_mentions(fact.sentence, fact.value, search))
    ]


def is_wanted(fact: Fact, search: Search) -> bool:
    kind = fact.value.kind if isinstance(fact.value, Quantity) else fact.kind
    if kind == "count" and search.counted and fact.kind != f"count {search.counted}":
        return False
    return search.wanted is None or kind in (
        search.wanted,
        *lexicon.table("also_compared").get(search.wanted, "").split(),
    )


def is_relevant(evidence: Evidence, search: Search) -> bool:
    return evidence.on_item and evidence.coverage >= _ON_SUBJECT


def _repeated(facts: Sequence[Fact], side: Side, search: Search) -> list[Fact]:
    """The same words in the other place, where they may stand without the item's name."""
    for fact in facts[:1]:
        start, end = fact.sentence.start + max(0, fact.start - _QUOTED_AROUND // 2), fact.span[1] + _QUOTED_AROUND
        words = fact.document.parse.text[start : min(end, fact.sentence.end)]
        for target in side.targets if len(words) > _QUOTED_AROUND + fact.end - fact.start else ():
            if (at := target.document.parse.text.find(words, target.start, target.end)) >= 0:
                return stated_facts(
                    [Evidence(target.document, s) for s in target.document.sentences(at, at + 1)], search
                )
    return []
