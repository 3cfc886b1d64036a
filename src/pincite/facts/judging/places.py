"""Judge what two places say on a subject, however each words it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from pincite.backends.reader.model import ReaderModel
from pincite.facts.judging.differences import limbs_of
from pincite.facts.judging.statements import Judged, Match, judge_statement, judged, likeliest, matches_of, with_judge
from pincite.facts.judging.words import WORDS
from pincite.facts.pairing.meaning import Finder, as_statement
from pincite.language import lexicon
from pincite.language.folding import fold
from pincite.language.terms import word_terms
from pincite.router.query.amendment_names import own_names
from pincite.router.query.comparing import narrowed_to_subject
from pincite.router.retrieval.sides import without
from pincite.router.route import Evidence, Query, Target
from pincite.shards.document import OpenDocument

_MOST_STATEMENTS, _MOST_SOUGHT, _MOST_FOUND, _MOST_ANSWERS = 3, 2, 3, 2  # sentences
_AS_GOOD, _CLOSE, _FAR_BEHIND = 1.0, 2.5, 8.0  # logits behind the best
_PASSAGES_ON_SUBJECT = 12
MOST_STATEMENTS_OF_A_PLACE = 24
_ON_SUBJECT = ("relevance", "cited", "coverage", "said", "other_item", "no_value_of_its_own", "explained", "meant")


def subject_asked(query: Query) -> str:
    """What is left of the question without its places and its frame; nothing if it asks about whole places."""
    parts, left = [], narrowed_to_subject(fold(query.asked), fold(query.question))
    for part in left.translate(str.maketrans('?!。、:;《》"', ",,,,,,,,,")).split(","):
        while (shorter := _unframed(part)) != part:
            part = shorter
        parts.append(part)
    parts = [part for part in parts if word_terms(part)]
    # What is left of "the reseller agreement" names a document.
    titles = word_terms(",".join(name for document in query.documents for name in own_names(document)))
    subject = ", ".join([part for part in parts if not word_terms(part) <= titles] or parts)
    return subject if query.search.own else ""


def _unframed(words: str) -> str:
    words = words.strip(" .'-()").removeprefix("s ")
    edges = [found for found in WORDS["frame"].finditer(words) if not found.start() or found.end() == len(words)]
    return words[: edges[0].start()] + words[edges[0].end() :] if edges else words


class SubjectJudge:
    def __init__(self, model: ReaderModel, query: Query, subject: str, pulse: Callable[[], None]) -> None:
        self._model = model
        self._finder = partial(Finder, model, documents=query.documents, pulse=pulse)
        self._subject, self._kept = self._finder(subject, "text"), partial(_without_other_items, word_terms(subject))

    def judge(self, first: Sequence[Target], second: Sequence[Target]) -> Judged:
        return judged(with_judge(self.matches(first, second), self._model), "subject")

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
        matches: list[Match] = []
        for order, own in enumerate(stated):
            is_sought = order < _MOST_SOUGHT and ours[0].score - own.score <= _AS_GOOD
            for match in self._held_against(own, _apart_from(own, larger), answers[: 1 + is_sought], is_sought):
                other = self._subject.scored(match.evidence)
                on_subject = self._on_subject("stated", own, ours[0]) | self._on_subject("subject", other, theirs[0])
                pairing = {**match.pairing, **on_subject, "first_stated": float(_is_among(ours[0], [own, other]))}
                matches.append(replace(match, pairing=pairing, function="same_subject", stated=own))
        return matches

    def _statement(self, found: Evidence) -> str:
        return as_statement(found, self._kept(found))

    def _held_against(
        self, stated: Evidence, place: Sequence[Target], answers: Sequence[Evidence], is_sought: bool
    ) -> list[Match]:
        statement = self._statement(stated)
        finder = self._finder(statement, "statement")
        found = likeliest(finder.best(place))[:_MOST_FOUND] if is_sought else []
        inside = (own for own in answers if any(t.holds(own.document, own.sentence.end - 1) for t in place))
        found += [finder.scored(own) for own in inside if not _is_among(own, found)]
        return matches_of(statement, finder, found, kept=self._kept)

    def _on_subject(self, side: str, found: Evidence, best: Evidence) -> dict[str, float]:
        signals = {name: found.signals[name] for name in _ON_SUBJECT}
        signals["behind"] = min(_FAR_BEHIND, max(0.0, best.score - found.score))
        signals["closeness"] = self._subject.closeness(found)
        return {f"{side}_{name}": value for name, value in signals.items()}


def _close(ranked: Sequence[Evidence], most: int) -> list[Evidence]:
    return [found for found in ranked[:most] if ranked[0].score - found.score <= _CLOSE]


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
    result = judge_statement(as_statement(stated), documents, model, within=place, pulse=pulse)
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
