"""Whether the words that the reader marked in a sentence are the short answer."""

from collections.abc import Sequence
from math import log

from pincite.answer.values import Stated, quantities_in, stated_value
from pincite.backends import fitted
from pincite.context.scoring import Scorer
from pincite.language import lexicon
from pincite.language.folding import fold
from pincite.language.quantities import agreement
from pincite.language.terms import word_terms
from pincite.router.retrieval.sentences import values_of
from pincite.router.route import Evidence, Query

_SURE_OF_VALUE, _MAYBE = 0.6, 0.05  # chances
_MOST_COMPARED = 8


def stated(scorer: Scorer, found: Evidence) -> tuple[Stated | None, float]:
    """The sentence's value, if it is sure enough, and the chance that it is the one."""
    query, sentence = scorer.query, found.sentence
    if scorer.model:
        marked, signals = marked_value(scorer, found) or (None, {})
        chance = fitted.chance("value", signals) if marked else 0.0
        return marked if chance >= _SURE_OF_VALUE else None, chance
    values = [value for value in values_of(sentence, query.search) if value.kind == query.search.wanted]
    if query.form != "value" or found.signals.get("header_row") or len(values) != 1:
        return None, 0.0
    span = sentence.start + values[0].start, sentence.start + values[0].end
    return stated_value(found, span, query.search.wanted), 1.0


def marked_value(scorer: Scorer, found: Evidence) -> tuple[Stated, dict[str, float]] | None:
    query, wanted = scorer.query, scorer.query.search.wanted
    if query.form == "yes_no" or query.forms.get("value", 0.0) < _MAYBE or found.signals.get("header_row"):
        return None
    if not ((marked := scorer.marked(found)) and (own := stated_value(found, marked[0], wanted))):
        return None
    is_text, words = own.value.kind == "text", word_terms(fold(own.value.text))
    if is_text and found.signals.get("heading") and ":" not in found.sentence.folded:
        return None
    if not is_text and wants_a_name(query):
        return None
    has_number = any(map(str.isnumeric, own.value.text))
    asks_number = wants_a_number(query)
    return own, {
        "bias": 1.0,
        "marked": marked[1],
        "log_marked": log(marked[1] + 0.01),
        "form": log(query.forms["value"] + query.forms.get("calculation", 0.0)),
        "text": float(is_text),
        "marked_text": marked[1] * is_text,
        "wanted": float(own.value.kind == wanted),
        "unwanted": float(wanted not in (None, own.value.kind)),
        "number": float(asks_number and has_number),
        "lacks_number": float(asks_number and not has_number),
        "echo": len(words.intersection(query.search.own)) / max(1, len(words)),
        "length": log(1 + len(words)) * is_text,
        "rivals": log(max(1, sum(quantity.kind == own.value.kind for quantity in found.sentence.quantities))),
    }


def wants_a_number(query: Query) -> bool:
    return bool(query.search.wanted or lexicon.pattern("asks_number").search(fold(query.asked)))


def wants_a_name(query: Query) -> bool:
    """Where and who are not answered by an amount, a period or a count."""
    return bool(lexicon.pattern("asks_name").search(fold(query.asked))) and not wants_a_number(query)


def support(scorer: Scorer, value: Stated, ranked: Sequence[Evidence], chances: Sequence[float]) -> float:
    """The chance that the answer is in a sentence that gives this same value. Tenders say things twice."""
    others = (stated(scorer, found)[0] for found in ranked[:_MOST_COMPARED])
    agreeing = (bool(other and _is_same(value, other)) for other in others)
    return sum(chance for chance, agrees in zip(chances, agreeing, strict=False) if agrees)


def in_a_clause(scorer: Scorer, value: Stated, ranked: Sequence[Evidence]) -> Stated:
    """Where a table only repeats a clause's value, the clause is cited: it also says from when, or of what."""
    row = value.evidence
    if row.sentence.row < 0 or row.via:
        return value
    clauses = (e for e in ranked[:_MOST_COMPARED] if e.sentence.row < 0 and e.coverage >= row.coverage)
    others = (stated(scorer, found)[0] for found in clauses if found.document is row.document)
    return next((other for other in others if other and _is_same(value, other)), value)


def _is_same(first: Stated, second: Stated) -> bool:
    """Three years are 36 months."""
    ours, theirs = (
        [quantity for (a, b), quantity in quantities_in(own.evidence) if own.span[0] < b and a < own.span[1]]
        for own in (first, second)
    )
    if len(ours) == len(theirs) == 1:
        return agreement(ours[0], theirs[0]) == "same"
    return first.value.normal == second.value.normal
