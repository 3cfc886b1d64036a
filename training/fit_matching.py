"""Fit how "which contracts…" weighs one document.

The labelled questions are those of the documents that the reader never saw. The other subjects are asked of any.
"""

import json
import random
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pincite.answer.decision import decide
from pincite.answer.matching.bounds import Bound
from pincite.answer.matching.clauses import Clause, closest_clause, judged
from pincite.answer.matching.conditions import SAYS, Condition, Filter
from pincite.answer.matching.figures import compared, figures_of
from pincite.answer.matching.matcher import match_of, understood
from pincite.answer.parts import Considered
from pincite.answer.readers.extractive import read_with
from pincite.context.scoring import Scorer
from pincite.language.folding import fold
from pincite.language.quantities import find_quantities
from pincite.router.query.search import wanted_kind
from pincite.router.router import QueryRouter
from training import linear
from training.corpus import Corpus, Example, topic_wordings
from training.fit_answers import Fitting
from training.fit_retrieval import sample

_WORDINGS = Path(__file__).with_name("matching.json")
_SUBJECTS = Path(__file__).with_name("matching_subjects.toml")
_WRITTEN, _VALUES, _VALUES_UNSTATED = 30, 70, 90  # `_WRITTEN` of each: yes, no and unanswered
_YES_LIMITS, _MOST_UNSURE = (0.6, 0.55, 0.5), 0.15  # a yes is at least as likely as not
_PENALTY, _FOLDS = 2.0, 5
_SOURCES = {"topic": "kinds of clause", "subject": "other subjects", "written": "other questions"}

Case = tuple[Example, Condition, bool]  # and whether the document meets the condition


class Row(NamedTuple):
    case: Case
    scorer: Scorer
    clause: Clause


def fit_matching(corpus: Corpus, work: Path) -> None:
    fitting = Fitting(corpus, work)
    fitting.remember()
    cases = [*_kinds_of_clause(fitting.examples, corpus), *_other_subjects(), *_written(fitting.examples)]
    cases.sort(key=lambda case: case[0].file)
    _store(_rows(fitting, cases, with_model=False))
    rows = _rows(fitting, cases, with_model=True)
    truths, sources = np.array([row.case[2] for row in rows]), np.array([row.case[0].source for row in rows])
    before, chances = _on_other_documents(rows)
    for name, own in (("without the judge", before), ("with it", chances)):
        _store_limits(own, truths, sources == "topic")
        for source, title in _SOURCES.items():
            _report(f"{title}, {name}", own[sources == source], truths[sources == source])
    print(f"the judge was asked in {np.mean(before != chances):.2f} of the cases")
    _store_both(rows)
    _fit_bounds(fitting)


def _kinds_of_clause(examples: Sequence[Example], corpus: Corpus) -> Iterator[Case]:
    """Each contract is asked of each kind in one wording, and of its governing law by its own name and another's."""
    wordings = json.loads(_WORDINGS.read_text(encoding="utf-8"))
    topic_of = {wording["question"]: topic for topic, own in topic_wordings().items() for wording in own}
    labels = {(own.file, topic_of[own.question]): own for own in examples if own.source == "topic"}
    files = sorted({file for file, _ in labels})
    laws = {
        file: corpus.document(file).parse.text[slice(*own.values[0])]
        for (file, topic), own in labels.items()
        if topic == "governing_law" and own.values
    }
    for (file, topic), example in labels.items():
        if own := wordings.get(topic):
            yield example, _condition(own[files.index(file) % len(own)]), bool(example.evidence)
        if topic == "governing_law" and file in laws:
            others = [law for law in laws.values() if law not in corpus.document(file).parse.text]
            for law in (laws[file], *random.Random(file).sample(others, 2)):
                yield example, _condition(f"Which contracts are governed by {law} law?"), law == laws[file]


def _other_subjects() -> Iterator[Case]:
    """Most documents lack most subjects, and still have a sentence that comes close."""
    for own in tomllib.loads(_SUBJECTS.read_text(encoding="utf-8")).values():
        for subject in own["subjects"]:
            for at, (name, file) in enumerate(own["documents"].items()):
                if name not in subject["unclear"].split():
                    example = Example(file, subject["asked"][0], None, (), source="subject")
                    yield example, _condition(subject["asked"][at % 2]), name in subject["yes"].split()


def _condition(question: str) -> Condition:
    return Filter.of([question]).sieves[0].conditions[0]


def _written(examples: Sequence[Example]) -> Iterator[Case]:
    """Yes-or-no questions on any subject, so that the weights do not rest on the listed kinds."""
    written, router = [own for own in examples if own.source == "written"], QueryRouter(lambda: None)
    closed = [own for own in written if not own.evidence and router.understand(own.question, []).form == "yes_no"]
    for group in (closed, *([own for own in written if own.yes is yes] for yes in (True, False))):
        yield from ((own, Condition(own.question), bool(own.yes)) for own in sample(group, _WRITTEN))


def _rows(fitting: Fitting, cases: Sequence[Case], with_model: bool) -> list[Row]:
    model, rows = fitting.model if with_model else None, []
    router = QueryRouter(lambda: model)
    for case in cases:
        query = understood(router, case[1].asked, [fitting.corpus.document(case[0].file)], None)
        if clause := closest_clause(scorer := Scorer(model, query), router.retrieve(query).candidates):
            rows.append(Row(case, scorer, clause))
    return rows


def _may_say(case: Case) -> list[bool]:
    """A contract that lacks a kind of clause may be silent on it, or rule it out."""
    example, condition, holds = case
    if holds or example.source != "written":
        return [(says in condition.wants) == holds for says in SAYS]
    return [says == ("no" if example.evidence else "silent") for says in SAYS]


def _store(rows: Sequence[Row]) -> None:
    signals, right = [row.clause.signals for row in rows], np.array([_may_say(row.case) for row in rows])
    for says, weights in zip(SAYS, linear.fit_classes(signals, right, list(signals[0]), _PENALTY), strict=False):
        linear.store(f"matching/{says}_{rows[0].clause.function}", weights)


def _judged(row: Row) -> Row:
    return row._replace(clause=judged(row.scorer, row.clause, row.case[1].wants))


def _store_both(rows: Sequence[Row]) -> None:
    _store(rows)
    _store([row for row in map(_judged, rows) if row.clause.function == "with_judge"])


def _on_other_documents(rows: Sequence[Row]) -> np.ndarray:
    """Each case's chance before the judge and after it, by weights that were fitted without its document."""
    files = sorted({row.case[0].file for row in rows})
    folds, chances = np.array([files.index(row.case[0].file) % _FOLDS for row in rows]), np.zeros((2, len(rows)))
    for left_out in range(_FOLDS):
        _store_both([rows[at] for at in np.flatnonzero(folds != left_out)])
        for at in np.flatnonzero(folds == left_out):
            chances[:, at] = [own.clause.chance(own.case[1].wants) for own in (rows[at], _judged(rows[at]))]
    return chances


def _store_limits(chances: np.ndarray, truths: np.ndarray, of_kinds: np.ndarray) -> None:
    """Yes from where the list is best, and unsure for as many below that as a person will look through."""
    yes = max(_YES_LIMITS, key=lambda limit: _f1(chances >= limit, truths))
    doubted = np.sort(chances[of_kinds & (chances < yes)])[::-1]
    linear.store("matching/limits", {"yes": yes, "no": round(float(doubted[int(_MOST_UNSURE * of_kinds.sum())]), 3)})


def _f1(listed: np.ndarray, truths: np.ndarray) -> float:
    return 2 * (listed & truths).sum() / (listed.sum() + truths.sum())


def _fit_bounds(fitting: Fitting) -> None:
    """Each labelled value is held against a bound just below it and one just above; an unstated one against any."""
    router, rows = QueryRouter(lambda: fitting.model), []

    def stated(example: Example) -> list:
        text = fitting.corpus.document(example.file).parse.text
        found = find_quantities(fold(text[slice(*example.values[0])])) if example.values else []
        return [own for own in found if len(found) == 1 and own.kind == wanted_kind(fold(example.question)) != "phone"]

    valued = sample([own for own in fitting.examples if stated(own)], _VALUES)
    of_kind = {stated(own)[0].kind: stated(own) for own in valued}
    unstated = [own for own in fitting.examples if not own.evidence and wanted_kind(fold(own.question)) in of_kind]
    for example in [*valued, *sample(unstated, _VALUES_UNSTATED)]:
        (value,) = stated(example) or of_kind[wanted_kind(fold(example.question))]
        query = understood(router, example.question, [fitting.corpus.document(example.file)], value.kind)
        reading = read_with(Scorer(fitting.model, query), route := router.retrieve(query))
        considered = Considered(route, reading, decide(reading))
        step = Decimal(10**8) if value.kind == "date" else value.value / 4
        for relation in ("<", ">"):
            for limit in (replace(value, value=value.value + own, lowest=None, restated=None) for own in (step, -step)):
                bound = Bound(relation, limit)
                own = compared(considered, figures_of(considered, value.kind), bound)
                rows.append((own, bool(example.evidence and bound.is_met_by(value))))
    names = sorted({name for own, _ in rows for name in own.signals})
    groups = [(linear.table([own.signals, {}], names), np.array([holds, not holds])) for own, holds in rows]
    linear.store("matching/bound", linear.fit_choice(groups, names, 0.2))
    _report("bounds (as fitted)", np.array([own.chance for own, _ in rows]), np.array([holds for _, holds in rows]))


def _report(name: str, chances: np.ndarray, truths: np.ndarray) -> None:
    yes, no = (np.array([match_of(chance) == match for chance in chances]) for match in ("yes", "no"))
    f1, missed = _f1(yes, truths), no[truths].mean()
    print(f"{name} ({len(truths)}): f1={f1:.3f} missed={missed:.3f} unsure={1 - yes.mean() - no.mean():.3f}")
