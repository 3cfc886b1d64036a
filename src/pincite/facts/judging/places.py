"""Judge what two places say on a subject, however each words it."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from pincite.backends.reader.model import ReaderModel
from pincite.facts.judging.asked import Half, halves_asked
from pincite.facts.judging.asked_values import value_signals, values_and_codes
from pincite.facts.judging.differences import is_comparable, limbs_of
from pincite.facts.judging.statements import Judged, Match, judge_statement, likeliest, matches_of, with_judge
from pincite.facts.judging.verdict import judged_on_subject
from pincite.facts.pairing.meaning import Finder, as_statement
from pincite.language import lexicon
from pincite.language.folding import fold
from pincite.language.quantities import agreement
from pincite.language.terms import word_terms
from pincite.model.constraints import Constraints
from pincite.router.query.search import build_search
from pincite.router.retrieval.sides import without
from pincite.router.route import Evidence, NamedPlace, Query, Target
from pincite.shards.document import OpenDocument

_MOST_STATEMENTS, _MOST_SOUGHT, _MOST_FOUND, _MOST_ANSWERS = 3, 2, 3, 2  # sentences
_AS_GOOD, _CLOSE, _FAR_BEHIND = 1.0, 2.5, 8.0  # logits behind the best
_PASSAGES_ON_SUBJECT, _PASSAGES_FOR_A_HALF = 12, 5
_MOST_SEEN_FOR_A_VALUE = 12
_SHORT_FILE = 6000  # characters: a schedule or a summary, in which the statement that is meant is seldom mistaken
MOST_STATEMENTS_OF_A_PLACE = 24
_SURE_UNASKED = 0.9  # nobody has said that the other place speaks of it at all
_NAMED = re.compile(r"([^:]{2,60}): ?\S")
_ON_SUBJECT = ("relevance", "cited", "coverage", "said", "other_item", "no_value_of_its_own", "explained", "meant")


class SubjectJudge:
    def __init__(self, model: ReaderModel, query: Query, subject: str, pulse: Callable[[], None]) -> None:
        self._model = model
        self._finder = partial(Finder, model, documents=query.documents, pulse=pulse)
        self._subject, self._kept = self._finder(subject, "text"), partial(_without_other_items, word_terms(subject))
        self._halves = [(Half(words), self._finder(words, "text")) for words in halves_asked(query)]
        self._asking = {"one_place": float(len(query.places) == 1), "no_place": float(not query.places)}

    def judge(self, first: Sequence[Target], second: Sequence[Target]) -> Judged:
        return judged_on_subject(with_judge(self.matches(first, second), self._model))

    def matches(self, first: Sequence[Target], second: Sequence[Target]) -> list[Match]:
        """Either place may be the only one with the subject's words, so the best of each is sought in the other."""
        smaller, larger = sorted((first, second), key=_size)
        ours = self._subject.best(smaller, _PASSAGES_ON_SUBJECT)
        theirs = ours if smaller == larger else self._subject.best(larger, _PASSAGES_ON_SUBJECT)
        if not (ours and theirs):
            return []
        stated, answers = _close(ours, _MOST_STATEMENTS), _close(theirs, _MOST_ANSWERS)
        if smaller != larger and (len(stated) > 1 or stated[0].signals["relevance"] < 0):
            echoes = self._finder(self._statement(answers[0]), "statement").best(_apart_from(answers[0], smaller))
            stated += [self._subject.scored(own) for own in echoes[:1] if not _is_among(own, stated)]
        described = self._described(larger)
        if smaller == larger:  # no place is known, so either statement may be one that a half describes
            stated += [own for own in described[:_MOST_SOUGHT] if not _is_among(own, stated)]
        matches: list[Match] = []
        for order, own in enumerate(stated):
            is_sought = order < _MOST_SOUGHT and ours[0].score - own.score <= _AS_GOOD
            others = [*answers[: 1 + is_sought], *(described if is_sought or _is_among(own, described) else ())]
            others += _with_such_a_value(own, theirs) if is_sought else []
            for match in self._held_against(own, _apart_from(own, larger), others, is_sought):
                other = self._subject.scored(match.evidence)
                paired, stance = value_signals(self._subject.scorer, own, other)
                pairing = {
                    **match.pairing,
                    **paired,
                    **self._on_subject("stated", own, ours[0]),
                    **self._on_subject("subject", other, theirs[0]),
                    **self._as_described(own, other, smaller == larger),
                    **self._asking,
                    "short_file": float(own.document is not other.document and _size(smaller) <= _SHORT_FILE),
                    "first_stated": float(_is_among(ours[0], [own, other])),
                    "both_first": float(
                        _is_among(ours[0], [own]) and _is_among(other, theirs[: 1 + (smaller == larger)])
                    ),
                }
                stance = {**match.stance, **stance}
                matches.append(replace(match, pairing=pairing, stance=stance, function="same_subject", stated=own))
        return matches

    def _described(self, place: Sequence[Target]) -> list[Evidence]:
        """For each half of the question: what answers it, and what is on the subject under a heading that it names."""
        found = [own for _, finder in self._halves for own in finder.best(place, _PASSAGES_FOR_A_HALF)[:1]]
        for half, _ in self._halves:
            found += self._subject.best(half.headed(place), _PASSAGES_FOR_A_HALF)[:1]
        return [self._subject.scored(own) for at, own in enumerate(found) if not _is_among(own, found[:at])]

    def _as_described(self, first: Evidence, second: Evidence, either_way: bool) -> dict[str, float]:
        """How well each half has a sentence of its own."""
        if not self._halves:
            return {}

        def fit(pair: Sequence[Evidence]) -> dict[str, float]:
            each = list(zip(self._halves, pair, strict=False))
            read = [finder.scored(own).signals for (_, finder), own in each]
            held = [half.share_in(own) for (half, _), own in each]
            return {
                "halves_held": sum(held) / len(held),
                "half_least_held": min(held),
                "halves_relevance": sum(own["relevance"] for own in read) / len(read),
                "halves_heading": max(half.heads(own) for (half, _), own in each),
            }

        orders = [(second, first), (first, second)][: 1 + (either_way or len(self._halves) > 1)]
        return {"halves": 1.0, **max(map(fit, orders), key=lambda own: own["halves_held"])}

    def _statement(self, found: Evidence) -> str:
        return as_statement(found, self._kept(found))

    def _held_against(
        self, stated: Evidence, place: Sequence[Target], answers: Sequence[Evidence], is_sought: bool
    ) -> list[Match]:
        statement = self._statement(stated)
        finder = self._finder(statement, "statement")
        ranked = finder.best(place) if is_sought else []
        found = likeliest(ranked)[:_MOST_FOUND]
        answers = [*answers, *_with_such_a_value(stated, ranked)]
        for own in (own for own in answers if any(t.holds(own.document, own.sentence.end - 1) for t in place)):
            found += [] if _is_among(own, found) else [finder.scored(own)]
        return matches_of(statement, finder, found, kept=self._kept)

    def _on_subject(self, side: str, found: Evidence, best: Evidence) -> dict[str, float]:
        signals = {name: found.signals[name] for name in _ON_SUBJECT}
        signals["behind"] = min(_FAR_BEHIND, max(0.0, best.score - found.score))
        signals["closeness"] = self._subject.closeness(found)
        signals["has_value"] = float(bool(found.sentence.quantities))
        signals["heading"] = float(found.signals["heading"] or found.signals["lead_in"])
        return {f"{side}_{name}": value for name, value in signals.items()}


def _close(ranked: Sequence[Evidence], most: int) -> list[Evidence]:
    return [found for found in ranked[:most] if ranked[0].score - found.score <= _CLOSE]


def _with_such_a_value(stated: Evidence, ranked: Sequence[Evidence]) -> list[Evidence]:
    """The best that repeats one of its values, and the best that gives another: copies must not crowd that one out."""
    ours, best = values_and_codes(stated.sentence.folded), dict[bool, Evidence]()
    for found in ranked[:_MOST_SEEN_FOR_A_VALUE] if ours else ():
        pairs = [(a, b) for a in ours for b in values_and_codes(found.sentence.folded) if is_comparable(a, b)]
        if pairs and not _is_among(found, [stated]) and ranked[0].score - found.score <= _FAR_BEHIND:
            best.setdefault(any(agreement(*pair) == "same" for pair in pairs), found)
    return list(best.values())


def _is_among(found: Evidence, others: Sequence[Evidence]) -> bool:
    return any(own.document is found.document and own.sentence.number == found.sentence.number for own in others)


def judge_wholes(
    model: ReaderModel,
    documents: Sequence[OpenDocument],
    first: Sequence[Target],
    second: Sequence[Target],
    pulse: Callable[[], None],
) -> Judged:
    """With no subject, each statement of the smaller place is looked for in the other, if they are few."""
    first, second = sorted((first, second), key=_size)
    stated = list(islice(statements_in(first), MOST_STATEMENTS_OF_A_PLACE + 1))
    if not stated or len(stated) > MOST_STATEMENTS_OF_A_PLACE:
        return Judged("unsure", "not_found", 1.0, ())
    results = [held_against(own, model, documents, second, pulse) for own in stated]
    if conflicts := [result for result in results if result.outcome == "conflicts"]:
        conflicts.sort(key=lambda result: -result.confidence)
        return replace(conflicts[0], matches=tuple(result.matches[0] for result in conflicts))
    weakest = min(results, key=lambda result: (result.outcome == "agrees", result.confidence))
    # The larger place may say more, so that these statements agreeing shows little.
    is_alike = len(list(islice(statements_in(second), len(stated) + 1))) <= len(stated)
    return weakest if weakest.outcome == "agrees" and is_alike else replace(weakest, outcome="unsure")


def held_against(
    stated: Evidence,
    model: ReaderModel,
    documents: Sequence[OpenDocument],
    place: Sequence[Target],
    pulse: Callable[[], None],
) -> Judged:
    """A named row that finds no partner by its words is looked for again, with its name as the subject."""
    statement = as_statement(stated)
    result = judge_statement(statement, documents, model, within=place, pulse=pulse)
    if result.leaning == "not_found" and (named := _NAMED.match(statement)):
        row = (Target(stated.document, stated.sentence.start, stated.sentence.end, -1),)
        places = (NamedPlace("", (0, 0), row, numbered=True),)
        query = Query("", False, Constraints(), build_search(""), tuple(documents), places)
        again = SubjectJudge(model, query, fold(named[1]), pulse).judge(row, place)
        if again.outcome == "conflicts" and again.confidence >= _SURE_UNASKED:
            return again
    return replace(result, matches=tuple(replace(match, stated=stated) for match in result.matches))


def statements_in(place: Sequence[Target]) -> Iterator[Evidence]:
    """Its sentences and rows, without headings, header rows, lead-ins, pointers and blanks."""
    for target in place:
        tree = target.document.tree
        for own in target.document.sentences(target.start, target.end):
            is_header = own.row >= 0 and tree.sections[own.section].rows[own.row].header
            is_empty = own.unticked or own.stands_for_value or len(word_terms(own.folded)) < 2
            if not (is_header or is_empty or tree.is_heading(own.section)):
                yield Evidence(target.document, own)


def _size(place: Sequence[Target]) -> int:
    return sum(target.end - target.start for target in place)


def _apart_from(found: Evidence, place: Sequence[Target]) -> list[Target]:
    """A clause is not compared with itself: the place without the sentence's paragraph or row."""
    section = found.document.tree.sections[found.sentence.section]
    unit = section.rows[found.sentence.row] if found.sentence.row >= 0 else section
    return list(without(place, [Target(found.document, unit.start, unit.end, -1)]))


def _without_other_items(subject: frozenset[str], found: Evidence) -> str:
    """Where one limb names the subject and another an item of its own, the other is blanked out."""
    text = found.sentence.folded
    named = {
        limb: word_terms(item[1])
        for limb in limbs_of(text)
        if (item := lexicon.pattern("item_in_words").fullmatch(text, *limb))
    }
    if any(2 * len(name & subject) > len(subject) for name in named.values()):
        for start, end in (limb for limb, name in named.items() if not name & subject):
            text = text[:start] + " " * (end - start) + text[end:]
    return text
