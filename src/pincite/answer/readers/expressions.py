"""Choose the calculation that a question means, among those that its operands allow."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, permutations
from math import log

from pincite.answer.calculation import Computed, Operand, asked_operands, compute, stated_operands
from pincite.backends import fitted
from pincite.context.scoring import Scorer
from pincite.language.folding import fold
from pincite.language.quantities import agreement
from pincite.model.constraints import Operation
from pincite.router.query.search import build_search
from pincite.router.retrieval.ranking import rank
from pincite.router.route import Evidence, Query

_MOST_STATED, _MOST_ASKED, _UNLIKELY = 6, 3, 0.02
_MAYBE, _NAMED_BY_A_CLAUSE, _NEARBY_SENTENCES = 0.1, 2, 3
_MOST_OPERANDS: dict[Operation, int] = {"product": 3, "sum": 4, "difference": 2, "quotient": 2, "after": 3, "before": 2}


Option = tuple[Computed | None, dict[str, float]]  # None stands for no calculation


def may_be_wanted(query: Query) -> bool:
    return query.forms.get("calculation", 0.0) >= _MAYBE


def options(scorer: Scorer, evidence: Sequence[Evidence]) -> list[Option]:
    query = scorer.query
    named = _named_by_clauses(scorer)
    evidence = list({(e.document, e.sentence.number): e for e in [*named, *evidence]}.values())
    named_sentences = {found.sentence for found in named}
    marks = {
        operand: (found.signals["relevance"], log(scorer.chance_of(found, operand.span) + 1e-3))
        for found in evidence
        for operand in stated_operands(found)
    }
    stated = sorted(marks, key=lambda operand: -sum(marks[operand]))
    is_named = {operand for operand in stated if operand.evidence and operand.evidence.sentence in named_sentences}
    stated = [*stated[:_MOST_STATED], *[own for own in stated[_MOST_STATED:] if own in is_named][:_MOST_ASKED]]
    asked = asked_operands(query.question)[:_MOST_ASKED]
    best = max((relevance for relevance, _ in marks.values()), default=0.0)
    wanted = log(query.forms["calculation"])
    rows: list[Option] = [(None, {"none": 1.0, "none_wanted": wanted, "none_asked": len(asked), "none_best": best})]
    for computed in _computable(query.operations, [*stated, *asked], query.chinese):
        own = [operand for operand in computed.operands if operand in marks]
        if not own or any(_is_restated(*pair) for pair in combinations(own, 2)):
            continue
        kinds = {operand.kind for operand in computed.operands}
        amounts = [(operand.quantity.value, operand.kind) for operand in computed.operands]
        repeats = len(amounts) - len(set(amounts))
        is_product = computed.operation == "product"
        has_rate = any(operand.per for operand in computed.operands if operand.kind != "duration")
        signals = {
            "operation": log(query.operations[computed.operation]),
            computed.operation: 1.0,
            "stated": len(own),
            "relevance": sum(marks[operand][0] for operand in own),
            "behind": min(marks[operand][0] for operand in own) - best,
            "named": sum(operand in is_named for operand in own),
            "least_covered": min(operand.evidence.coverage for operand in own if operand.evidence),
            "uses_best": float(stated[0] in own),
            "marked": sum(marks[operand][1] for operand in own),
            "asked_unused": len(asked) - len(computed.operands) + len(own),
            "wanted": float(computed.value.kind == query.search.wanted),
            "unwanted": float(query.search.wanted not in (None, computed.value.kind)),
            "money": float(computed.value.kind == "money"),
            "repeats": repeats,
            "same_kinds": float(is_product and len(kinds) < len(amounts)),
            "share": float(is_product and {"money", "percent"} <= kinds),
            "share_of_rate": float(is_product and has_rate and kinds == {"money", "percent"}),
            "named_share": float(
                is_product and "percent" in kinds and any(o in is_named and o.kind == "money" for o in own)
            ),
            "rate_by_period": float(is_product and has_rate and "duration" in kinds),
            "period_without_rate": float(is_product and not has_rate and "duration" in kinds),
            "passages": len({operand.evidence.sentence.passage for operand in own if operand.evidence}),
            "apart": float(len({operand.evidence.sentence.section for operand in own if operand.evidence}) > 1),
            "all_asked": float(bool(asked) and len(computed.operands) - len(own) == len(asked)),
            "none_asked_about": float(not asked and not is_named.intersection(own)),
            "round": float(isinstance(computed.value.normal, int)),
        }
        rows.append((computed, signals))
    return rows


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
