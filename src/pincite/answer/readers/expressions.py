"""Choose the calculation that a question means, among those that its operands allow."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, permutations
from math import log

from pincite.answer.calculation import Computed, Operand, asked_operands, compute, stated_operands
from pincite.answer.readers.scoring import Scorer
from pincite.backends import fitted
from pincite.model.constraints import Operation
from pincite.router.route import Evidence

_MOST_STATED, _MOST_ASKED, _UNLIKELY = 8, 3, 0.01
_MOST_OPERANDS: dict[Operation, int] = {"product": 3, "sum": 4, "difference": 2, "quotient": 2, "after": 3, "before": 2}


def options(scorer: Scorer, evidence: Sequence[Evidence]) -> list[tuple[Computed, dict[str, float]]]:
    """`evidence` is best first."""
    query = scorer.query
    marks = {
        operand: (found.signals["relevance"], log(scorer.chance_of(found, operand.span) + 1e-3))
        for found in evidence
        for operand in stated_operands(found)
    }
    stated = sorted(marks, key=lambda operand: -sum(marks[operand]))[:_MOST_STATED]
    asked = asked_operands(query.question)[:_MOST_ASKED]
    best = max((relevance for relevance, _ in marks.values()), default=0.0)
    rows = []
    for computed in _computable(query.operations, [*stated, *asked], query.chinese):
        own = [operand for operand in computed.operands if operand in marks]
        if not own:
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
            "uses_best": float(stated[0] in own),
            "marked": sum(marks[operand][1] for operand in own),
            "asked_unused": len(asked) - len(computed.operands) + len(own),
            "wanted": float(computed.value.kind == query.search.wanted),
            "unwanted": float(query.search.wanted not in (None, computed.value.kind)),
            "money": float(computed.value.kind == "money"),
            "repeats": repeats,
            "same_kinds": float(is_product and len(kinds) < len(amounts)),
            "share": float(is_product and {"money", "percent"} <= kinds),
            "rate_by_period": float(is_product and has_rate and "duration" in kinds),
            "period_without_rate": float(is_product and not has_rate and "duration" in kinds),
            "passages": len({operand.evidence.sentence.passage for operand in own if operand.evidence}),
            "round": float(isinstance(computed.value.normal, int)),
        }
        rows.append((computed, signals))
    return rows


def likeliest(rows: Sequence[tuple[Computed, dict[str, float]]]) -> tuple[Computed | None, float]:
    """With the chance of its result, however that is reached."""
    if not rows:
        return None, 0.0
    chances = fitted.chances([fitted.logit("calculations", signals) for _, signals in rows])
    best = rows[int(chances.argmax())][0]
    return best, float(sum(own for (other, _), own in zip(rows, chances, strict=True) if other.value == best.value))


def _computable(
    operations: Mapping[Operation, float], operands: Sequence[Operand], chinese: bool
) -> Iterator[Computed]:
    for operation in (operation for operation, chance in operations.items() if chance >= _UNLIKELY):
        choose = combinations if operation in ("product", "sum") else permutations
        for count in range(2, _MOST_OPERANDS[operation] + 1):
            for picked in choose(operands, count):
                if computed := compute(operation, picked, chinese):
                    yield computed
