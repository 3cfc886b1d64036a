"""Fit what stands on the reader's scores. Only documents that it was not trained on can tell what they are worth."""

import shelve
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from unittest.mock import patch
from zlib import crc32

import numpy as np

from pincite.answer.decision import OUTCOMES, decide
from pincite.answer.readers import expressions
from pincite.answer.readers.companions import may_be_list
from pincite.answer.readers.contenders import contender_rows
from pincite.answer.readers.extractive import best_first, companion_rows, read_with, readings
from pincite.answer.readers.onward import onward_rows
from pincite.answer.readers.polarity import cue_signals, polarity_signals
from pincite.answer.readers.reading import Reading
from pincite.answer.readers.stating import marked_value
from pincite.backends.reader.judge import Stance
from pincite.backends.reader.loading import CHANGES, JUDGE_CHANGES, ReaderLoader
from pincite.backends.reader.model import Narrow, Read, ReaderModel
from pincite.backends.reader.shape import STAGES
from pincite.context.scoring import Scorer
from pincite.language.folding import plain
from pincite.router.retrieval.ranking import rank
from pincite.router.route import Evidence, Query, Route, Target
from pincite.router.router import QueryRouter
from training import linear
from training.corpus import Corpus, Example
from training.fit_retrieval import fit_passages, gold_passages, is_gold, sample, search_of
from training.grading import is_result, is_value, outcome

Signals = Mapping[str, float]
_WRITTEN, _TOPICS, _CALCULATIONS, _LISTS, _FOR_STAGES, _FOR_PASSAGES = 240, 170, 200, 70, 360, 900
_YES_OR_NO, _VALUES, _HOPS, _OVERDRAWN = 500, 800, 100, 4
_AS_PEOPLE_ASK = 3  # the weight of the practice set in the decision: our own questions keep closer to the text


class _Remembering(ReaderModel):
    """Reading is slow, and each function is fitted on what the one before it chose."""

    memory: shelve.Shelf[list[float | Read]]  # for a question and a passage, what each stage so far has given
    stances: shelve.Shelf[Stance | None]

    def read(self, question: str, passages: Sequence[tuple[str, str]], narrow: Narrow | None = None) -> dict[int, Read]:
        keys = [sha256(repr((question, passage)).encode()).hexdigest() for passage in passages]
        given, pairs = {at: self.memory.get(key, []) for at, key in enumerate(keys)}, {}
        for stage in range(len(STAGES)):
            new = [at for at, own in given.items() if len(own) <= stage]
            pairs |= {at: self._pair(question, *passages[at]) for at in new if at not in pairs}
            for earlier in range(stage + 1):
                self._advance([pairs[at] for at in new if len(pairs[at].exits) == earlier], earlier)
            for at in new:
                last = [self._read(pairs[at])] if stage + 1 == len(STAGES) else []
                given[at] = self.memory[keys[at]] = [*pairs[at].exits, *last]
            if narrow and given and stage + 1 < len(STAGES):
                given = {at: given[at] for at in narrow(stage, list(given), [own[stage] for own in given.values()])}
        return {at: own[-1] for at, own in given.items()}

    def judged(self, pairs: Sequence[tuple[str, str]]) -> Sequence[Stance | None]:
        keys = [sha256(repr(pair).encode()).hexdigest() for pair in pairs]
        new = {key: pair for key, pair in zip(keys, pairs, strict=True) if key not in self.stances}
        self.stances.update(zip(new, super().judged(list(new.values())), strict=True))
        return [self.stances[key] for key in keys]


@dataclass
class Case:
    example: Example
    route: Route
    model: ReaderModel | None

    def scorer(self) -> Scorer:
        return Scorer(self.model, self.route.query)


class Fitting:
    def __init__(self, corpus: Corpus, work: Path) -> None:
        self.corpus, self.held_out, self._work = corpus, corpus.held_out, work
        # A calculation whose operands are not labelled only teaches the reader to hear one.
        graded = (own for own in corpus.examples() if own.operands or not own.operation)
        self.every = [example for example in graded if example.form != "statement"]
        self.examples = [example for example in self.every if example.file in self.held_out]
        self.asked = corpus.asked()  # those on the reader's own documents are all calculations
        (loader := ReaderLoader(corpus.settings)).fetch()
        self.model = loader()

    def remember(self) -> None:
        self.model.__class__ = _Remembering
        self.model.memory, self.model.stances = (
            shelve.open(self._work / f"{name}-{crc32(changes.read_bytes()):08x}")  # noqa: SIM115
            for name, changes in (("reads", CHANGES), ("stances", JUDGE_CHANGES))
        )

    def cases(self, examples: Sequence[Example], with_model: bool = True) -> list[Case]:
        cases, model = [], self.model if with_model else None
        router = QueryRouter(lambda: model)
        for example in examples:
            route = router.retrieve(router.understand(example.question, [self.corpus.document(example.file)]))
            if route.candidates and not route.settled:
                cases.append(Case(example, route, model))
        return cases

    def chosen(self, times: int = 1) -> list[Example]:
        def where(test: Callable[[Example], bool], count: int) -> list[Example]:
            return sample([example for example in self.examples if test(example)], count)

        written = where(
            lambda e: e.source == "written" and not e.hops and not e.file.startswith("written/"), times * _WRITTEN
        )
        # Every kind of clause was labelled in every contract, but people mostly ask for those that are there.
        topics = where(lambda e: e.source == "topic", _TOPICS)
        present = where(lambda e: e.source == "topic" and bool(e.evidence) and e not in topics, _TOPICS)
        asked = [example for example in self.asked if example.file in self.held_out]
        return [*where(lambda e: e.source == "practice" or e.hops, 1000), *asked, *written, *topics, *present]

    def of_form(self, form: str, count: int) -> list[Example]:
        return sample([example for example in self.examples if example.form == form], count)

    def fit_passages(self) -> None:
        examples = sample([example for example in self.chosen() if example.evidence], _FOR_PASSAGES)
        searches = [search_of(own, self.model.understand(plain(own.question)).terms) for own in examples]
        fit_passages(self.corpus, examples, searches, "passages_with_model")

    def fit_stages(self) -> None:
        stages: dict[int, list[tuple[list[Signals], list[bool]]]] = defaultdict(list)
        for case in self.cases(sample([own for own in self.chosen() if own.evidence], _FOR_STAGES)):
            gold, scorer = gold_passages(self.corpus, case.example), case.scorer()
            scorer.ranked(case.route.candidates)
            for stage, seen in enumerate(scorer.stages):
                stages[stage].append(([signals for _, signals in seen], [hit.passage in gold for hit, _ in seen]))
        for stage, groups in stages.items():
            _choice(f"stage{stage}", groups)

    def fit_sentences(self, cases: Sequence[Case]) -> None:
        ranked = ((case, best_first(case.scorer().ranked(case.route.candidates))) for case in cases)
        groups = [([e.signals for e in own], [is_gold(case.example, e) for e in own]) for case, own in ranked]
        _choice("sentences_with_model", groups, penalty=4)

    def fit_contenders(self, cases: Sequence[Case]) -> None:
        groups = []
        for case in (case for case in cases if case.example.evidence):
            scorer = case.scorer()
            rows = contender_rows(scorer, best_first(scorer.ranked(case.route.candidates)))
            groups.append(([signals for _, signals in rows], [is_gold(case.example, found) for found, _ in rows]))
        _choice("contenders", groups)

    def fit_onward(self, cases: Sequence[Case]) -> None:
        """Where the evidence is a pointer and its target, only the target answers."""
        groups = []
        for case in (case for case in cases if case.example.evidence):
            scorer, example = case.scorer(), case.example
            ranked = best_first(scorer.ranked(case.route.candidates))
            answer = replace(example, evidence=(example.evidence[0][1:],)) if example.hops else example
            stays = is_gold(answer, ranked[0])
            rows = onward_rows(scorer, ranked)
            right = [bool(found and not stays and is_gold(answer, found)) for found, _ in rows[1:]]
            times = 1 if example.hops else _OVERDRAWN  # as with calculations
            groups += [([signals for _, signals in rows], [stays, *right])] * times * bool(right)
        _choice("onward", groups)

    def fit_companions(self, cases: Sequence[Case], suffix: str) -> None:
        groups = defaultdict(list)
        for case in (case for case in cases if case.example.evidence and case.route.query.form != "calculation"):
            scorer = case.scorer()
            ranked = best_first(scorer.ranked(case.route.candidates))
            # Where the lead is right and all that is needed, a repeat of it elsewhere is not worth citing.
            needed = [g for g in case.example.evidence if is_gold(replace(case.example, evidence=(g,)), ranked[0])]
            example = replace(case.example, evidence=tuple(needed[:1]) or case.example.evidence)
            is_list = may_be_list(case.route.query, ranked[0])
            for found, signals in companion_rows(scorer, ranked[0], ranked):
                right = is_gold(example, found)
                groups["items" if is_list else "companions"].append(([signals, {}], [right, not right]))
        for function, own in groups.items():
            _choice(f"{function}_{suffix}", own, penalty=2)

    def fit_calculations(self, cases: Sequence[Case]) -> None:
        groups = []
        for case in (case for case in cases if expressions.may_be_wanted(case.route.query)):
            scorer, document = case.scorer(), self.corpus.document(case.example.file)
            rows = expressions.options(scorer, best_first(scorer.ranked(case.route.candidates)))
            wanted = case.example.form == "calculation"
            right = [bool(own and wanted and is_result(case.example, document, own)) for own, _ in rows]
            right = [is_right or not (own or any(right)) for (own, _), is_right in zip(rows, right, strict=True)]
            # Calculations were drawn more often than people ask them.
            groups += [([own for _, own in rows], right)] * (1 if wanted else _OVERDRAWN // 2)
        # Its signals are many and its cases few, and the decision is then fitted on those same cases.
        _choice("calculations", groups, penalty=6)

    def fit_values(self, cases: Sequence[Case]) -> None:
        """On sentences that are the evidence. A question that wants prose or a list is not answered by a value."""
        groups = []
        for case in (case for case in cases if case.example.values or case.example.form in ("text", "list")):
            scorer, document = case.scorer(), self.corpus.document(case.example.file)
            gold = [e for e in best_first(scorer.ranked(case.route.candidates)) if is_gold(case.example, e)]
            if gold and (marked := marked_value(scorer, gold[0])):
                right = is_value(case.example, document, marked[0])
                groups.append(([marked[1], {}], [right, not right]))
        _choice("value", groups, penalty=2)

    def _on_evidence(self, examples: Sequence[Example]) -> Iterator[tuple[Example, Query, Evidence]]:
        router = QueryRouter(lambda: None)
        for example in examples:
            document = self.corpus.document(example.file)
            first, *_ = document.sentences(*example.evidence[0][0])
            query = router.understand(example.question, [document])
            hits = rank(query.search, [document]).best([Target(document, first.start, first.end, -1)], count=1)
            yield from ((example, query, found) for hit in hits for found in hit.evidence[:1])

    def fit_cues(self) -> None:
        """On the documents that are not held out, since the next function weighs this one against the reader."""
        polar = [e for e in self.every if e.yes is not None and e.source != "topic" and e.file not in self.held_out]
        rows = self._on_evidence(polar)
        _choice("yes_by_cues", [([cue_signals(q, e), {}], [own.yes, not own.yes]) for own, q, e in rows], penalty=40)

    def fit_yes_or_no(self, function: str) -> None:
        """On the evidence itself, which costs one passage a question."""
        groups = []
        polar = [example for example in self.examples if example.yes is not None and example.source != "topic"]
        for example, query, found in self._on_evidence(sample(polar, _YES_OR_NO)):
            (scorer := Scorer(self.model, query)).read([found])
            groups.append(([polarity_signals(scorer, found), {}], [example.yes, not example.yes]))
        _choice(function, groups)

    def graded(self, case: Case, reading: Reading) -> tuple[Example, Reading, str]:
        return case.example, reading, outcome(case.example, self.corpus.document(case.example.file), reading)

    def fit_decision(self, cases: Sequence[Case], suffix: str) -> None:
        read = [self.graded(c, own) for c in cases for own in readings(c.scorer(), c.route) if own.function]
        groups = [
            (
                [{f"{name}:{signal}": value for signal, value in reading.signals.items()} for name in OUTCOMES],
                [name == result for name in OUTCOMES],
            )
            for example, reading, result in read
            for _ in range(_AS_PEOPLE_ASK if example.source == "practice" else 1)
        ]
        weights = _fitted(groups, penalty=16)
        for name in OUTCOMES:
            own = {key.partition(":")[2]: weight for key, weight in weights.items() if key.startswith(f"{name}:")}
            linear.store(f"{name}_{suffix}", own)
        _report([self.graded(case, read_with(case.scorer(), case.route)) for case in cases])


def fit_answers(corpus: Corpus, work: Path) -> None:
    fitting = Fitting(corpus, work)
    fitting.remember()
    fitting.fit_passages()
    fitting.fit_cues()
    fitting.fit_stages()
    fit_choices(fitting)
    fit_without_model(fitting)


def fit_choices(fitting: Fitting) -> None:
    examples, lists = fitting.chosen(), fitting.of_form("list", _LISTS)
    cases = fitting.cases(examples)
    fitting.fit_sentences(cases)
    fitting.fit_values(cases)
    # Few questions need a hop, so those on the reader's own documents are taken too.
    hops = sample([own for own in fitting.every if own.hops and own not in examples], _HOPS)
    fitting.fit_onward(cases + fitting.cases(hops))
    fitting.fit_companions(cases + fitting.cases(lists), "with_model")
    # Plain questions for a value too, since a share or a period tempts to a calculation that nobody asked for.
    calculations = [*fitting.of_form("calculation", _CALCULATIONS), *fitting.of_form("value", _VALUES), *fitting.asked]
    fitting.fit_calculations(cases + fitting.cases([own for own in calculations if own not in examples]))
    fitting.fit_contenders(cases)
    fitting.fit_yes_or_no("yes_with_judge")
    fitting.fit_decision(cases, "with_judge")
    with patch.object(fitting.model, "judged", lambda pairs: [None] * len(pairs)):
        fitting.fit_yes_or_no("yes")
        fitting.fit_decision(cases, "with_model")


def fit_without_model(fitting: Fitting) -> None:
    fitting.examples = fitting.every
    cases, lists = (fitting.cases(own, False) for own in (fitting.chosen(7), fitting.of_form("list", 3 * _LISTS)))
    fitting.fit_companions(cases + lists, "without_model")
    fitting.fit_decision(cases, "without_model")


def _fitted(groups: Sequence[tuple[Sequence[Signals], Sequence[bool]]], penalty: float) -> dict[str, float]:
    names = sorted({name for rows, _ in groups for row in rows for name in row})
    tables = [(linear.table(rows, names), np.array(right, bool)) for rows, right in groups]
    weights = linear.fit_choice(tables, names, penalty)
    print(f"{len(groups)} groups, the right option first in {linear.recall(tables, weights, 1):.3f}")
    return weights


def _choice(function: str, groups: Sequence[tuple[Sequence[Signals], Sequence[bool]]], penalty: float = 1.0) -> None:
    print(function, end=": ")
    linear.store(function, _fitted(groups, penalty))


def _report(read: Sequence[tuple[Example, Reading, str]]) -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for example, reading, result in read:
        status = decide(reading).status
        for group in (example.source, example.form or "other" if example.evidence else "unanswerable"):
            counts[group]["all"] += 1
            counts[group]["found"] += result == "right"
            counts[group]["right"] += (status, result) in (("answered", "right"), ("not_found", "silent"))
            counts[group]["misleads"] += status == "answered" and result != "right"
            counts[group]["says"] += (status, result) == ("answered", "right") and reading.yes is not None
            counts[group]["declined"] += status == "not_found"
    for group, own in counts.items():
        print(
            f"  {group} ({own['all']}):", *(f"{name}={n / own['all']:.3f}" for name, n in own.items() if name != "all")
        )
