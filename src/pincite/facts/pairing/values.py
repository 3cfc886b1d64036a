"""Pair the facts of two places by what each value is for."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from pincite.facts.extraction import Fact
from pincite.facts.qualifiers import RESCALING, differing_qualifiers
from pincite.language import glossary, lexicon
from pincite.language.quantities import Agreement, Quantity
from pincite.language.terms import word_terms
from pincite.shards.sentence import Sentence

SAME_ITEM = 0.75
_RELATED = 0.25
_TIE = 0.02
_MOST_CANDIDATES = 40


@dataclass(frozen=True)
class Pair:
    first: Fact
    second: Fact
    doubtful: bool = False  # another fact with another value fits just as well
    judged: Agreement | None = None  # where more than the values was weighed

    @cached_property
    def agreement(self) -> Agreement:
        if self.judged:
            return self.judged
        values, qualifiers = self.first.agreement(self.second), differing_qualifiers(self.first, self.second)
        return "unsure" if self.doubtful or qualifiers & RESCALING or (qualifiers and values == "same") else values


class Likeness:
    """How surely two facts are about one item. Words that many of the facts share count for little."""

    def __init__(self, facts: Sequence[Fact]) -> None:
        counts = Counter(term for fact in facts for term in fact.wide_terms)
        self._weights = {term: math.log1p(len(facts) / count) for term, count in counts.items()}
        self._other_names: dict[str, list[frozenset[str]]] = {}

    def __call__(self, first: Fact, second: Fact) -> float:
        if first.kind != second.kind or (
            first.ordinals and second.ordinals and first.ordinals.isdisjoint(second.ordinals)
        ):
            return 0.0
        shared = self._weight(first.terms & second.terms)
        overlap = shared / (self._weight(first.terms | second.terms) or 1)
        held = max(self._named_in(first, second), self._named_in(second, first))
        if not (first.name and second.name):
            held = max(
                held, 0.9 * shared / (min(self._weight(first.terms), self._weight(second.terms)) or 1) * overlap**0.25
            )
        column = max(
            _share(word_terms(a.column), b.wide_terms | word_terms(b.column))
            for a, b in ((first, second), (second, first))
        )
        same_unit = isinstance(first.value, Quantity) and getattr(second.value, "unit", "") == first.value.unit
        return held + 0.2 * overlap + 0.1 * column + 0.03 * same_unit + 0.2 * bool(first.companions & second.companions)

    def _named_in(self, named: Fact, other: Fact) -> float:
        if not named.name_terms:
            return 0.0
        if named.name not in self._other_names:
            others = [
                words for phrase, words in glossary.synonyms(named.name).items() if len(phrase) >= len(named.name) - 1
            ]
            self._other_names[named.name] = [word_terms(word) for words in others for word in words]
        # Where the other fact names its own item, the rest of its words are about something else.
        near, wide = (self._weight(named.name_terms & terms) for terms in (other.terms, other.wide_terms))
        share = (0.1 * near + 0.9 * wide) / self._weight(named.name_terms)
        if other.name and not other.in_table and not named.name_terms & other.name_terms:
            share *= 0.8
        if any(terms and terms == other.name_terms for terms in self._other_names[named.name]):
            return max(share, 0.9)
        alike = [word_terms(lexicon.pattern("name_ending").sub("", named.name)), *self._other_names[named.name]]
        return max(
            share, 0.76 * (named.in_table and not other.name and any(t and t <= other.wide_terms for t in alike))
        )

    def _weight(self, terms: frozenset[str]) -> float:
        return sum(self._weights.get(term, 1.0) for term in terms)


def align(first: Sequence[Fact], second: Sequence[Fact]) -> list[Pair]:
    """One to one, the surest pairs first. A place that states an item twice has both statements paired."""
    likeness = Likeness([*first, *second])
    by_term: dict[tuple[str, str], list[int]] = defaultdict(list)
    for position, fact in enumerate(second):
        for term in {"", *fact.wide_terms}:
            by_term[fact.kind, term].append(position)
    scored = sorted(
        (-score, abs(i / len(first) - j / len(second)), i, j)
        for i, fact in enumerate(first)
        for j in _candidates(fact, by_term)
        if (score := likeness(fact, second[j])) >= SAME_ITEM
        and (fact.sentence, fact.start) != (second[j].sentence, second[j].start)
    )
    pairs: list[Pair] = []
    taken: dict[Fact, tuple[int, float]] = {}
    for score, _, i, j in scored:
        a, b = first[i], second[j]
        if a not in taken and b not in taken:
            taken[a] = taken[b] = len(pairs), score
            pairs.append(Pair(a, b))
    for score, _, i, j in scored:
        a, b = first[i], second[j]
        if (a in taken) != (b in taken):
            (position, best), spare = (taken[a], b) if a in taken else (taken[b], a)
            rival = pairs[position].second if spare is b else pairs[position].first
            if spare.name and spare.name == rival.name and spare.sentence is not rival.sentence:
                pairs.append(Pair(a, b))
            elif score - best < _TIE and spare.agreement(rival) != "same":
                pairs[position] = Pair(pairs[position].first, pairs[position].second, doubtful=True)
    return sorted(pairs, key=lambda pair: pair.first.span)


def align_on_subject(first: Sequence[Fact], second: Sequence[Fact], leads: Collection[Sentence]) -> list[Pair]:
    """For facts already known to be about the question's subject, a weaker likeness will do.

    `leads` are the sentences that best answer the question in each place.
    """
    pairs = align(first, second)
    likeness = Likeness([*first, *second])
    paired = {fact for pair in pairs for fact in (pair.first, pair.second)}
    for kind in dict.fromkeys(fact.kind for fact in first):
        ours, theirs = ([fact for fact in side if fact.kind == kind and fact not in paired] for side in (first, second))
        options = [(likeness(a, b), a, b) for a in ours for b in theirs]
        for score, a, b in sorted(options, key=lambda option: -option[0]):
            # The best sentences of the two places answer one question, whatever their words.
            both_lead = a.sentence in leads and b.sentence in leads and all(p.first.kind != kind for p in pairs)
            if not {a, b} & paired and (score >= _RELATED or (score > 0 and both_lead) or _is_choice(a)):
                rivals = [o for o in options if (o[1] is a) != (o[2] is b) and not {o[1], o[2]} & paired]
                doubtful = any(score - s < _TIE and x.agreement(y) != a.agreement(b) for s, x, y in rivals)
                pairs.append(Pair(a, b, doubtful))
                paired |= {a, b}
    return sorted(pairs, key=lambda pair: pair.first.span)


def _share(terms: frozenset[str], among: frozenset[str]) -> float:
    return len(terms & among) / len(terms) if terms else 0.0


def _candidates(fact: Fact, by_term: dict[tuple[str, str], list[int]]) -> set[int]:
    """Facts of the same kind: those that share its rarest words, and any if there are few."""
    found: set[int] = set()
    for sharing in sorted((by_term.get((fact.kind, term), []) for term in sorted({"", *fact.wide_terms})), key=len):
        if len(found) >= _MOST_CANDIDATES:
            break
        found.update(sharing[:_MOST_CANDIDATES])
    return found


def _is_choice(fact: Fact) -> bool:
    return isinstance(fact.value, str)
