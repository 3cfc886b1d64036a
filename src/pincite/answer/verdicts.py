"""Put a comparison into words, with both sides of each deciding item cited."""

from collections.abc import Callable
from dataclasses import replace

from pincite.answer.draft import Draft
from pincite.answer.wording import one_line, say
from pincite.backends.reader.model import ReaderModel
from pincite.facts.consistency import Judgement, compare_sides
from pincite.facts.extraction import Fact
from pincite.facts.judging.shown import JUDGED
from pincite.facts.judging.words import WORDS
from pincite.facts.pairing.values import Pair
from pincite.model.document import Span
from pincite.router.route import Route
from pincite.shards.document import OpenDocument

_LONGEST_QUOTE, _LONGEST_JUDGED_QUOTE = 400, 1200
_MOST_SHOWN = 20


def write_comparison(route: Route, model: Callable[[], ReaderModel | None], pulse: Callable[[], None]) -> Draft:
    judgement, chinese = compare_sides(route, model, pulse), route.query.chinese
    judgement.pairs = [_in_order(pair, route) for pair in judgement.pairs]
    draft = Draft(verdict=judgement.verdict, confidence=round(judgement.confidence, 3))
    if judgement.verdict is None:
        draft.status = "needs_review"
        quotes = say("separator", chinese).join(_doubtful_quotes(draft, judgement, route))
        draft.text = say("unsure", chinese, reason=_say(judgement.doubt, chinese), quotes=quotes)
        draft.confidence = 0.0 if draft.citations else None  # there is no verdict that could be right
        return draft
    disputed = {pair.first.span for pair in judgement.pairs if pair.agreement == "different"}
    deciding = [pair for pair in judgement.pairs if pair.first.span in disputed] or judgement.pairs
    deciding = sorted(deciding, key=lambda pair: pair.agreement == "same")
    items = say("separator", chinese).join(_item(draft, pair, route) for pair in deciding[:_MOST_SHOWN])
    details = {}
    if override := judgement.override:
        rule = override.rule.sentence
        details = {"value": override.winner.shown, "rule": draft.cite(override.rule.document, (rule.start, rule.end))}
    message = "agree" if judgement.by_meaning and judgement.verdict == "consistent" else judgement.verdict
    draft.text = _say(message, chinese, items=items, **details)
    shown = deciding[:_MOST_SHOWN]
    if agreeing := sum(pair.agreement == "same" and pair not in shown for pair in judgement.pairs):
        draft.text += say("others_agree", chinese, count=agreeing)
    return draft


def _say(message: str, chinese: bool, **values: object) -> str:
    own = WORDS.tables["messages"].get(message)
    return str(own[chinese].format(**values)) if own else say(message, chinese, **values)


def _in_order(pair: Pair, route: Route) -> Pair:
    """The place that the question names first comes first, or else the earlier in the document."""
    first, second = (
        _side(route, own.document, own.span[0]) or len(route.sides) + 1 for own in (pair.first, pair.second)
    )
    is_later = first == second and pair.first.document is pair.second.document and pair.first.span > pair.second.span
    return replace(pair, first=pair.second, second=pair.first) if first > second or is_later else pair


def quote_span(fact: Fact) -> Span:
    sentence = fact.sentence
    if sentence.end - sentence.start <= (_LONGEST_JUDGED_QUOTE if fact.kind == JUDGED else _LONGEST_QUOTE):
        return sentence.start, sentence.end
    return sentence.start + fact.clause_span[0], sentence.start + fact.clause_span[1]


def item_name(fact: Fact) -> str:
    if fact.kind == JUDGED and not fact.in_table:
        return ""
    if fact.name and fact.name == fact.column:
        return one_line(fact.document.tree.column_name(fact.sentence.section, fact.span[0]))
    start, end = fact.name_span or (0, 0)
    return one_line(fact.document.parse.text[fact.sentence.start + start : fact.sentence.start + end])


def _item(draft: Draft, pair: Pair, route: Route) -> str:
    names = [name for fact in (pair.first, pair.second) if (name := item_name(fact))]
    return say(
        "pair",
        route.query.chinese,
        item=f"{min(names, key=len)}{':' * (pair.first.kind == JUDGED)} " if names else "",
        first=one_line(pair.first.shown),
        first_mark=_cite(draft, pair.first, route, 1),
        second=one_line(pair.second.shown),
        second_mark=_cite(draft, pair.second, route, 2),
    )


def _cite(draft: Draft, fact: Fact, route: Route, otherwise: int) -> str:
    return draft.cite(
        fact.document, quote_span(fact), [fact.span], _side(route, fact.document, fact.span[0]) or otherwise
    )


def _side(route: Route, document: OpenDocument, offset: int) -> int | None:
    """Of nested places, such as 须知 and its 前附表, the smaller."""
    holding = [
        (target.end - target.start, number)
        for number, side in enumerate(route.sides, 1)
        for target in side.targets
        if target.holds(document, offset)
    ]
    return min(holding)[1] if holding else None


def _doubtful_quotes(draft: Draft, judgement: Judgement, route: Route) -> list[str]:
    pairs = sorted(judgement.pairs, key=lambda pair: pair.agreement == "same")
    quotes = [
        f"{_words(fact.document, quote_span(fact))} {_cite(draft, fact, route, 1)}" for fact in judgement.unmatched[:3]
    ]
    quotes += [_item(draft, pair, route) for pair in pairs[:6]]
    shown = {citation.side for citation in draft.citations}
    each = [side.hits for side in route.sides] if len(route.sides) > 1 else [[hit] for hit in route.hits[:2]]
    for number, hits in enumerate(each, 1):
        best = sorted((found for hit in hits for found in hit.evidence), key=lambda found: -found.score)
        for found in best[:1] if number not in shown else ():
            span = found.sentence.start, found.sentence.end
            quotes.append(f"{_words(found.document, span)} {draft.cite(found.document, span, side=number)}")
    return list(dict.fromkeys(quotes))


def _words(document: OpenDocument, span: Span) -> str:
    return one_line(document.parse.text[slice(*span)])
