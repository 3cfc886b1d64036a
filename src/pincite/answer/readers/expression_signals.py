"""What speaks for a calculation, and for there being none."""

import re
from collections.abc import Mapping, Sequence
from math import log

from pincite.answer.calculation import Computed
from pincite.answer.operands import BARE, Operand
from pincite.answer.readers.operand_search import CUES, Candidate, in_its_sentence
from pincite.answer.values import as_written
from pincite.language.folding import fold
from pincite.router.route import Query

_UNLIKELY = 0.002
_ADJUSTING = {"sum": "raised", "difference": "lowered"}

Signals = dict[str, float]


def against_any(query: Query, asked: Sequence[Operand], found: Sequence[Candidate]) -> Signals:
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


def fit_of_operands(computed: Computed, found: Mapping[Operand, Candidate], asked: Sequence[Operand]) -> Signals:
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


def fit_of_kinds(computed: Computed, query: Query) -> Signals:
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


def fit_of_words(computed: Computed, question: str, implied: Sequence[Operand]) -> Signals:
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
    sentence, (start, end) = operand.evidence.sentence, in_its_sentence(operand)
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
