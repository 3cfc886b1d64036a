"""Fit the functions that pair and judge statements. Schedules are read only on documents that are held out.

On the others, a statement still shows what the differences that code sees are worth.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from pincite.facts.consistency import Judgement, by_values, places_compared, value_signals
from pincite.facts.judging.asked import subject_asked
from pincite.facts.judging.differences import differences
from pincite.facts.judging.places import SubjectJudge
from pincite.facts.judging.statements import (
    OUTCOMES,
    Match,
    Outcome,
    Signals,
    judge_statement,
    judged,
    judges_signals,
    matches_of,
    outcome_signals,
    stance_signals,
    wholes,
    with_judge,
)
from pincite.facts.judging.verdict import (
    agreeing_signals,
    choice_signals,
    judged_on_subject,
    on_the_point,
    verdict_signals,
)
from pincite.facts.pairing.meaning import Finder, as_statement
from pincite.language.folding import plain
from pincite.router.route import Evidence, Route, Target
from pincite.router.router import QueryRouter
from training import linear
from training.corpus import Corpus
from training.fit_answers import Fitting
from training.verdict_cases import OFF_SUBJECT, Case, Cases

_PARTS = 5  # of the documents, for cross-validation
_OWN_WEIGHT = 2  # the schedules and repeats are closer to what is compared than the reader's labels are
_REPEATS = ("repeats", "asked")
_VERDICTS = {"consistent": "agrees", "conflict": "conflicts", "overridden": "conflicts"}


@dataclass(frozen=True)
class Read:
    """A question, or a row of its schedule, with the matches found for it."""

    case: Case
    function: str  # "subject" or "statement"
    source: str
    outcome: Outcome
    matches: Sequence[Match]

    def is_gold(self, match: Match) -> bool:
        if match.stated:
            return _are_gold(self.case, match.stated, match.evidence)
        return _is_in(match.evidence, self.case.second)

    @property
    def found(self) -> Outcome:
        """Without the right sentence among its matches, no verdict is right."""
        return self.outcome if any(map(self.is_gold, self.matches)) else "not_found"


@dataclass(frozen=True)
class Stance:
    file: str
    signals: Signals
    agrees: bool


class VerdictFitting:
    def __init__(self, corpus: Corpus, work: Path) -> None:
        self._corpus, self._examples = corpus, corpus.examples()
        self._held_out = corpus.held_out
        (fitting := Fitting(corpus, work)).remember()
        self._model, written = fitting.model, Cases(corpus, work)
        schedules = list(written.schedules())
        self._cases = [*schedules, *written.off_subject(schedules), *written.repeats()]
        # Too few documents that are held out say things twice, and the models were taught no such question.
        asked = (own for own in self._cases if own.is_asked and (own.file in self._held_out or own.source in _REPEATS))
        self._asked = [(case, _route(case)) for case in asked]

    def questions(self) -> Iterator[Read]:
        for case, route in self._asked:
            judge = route and SubjectJudge(self._model, route.query, subject_asked(route.query), lambda: None)
            matches = [match for places in places_compared(route) for match in judge.matches(*places)] if route else []
            yield Read(case, "subject", case.source, case.outcome, with_judge(matches, self._model))

    def rows(self) -> Iterator[Read]:
        """Each row as if nothing had been asked; and without its clause, as if the contract were silent."""
        for case in (case for case, _ in self._asked if case.source not in (*_REPEATS, OFF_SUBJECT)):
            statement, within = as_statement(_first(case.first)), wholes(case.documents[:1])
            matches = judge_statement(statement, case.documents, self._model, within=within).matches
            yield (read := Read(case, "statement", f"rows of {case.source}", case.outcome, matches))
            others = [match for match in matches if not read.is_gold(match)]
            if others and "tender" not in case.file:  # a tender would say it again elsewhere
                lead = min(match.pairing["behind"] for match in others)
                others = [replace(m, pairing={**m.pairing, "behind": m.pairing["behind"] - lead}) for m in others]
                yield Read(case, "statement", "silent", "not_found", others)

    def stances(self) -> Iterator[Stance]:
        """Of each statement against its own evidence."""
        for case in (case for case in self._cases if case.second):
            words, is_read = as_statement(_first(case.first)), case.file in self._held_out
            signals = self._read(words, _first(case.second)) if is_read else _unread(words, _first(case.second), False)
            yield from [Stance(case.file, signals, case.outcome == "agrees")] * _OWN_WEIGHT
        for example in self._examples:
            if example.form == "statement" and not example.file.startswith("room/"):
                found = _first([Target(self._corpus.document(example.file), *example.evidence[0][0], -1)])
                yield Stance(example.file, _unread(plain(example.question), found, True), bool(example.yes))

    def _read(self, words: str, found: Evidence) -> Signals:
        finder = Finder(self._model, words, "statement", [found.document], lambda: None)
        return with_judge(matches_of(words, finder, [finder.scored(found)]), self._model)[0].stance

    def fit_by_values(self) -> None:
        judged_cases = [(case, by_values(route)) for case, route in self._asked if route]
        rows = [
            (value_signals(own), _cites(own, case) and _VERDICTS.get(own.verdict or "", case.outcome) == case.outcome)
            for case, own in judged_cases
        ]
        _store_chance("by_values", rows, 1)


def fit_verdicts(corpus: Corpus, work: Path) -> None:
    fitting = VerdictFitting(corpus, work)
    stances, reads = list(fitting.stances()), [*fitting.questions(), *fitting.rows()]
    cross_validate(stances, reads)
    fit(stances, reads)
    fitting.fit_by_values()


def _unread(words: str, found: Evidence, is_rule: bool) -> Signals:
    return stance_signals({**differences(words, found, found.sentence.folded, None, is_rule), "unread": 1.0})


def cross_validate(stances: Sequence[Stance], reads: Sequence[Read]) -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    files = sorted({read.case.file for read in reads})
    for left_out in (files[part::_PARTS] for part in range(_PARTS)):
        fit([own for own in stances if own.file not in left_out], [r for r in reads if r.case.file not in left_out])
        for read in (read for read in reads if read.case.file in left_out):
            result = (judged_on_subject if read.function == "subject" else judged)(read.matches)
            _count(counts[read.source], result.outcome, read.outcome, any(map(read.is_gold, result.shown)))
    print("on documents that were not fitted on")
    for source, own in counts.items():
        shares = (f"{name}={count / own['all']:.3f}" for name, count in own.items() if name != "all")
        print(f"  {source} ({own['all']}):", *shares)


def fit(stances: Sequence[Stance], reads: Sequence[Read]) -> None:
    _store_twice("agrees", [(own.signals, own.agrees) for own in stances])
    rows, asked = (
        [read for read in reads if read.function == own and read.matches] for own in ("statement", "subject")
    )
    for function, own in (("same_term", rows), ("same_subject", asked)):
        _store_twice(function, [(match.pairing, read.is_gold(match)) for read in own for match in read.matches])
    _store_outcomes("statement", [(outcome_signals(read.matches), read.found) for read in rows], 1)
    _fit_subjects([replace(read, matches=own) for read in asked if (own := on_the_point(read.matches))])


def _fit_subjects(reads: Sequence[Read]) -> None:
    gold = [list(map(read.is_gold, read.matches)) for read in reads]
    choices = [
        ([*map(choice_signals, r.matches), {}], [*own, not any(own)]) for r, own in zip(reads, gold, strict=True)
    ]
    _store("pair_meant", _fitted(choices, 6))
    stances = [(agreeing_signals(m), r.outcome == "agrees") for r in reads for m in r.matches if r.is_gold(m)]
    _store_chance("pair_agrees", stances, 2.5)
    _store_outcomes("subject", [(verdict_signals(read.matches), read.outcome) for read in reads], 1.5)


def _store_outcomes(function: str, rows: Sequence[tuple[Signals, Outcome]], penalty: float) -> None:
    weights = _fitted([(_by_outcome(own), [name == truth for name in OUTCOMES]) for own, truth in rows], penalty)
    for name in OUTCOMES:
        its = {key.partition(":")[2]: weight for key, weight in weights.items() if key.startswith(f"{name}:")}
        _store(f"{function}_{name}", its)


def _store_twice(function: str, rows: Sequence[tuple[Signals, bool]]) -> None:
    """Without the judge, and then the judge against that."""
    _store_chance(function, [({k: own[k] for k in own if not k.startswith("judge_")}, y) for own, y in rows], 4)
    heard = [(judges_signals(function, own), right) for own, right in rows]
    _store_chance(f"{function}_with_judge", [row for row in heard if row[0]], 1)


def _by_outcome(signals: Signals) -> list[Signals]:
    return [{f"{name}:{signal}": value for signal, value in signals.items()} for name in OUTCOMES]


def _route(case: Case) -> Route | None:
    router = QueryRouter(lambda: None)
    route = router.retrieve(router.understand(case.question, case.documents))
    is_understood = route.query.constraints.intent == "compare" and not route.settled and subject_asked(route.query)
    return route if is_understood else None


def _first(place: Sequence[Target]) -> Evidence:
    return Evidence(place[0].document, next(place[0].document.sentences(place[0].start, place[0].end)))


def _is_in(found: Evidence, gold: Sequence[Target]) -> bool:
    sentence = found.sentence
    return any(own.document is found.document and own.start < sentence.end and sentence.start < own.end for own in gold)


def _are_gold(case: Case, first: Evidence, second: Evidence) -> bool:
    """Where no two places are named, any two of the statements will do."""
    gold = (*case.first, *case.second)
    return bool(case.second) and _is_in(first, gold) and _is_in(second, gold)


def _cites(judgement: Judgement, case: Case) -> bool:
    pairs = ((pair.first, pair.second) for pair in judgement.pairs)
    return any(_are_gold(case, *(Evidence(fact.document, fact.sentence) for fact in pair)) for pair in pairs)


def _fitted(groups: Sequence[tuple[Sequence[Signals], Sequence[bool]]], penalty: float) -> dict[str, float]:
    names = sorted({name for rows, _ in groups for row in rows for name in row})
    return linear.fit_choice([(linear.table(rows, names), np.array(right)) for rows, right in groups], names, penalty)


def _store_chance(function: str, rows: Sequence[tuple[Signals, bool]], penalty: float) -> None:
    _store(function, _fitted([([signals, {}], [right, not right]) for signals, right in rows], penalty))


def _store(function: str, weights: Mapping[str, float]) -> None:
    linear.store(f"verdicts/{function}", weights)


def _count(counts: Counter[str], said: str, truth: Outcome, cited: bool) -> None:
    counts["all"] += 1
    counts["right"] += said == truth and (cited or truth == "not_found")
    counts["falsely_agrees"] += said == "agrees" != truth
    counts["falsely_conflicts"] += said == "conflicts" != truth
