"""Choose the calculation that a question means, among those that its operands allow."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from pincite.answer.calculation import Computed, compute
from pincite.answer.operands import Operand, asked_operands
from pincite.answer.readers.expression_signals import against_any, fit_of_kinds, fit_of_operands, fit_of_words
from pincite.answer.readers.operand_search import CUES, candidates
from pincite.backends import fitted
from pincite.context.scoring import Scorer
from pincite.language.folding import fold
from pincite.language.quantities import agreement
from pincite.model.constraints import Operation
from pincite.router.route import Evidence, Query

_MOST_ASKED, _MOST_IN_LONGER = 3, 7  # operands; the second, of those stated, in expressions of three or more
_MAYBE, _NEARBY_SENTENCES = 0.02, 3
_MOST_OPERANDS: dict[Operation, int] = {"product": 3, "sum": 4, "difference": 2, "quotient": 2, "after": 2, "before": 2}
_YEAR = ("12 months", "12个月")

Option = tuple[Computed | None, dict[str, float]]  # None stands for no calculation


def may_be_wanted(query: Query) -> bool:
    """A question that brings an amount or a date of its own mostly wants something done with it."""
    brings_one = query.form != "yes_no" and any(own.kind in ("money", "date") for own in asked_operands(query.question))
    return query.forms.get("calculation", 0.0) >= _MAYBE or (brings_one and bool(query.operations))


def options(scorer: Scorer, evidence: Sequence[Evidence]) -> list[Option]:
    query, question = scorer.query, fold(scorer.query.question)
    asked = [own for own in asked_operands(query.question) if not _is_only_a_unit(own)][:_MOST_ASKED]
    found = {own.operand: own for own in candidates(scorer, evidence, asked)}
    has_year = any(own.kind == "duration" and own.quantity.value == 12 for own in asked)
    is_implied = CUES["monthly"].search(question) or (CUES["yearly"].search(question) and not has_year)
    implied = asked_operands(_YEAR[query.chinese]) if is_implied else []
    rows: list[Option] = [(None, against_any(query, asked, list(found.values())))]
    for computed in _computable(query, list(found), [*asked, *implied]):
        own = [operand for operand in computed.operands if operand in found]
        if query.search.wanted == "percent" != computed.value.kind:  # a share was asked for, and not what it comes to
            continue
        if own and not any(_is_restated(*pair) for pair in combinations(own, 2)) and not _changes_nothing(computed):
            signals = fit_of_operands(computed, found, asked) | fit_of_kinds(computed, query)
            rows.append((computed, signals | fit_of_words(computed, question, implied)))
    return rows


def likeliest(rows: Sequence[Option]) -> tuple[Computed | None, float, float]:
    """With the chance of its result, however that is reached, and the chance that any calculation is wanted."""
    chances = fitted.chances([fitted.logit("calculations", signals) for _, signals in rows]).tolist()
    results: dict[object, float] = {}
    ordered = sorted(
        ((chance, own) for (own, _), chance in zip(rows, chances, strict=True) if own), key=lambda e: -e[0]
    )
    for chance, own in ordered:
        results[own.value] = results.get(own.value, 0.0) + chance
    best = max((own for _, own in ordered), key=lambda own: results[own.value], default=None)
    return best, results[best.value] if best else 0.0, 1 - chances[0]


def _is_only_a_unit(asked: Operand) -> bool:
    """As in 一个人一天多少钱. A year or a week may still count a shorter rate's periods."""
    return asked.kind in ("count", "duration") and asked.quantity.value == 1 and not asked.text[0].isdigit()


def _changes_nothing(computed: Computed) -> bool:
    """The 一年 of 一年多少钱 is no factor, and an amount is not divided by itself."""
    if computed.operation not in ("product", "quotient") or computed.first:
        return False
    results = {1, *(own.quantity.value for own in computed.operands if own.evidence)}
    return computed.value.normal in results


def _is_restated(first: Operand, second: Operand) -> bool:
    """Equal values far apart are one fact said twice, as in a clause and its schedule, and never two operands."""
    if not (first.evidence and second.evidence) or agreement(first.quantity, second.quantity) != "same":
        return False
    return abs(first.evidence.sentence.number - second.evidence.sentence.number) > _NEARBY_SENTENCES


def _computable(query: Query, stated: Sequence[Operand], asked: Sequence[Operand]) -> Iterator[Computed]:
    for operation, most in _MOST_OPERANDS.items():
        choose = combinations if operation == "product" else permutations
        picks = [*choose([*stated, *asked], 2)]
        if operation == "sum":  # only an amount and a share of it have an order
            picks = [
                *combinations([*stated, *asked], 2),
                *(p for p in picks if [o.kind for o in p] == ["money", "percent"]),
            ]
        if query.operations[operation] >= _MAYBE:
            picks += [own for n in range(3, most + 1) for own in combinations([*stated[:_MOST_IN_LONGER], *asked], n)]
        yield from filter(None, (compute(operation, own, query.chinese) for own in dict.fromkeys(picks)))
    yield from filter(None, _in_two_steps(stated[:_MOST_IN_LONGER], asked, query.chinese))


def _in_two_steps(stated: Sequence[Operand], asked: Sequence[Operand], chinese: bool) -> Iterator[Computed | None]:
    """A shortfall or an excess at a rate, and a term with so many renewals. Two of the numbers stand together."""
    for first, second in permutations(stated, 2):
        if not (first.evidence and second.evidence and first.evidence.sentence is second.evidence.sentence):
            continue
        if first.kind in ("count", "duration") and first.quantity.value > 1 and second.kind in ("money", "percent"):
            for pair in (pair for own in asked if own.kind == first.kind for pair in permutations([first, own])):
                step = compute("difference", pair, chinese)
                yield step and step.then("product", second, chinese)
        if (first.kind, second.kind) == ("count", "duration") and (
            step := compute("product", [first, second], chinese)
        ):
            yield from (
                step.then("sum", own, chinese) for own in stated if own.kind == "duration" and own is not second
            )
