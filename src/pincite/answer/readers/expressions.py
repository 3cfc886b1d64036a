"""Choose the calculation that a question means, among those that its operands allow."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, permutations
from math import log

from pincite.answer.calculation import Computed, compute
from pincite.answer.operands import BARE, Operand, asked_operands
from pincite.answer.readers.operand_search import CUES, Candidate, candidates
from pincite.answer.values import as_written
from pincite.backends import fitted
from pincite.context.scoring import Scorer
from pincite.language.folding import fold
from pincite.language.quantities import agreement
from pincite.model.constraints import Operation
from pincite.router.route import Evidence, Query

_MOST_ASKED, _MOST_IN_LONGER = 3, 7  # operands; the second, of those stated, in expressions of three or more
_MAYBE, _NEARBY_SENTENCES, _UNLIKELY = 0.02, 3, 0.002
_MOST_OPERANDS: dict[Operation, int] = {"product": 3, "sum": 4, "difference": 2, "quotient": 2, "after": 2, "before": 2}
_ADJUSTING = {"sum": "raised", "difference": "lowered"}
_YEAR = ("12 months", "12个月")

Option = tuple[Computed | None, dict[str, float]]  # None stands for no calculation
Signals = dict[str, float]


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
    rows: list[Option] = [(None, _against_any(query, asked, list(found.values())))]
    for computed in _computable(query, list(found), [*asked, *implied]):
        own = [operand for operand in computed.operands if operand in found]
        if query.search.wanted == "percent" != computed.value.kind:  # a share was asked for, and not what it comes to
            continue
        if own and not any(_is_restated(*pair) for pair in combinations(own, 2)) and not _changes_nothing(computed):
            signals = _fit_of_operands(computed, found, asked) | _fit_of_kinds(computed, query)
            rows.append((computed, signals | _fit_of_words(computed, question, implied)))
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


def _against_any(query: Query, asked: Sequence[Operand], found: Sequence[Candidate]) -> Signals:
    kinds, question, wanted = {own.kind for own in asked}, fold(query.question), query.search.wanted
    lead = found[0].operand.kind if found else None
    return {
        "none": 1.0,
        "none_wanted": log(query.forms.get("calculation", 0.0) + _UNLIKELY),
        "none_asked": len(asked),
        **{f"none_asked_{kind}": float(kind in kinds) for kind in ("money", "date")},
        "none_digits": float(any(operand.text[0].isdigit() or operand.kind != "duration" for operand in asked)),
        "none_grounds": float(bool(CUES["grounds"].search(fold(query.asked)))),
        "none_best": max((own.signals["relevance"] for own in found), default=0.0),
        "none_marked": found[0].signals["marked"] if found else 0.0,
        "none_stated": float(lead == wanted),
        "none_only_a_share": float(lead == "percent" and bool(CUES["asks_for_amount"].search(question))),
        "none_only_a_period": float(lead == "duration" and bool(CUES["asks_for_day"].search(question))),
        **{f"none_cued_{name}": float(bool(CUES[name].search(question))) for name in ("sum", "difference", "quotient")},
    }


def _fit_of_operands(computed: Computed, found: Mapping[Operand, Candidate], asked: Sequence[Operand]) -> Signals:
    """The operand that best answers the question leads. The others may be there for other reasons."""
    lead, *others = own = sorted(
        (found[o] for o in computed.operands if o in found), key=lambda c: -c.signals["chance"]
    )
    sentences = [evidence.sentence for candidate in own if (evidence := candidate.operand.evidence)]
    unused = [operand for operand in asked if operand not in computed.operands]
    parts = {part: max(each.parts.get(part, 0.0) for each in own) for candidate in own for part in candidate.parts}
    origins = [each.origin_of.get(lead.operand.span, 0.0) for each in own]
    leads_as_origin = max(lead.origin_of.get(other.operand.span, 0.0) for other in own)
    reasons = [max([*each.parts.values(), origin]) for each, origin in zip(own, origins, strict=True)]
    return {
        **{f"lead_{name}": value for name, value in lead.signals.items()},
        **{f"other_{name}": sum(each.signals[name] for each in others) for name in lead.signals},
        "others": len(others),
        "uses_best": float(next(iter(found)) in computed.operands),
        "parts": sum(parts.values()),
        "parts_apart": sum(max([0.0, *each.parts.values()]) for each in others),
        "origin": sum(origins),
        "leads_as_origin": leads_as_origin,
        "other_unasked": float(
            bool(others) and not asked and not any(len(each.parts) for each in others) and not any(origins)
        ),
        "has_origin": float(any(origins)),
        "without_reason": sum(
            not r and s.passage != sentences[0].passage for r, s in zip(reasons, sentences, strict=True)
        ),
        "asked_unused": sum(operand.quantity.unit != BARE and operand.kind != "duration" for operand in unused),
        "asked_loosely_unused": sum(operand.quantity.unit == BARE or operand.kind == "duration" for operand in unused),
        "as_many_as_asked": float(
            computed.operation == "sum" and any(as_written(o.quantity, o.text)[0] == len(own) for o in unused)
        ),
        "sentences": len(set(sentences)),
        "passages": len({sentence.passage for sentence in sentences}),
        "apart": float(len({sentence.section for sentence in sentences}) > 1),
    }


def _fit_of_kinds(computed: Computed, query: Query) -> Signals:
    operands, operation, wanted = computed.operands, computed.operation, query.search.wanted
    kinds, is_product = {operand.kind for operand in operands}, operation == "product"
    has_rate = any(operand.per for operand in operands if operand.kind != "duration")
    named = [f"{'stated' if own.evidence else 'asked'} {own.kind}" for own in operands]
    steps = f"{computed.first.operation} then {operation}" if computed.first else operation
    units = [as_written(own.quantity, own.text)[1] for own in operands]
    rates = {own.per for own in operands if own.kind != "duration"}
    return {
        "operation": log(query.operations[operation] + _UNLIKELY),
        steps: 1.0,
        f"{steps} of {', '.join(sorted(set(named)))}": 1.0,
        "operands": len(operands),
        "wanted": float(computed.value.kind == wanted),
        "unwanted": float(wanted not in (None, computed.value.kind)),
        f"gives {computed.value.kind}": 1.0,
        "repeats": len(operands) - len({(operand.quantity.value, operand.kind) for operand in operands}),
        "same_kinds": float(is_product and len(kinds) < len(operands)),
        "other_units": float(operation in ("sum", "difference") and len(kinds) == 1 and len({*units} - {BARE}) > 1),
        "rate_without_period": float(is_product and has_rate and not kinds & {"duration", "count"}),
        "rate_by_period": float(is_product and has_rate and "duration" in kinds),
        "rate_by_its_period": float(is_product and not rates.isdisjoint(units)),
        "period_without_rate": float(is_product and not has_rate and "duration" in kinds),
        "other_rates": float(operation in ("sum", "difference") and len(rates - {None}) > 1),
        "count_by_count": float(is_product and sum(own.kind in ("count", "duration") for own in operands) > 1),
        "stated_count": float(
            is_product and any(own.evidence and own.kind in ("count", "duration") for own in operands)
        ),
        "round": float(isinstance(computed.value.normal, int)),
    }


def _fit_of_words(computed: Computed, question: str, implied: Sequence[Operand]) -> Signals:
    operation, operands = computed.operation, computed.operands
    stated = [(own, *_around(own)) for own in operands if own.evidence]
    periods = [words for own, *words in stated if own.kind == "duration" and computed.value.kind == "date"]
    adjusts = operation in ("sum", "difference") and len({own.kind for own in operands}) > 1 and not computed.first
    shares = " ".join([question, *(f"{before} {after}" for own, before, after in stated if own.kind == "percent")])
    counts = [own for own in operands if own.kind in ("count", "duration")]
    each = (_is_for_each(count, question, *words) for count in counts for own, *words in stated if own is not count)
    is_product = operation == "product" and not computed.first
    is_share = sorted(own.kind for own in operands) == ["money", "percent"]
    is_implied = any(own in operands for own in implied)
    return {
        "cued": float(bool(CUES[operation].search(question))),
        f"cued {operation}": float(bool(CUES[operation].search(question))),
        "direction": sum(1 if _counts_back(*words) == (operation == "before") else -1 for words in periods),
        "adjusts": float(adjusts),
        "adjusts_as_cued": float(adjusts and bool(CUES[_ADJUSTING[operation]].search(shares))),
        "for_each": float(operation == "product" and any(each)),
        "falls_short": float(
            bool(computed.first) and any(CUES["falls_short"].search(own[1] + own[2]) for own in stated)
        ),
        "ignores_threshold": float(is_product and any(_is_past_a_threshold(own, counts) for own, *_ in stated)),
        "forgoes_adjusting": float(
            is_product and is_share and any(CUES[own].search(shares) for own in _ADJUSTING.values())
        ),
        "days_between": float(operands[-1].kind == "date" and bool(CUES["days_between"].search(question))),
        "implied": float(is_implied),
        "implied_month": float(is_implied and (operation == "quotient") == bool(CUES["monthly"].search(question))),
    }


def _around(operand: Operand) -> tuple[str, str]:
    assert operand.evidence
    sentence = operand.evidence.sentence
    start, end = (at - sentence.start for at in operand.span)
    reach = 50 if sentence.folded[:40].isascii() else 16
    return sentence.folded[max(0, start - reach) : start], sentence.folded[end : end + reach]


def _counts_back(before: str, after: str) -> bool:
    return bool(CUES["counts_back"].search(after) or CUES["counts_back_from"].search(before))


def _is_for_each(count: Operand, question: str, before: str, after: str) -> bool:
    """Is the amount between these words due for each of what is counted: 每次 for 4次, "per hour" for 8 hours?"""
    words = fold(count.text) + ("" if count.evidence else question[count.quantity.end :])
    counted = CUES["counted"].search(words)
    name = re.escape(counted[counted.lastindex or 0]) if counted else None
    return bool(
        name and re.search(rf"(?:每[^,;]{{0,6}}|/|\b(?:per|each|every|an?) (?:\w+ )?){name}", before + " " + after)
    )


def _is_past_a_threshold(rate: Operand, counts: Sequence[Operand]) -> bool:
    """Is the rate due only from some number on, as in "ten visits a year, and $50 for each one missed"?"""
    assert rate.evidence
    sentence, units = rate.evidence.sentence, {own.quantity.unit for own in counts if not own.evidence}
    has_threshold = any(own.unit in units and own.value > 1 for own in sentence.quantities)
    return has_threshold and bool(CUES["falls_short"].search(sentence.folded))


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
