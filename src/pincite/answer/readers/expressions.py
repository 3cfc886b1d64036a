"""Choose the calculation that a question means, among those that its operands allow."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, permutations
from math import log
from typing import NamedTuple

from pincite.answer.calculation import Computed, Operand, asked_operands, compute, stated_operands
from pincite.answer.values import as_written
from pincite.backends import fitted
from pincite.context.scoring import Scorer
from pincite.language.folding import fold
from pincite.language.quantities import agreement
from pincite.language.word_file import WordFile
from pincite.model.constraints import Operation
from pincite.router.query.search import build_search
from pincite.router.retrieval.ranking import rank
from pincite.router.route import Evidence, Query

_CUES = WordFile("arithmetic.toml")
_MOST_STATED, _MOST_ASKED, _UNLIKELY = 7, 3, 0.005
_MAYBE, _NAMED_BY_A_CLAUSE, _NEARBY_SENTENCES = 0.02, 2, 3
_MOST_OPERANDS: dict[Operation, int] = {"product": 3, "sum": 4, "difference": 2, "quotient": 2, "after": 3, "before": 2}


Option = tuple[Computed | None, dict[str, float]]  # None stands for no calculation


class _Mark(NamedTuple):
    found: Evidence
    marked: float  # the log of the chance that the reader marks it
    named: bool  # by a clause of the question that does not ask for it

    @property
    def relevance(self) -> float:
        return self.found.signals["relevance"]


def may_be_wanted(query: Query) -> bool:
    return query.forms.get("calculation", 0.0) >= _MAYBE


def options(scorer: Scorer, evidence: Sequence[Evidence]) -> list[Option]:
    query, named = scorer.query, _named_by_clauses(scorer)
    evidence = list({(e.document, e.sentence.number): e for e in [*named, *evidence]}.values())
    named_sentences = {found.sentence for found in named}
    marks = {
        operand: _Mark(found, log(scorer.chance_of(found, operand.span) + 1e-3), found.sentence in named_sentences)
        for found in evidence
        for operand in stated_operands(found)
    }
    stated = sorted(marks, key=lambda operand: -marks[operand].relevance - marks[operand].marked)
    stated = [*stated[:_MOST_STATED], *[own for own in stated[_MOST_STATED:] if marks[own].named][:_MOST_ASKED]]
    marks, asked = {own: marks[own] for own in stated}, asked_operands(query.question)[:_MOST_ASKED]
    question = fold(query.asked)
    none = {
        "none": 1.0,
        "none_wanted": log(query.forms["calculation"]),
        "none_asked": len(asked),
        "none_digits": float(any(operand.text[0].isdigit() or operand.kind != "duration" for operand in asked)),
        "none_grounds": float(bool(_CUES["grounds"].search(question))),
        "none_best": max((mark.relevance for mark in marks.values()), default=0.0),
        "none_marked": max((mark.marked for mark in marks.values()), default=0.0),
    }
    rows: list[Option] = [(None, none)]
    for computed in _computable(query.operations, [*stated, *asked], query.chinese):
        own = [operand for operand in computed.operands if operand in marks]
        if own and not any(_is_restated(*pair) for pair in combinations(own, 2)) and not _changes_nothing(computed):
            signals = _fit_of_operands(computed, marks, asked) | _fit_of_kinds(computed, query)
            rows.append((computed, signals | {"cued": float(bool(_CUES[computed.operation].search(question)))}))
    return rows


def _fit_of_operands(computed: Computed, marks: Mapping[Operand, _Mark], asked: Sequence[Operand]) -> dict[str, float]:
    """`marks` has the likeliest operand first."""
    own = [marks[operand] for operand in computed.operands if operand in marks]
    unused = [operand for operand in asked if operand not in computed.operands]
    return {
        "stated": len(own),
        "relevance": sum(mark.relevance for mark in own),
        "behind": min(mark.relevance for mark in own) - max(mark.relevance for mark in marks.values()),
        "named": sum(mark.named for mark in own),
        "least_covered": min(mark.found.coverage for mark in own),
        "explained": max(mark.found.signals.get("explained", 0.0) for mark in own),
        "uses_best": float(next(iter(marks)) in computed.operands),
        "marked": sum(mark.marked for mark in own),
        "asked_unused": len(unused),
        "as_many_as_asked": float(
            computed.operation == "sum"
            and any(as_written(operand.quantity, operand.text)[0] == len(own) for operand in unused)
        ),
        "passages": len({mark.found.sentence.passage for mark in own}),
        "apart": float(len({mark.found.sentence.section for mark in own}) > 1),
        "none_asked_about": float(not asked and not any(mark.named for mark in own)),
    }


def _fit_of_kinds(computed: Computed, query: Query) -> dict[str, float]:
    operands, operation = computed.operands, computed.operation
    kinds, is_product = {operand.kind for operand in operands}, operation == "product"
    has_rate = any(operand.per for operand in operands if operand.kind != "duration")
    periods = [own for own in operands if own.evidence and own.kind == "duration" and computed.value.kind == "date"]
    return {
        "operation": log(query.operations[operation]),
        operation: 1.0,
        "wanted": float(computed.value.kind == query.search.wanted),
        "unwanted": float(query.search.wanted not in (None, computed.value.kind)),
        "money": float(computed.value.kind == "money"),
        "percent": float(computed.value.kind == "percent"),
        "repeats": len(operands) - len({(operand.quantity.value, operand.kind) for operand in operands}),
        "same_kinds": float(is_product and len(kinds) < len(operands)),
        "share": float(is_product and {"money", "percent"} <= kinds),
        "rate_without_period": float(is_product and has_rate and not kinds & {"duration", "count"}),
        "rate_by_period": float(is_product and has_rate and "duration" in kinds),
        "period_without_rate": float(is_product and not has_rate and "duration" in kinds),
        "direction": sum(1 if _counts_back(own) == (operation == "before") else -1 for own in periods),
        "round": float(isinstance(computed.value.normal, int)),
    }


def _counts_back(period: Operand) -> bool:
    assert period.evidence
    sentence = period.evidence.sentence
    start, end = (at - sentence.start for at in period.span)
    text = sentence.folded
    return bool(_CUES["counts_back"].search(text[end:]) or _CUES["counts_back_from"].search(text[:start]))


def _changes_nothing(computed: Computed) -> bool:
    """The 一年 of 一年多少钱 is no factor."""
    scales = computed.operation in ("product", "quotient")
    return scales and any(own.quantity.value == computed.value.normal for own in computed.operands if own.evidence)


def likeliest(rows: Sequence[Option]) -> tuple[Computed | None, float, float]:
    """With the chance of its result, however that is reached, and the chance that any calculation is wanted."""
    chances = fitted.chances([fitted.logit("calculations", signals) for _, signals in rows])
    best = rows[1 + int(chances[1:].argmax())][0] if len(rows) > 1 else None
    same = (own for (other, _), own in zip(rows, chances, strict=True) if _result(other) == _result(best))
    return best, float(sum(same)), float(1 - chances[0])


def _is_restated(first: Operand, second: Operand) -> bool:
    """Equal values far apart are one fact said twice, as in a clause and its schedule, and never two operands."""
    if not (first.evidence and second.evidence) or agreement(first.quantity, second.quantity) != "same":
        return False
    return abs(first.evidence.sentence.number - second.evidence.sentence.number) > _NEARBY_SENTENCES


def _result(computed: Computed | None) -> object:
    return computed and computed.value


def _named_by_clauses(scorer: Scorer) -> list[Evidence]:
    """In 按预算价中标，保证金要交多少, one operand is asked about, and the other is only named on the way."""
    query, found = scorer.query, list[Evidence]()
    clauses = re.split(r"[,;?](?!\d{3})|\. ", fold(query.asked).strip(" ?"))
    for clause in clauses[:-1][:_NAMED_BY_A_CLAUSE]:
        hits = rank(build_search(clause), query.documents).best(count=_MOST_STATED)
        amounts = (
            e for hit in hits for e in hit.evidence if {"money", "date"} & {q.kind for q in e.sentence.quantities}
        )
        found += sorted(amounts, key=lambda own: -own.score)[:_NAMED_BY_A_CLAUSE]
    scorer.read(found)
    return [scorer.scored(own) for own in found]


def _computable(
    operations: Mapping[Operation, float], operands: Sequence[Operand], chinese: bool
) -> Iterator[Computed]:
    for operation in (operation for operation, chance in operations.items() if chance >= _UNLIKELY):
        choose = combinations if operation in ("product", "sum") else permutations
        for count in range(2, _MOST_OPERANDS[operation] + 1):
            for picked in choose(operands, count):
                if computed := compute(operation, picked, chinese):
                    yield computed
