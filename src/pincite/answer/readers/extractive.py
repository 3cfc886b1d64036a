"""The reader that needs no language model: it picks sentences, and marks their value. Its own model is optional."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import log

from pincite.answer.readers import companions, expressions
from pincite.answer.readers.polarity import polarity_signals
from pincite.answer.readers.reading import OnText, Reading
from pincite.answer.values import Stated, stated_value
from pincite.backends import fitted
from pincite.backends.reader.model import ReaderModel
from pincite.context.builder import MOST_TOKENS, Context
from pincite.context.passages import shown
from pincite.context.scoring import Scorer
from pincite.facts.pairing.subjects import stated_facts
from pincite.facts.restatements import contradictions
from pincite.language.folding import is_chinese
from pincite.router.retrieval.pointers import follow
from pincite.router.retrieval.sentences import values_of
from pincite.router.route import Evidence, Hit, Query, Route, Trail, interleaved

_SURE_OF_VALUE, _SURE_OF_YES_OR_NO = 0.5, 0.9  # a chance and a logit
_SURE_OF_SENTENCE = 0.55
_SURE_OF_WORDS = 0.7  # a quantity has clear edges, and a name or a phrase has not
_MOST_NEIGHBOURS_READ, _MOST_WEIGHED = 8, 40
_LEAD_SIGNALS = (
    "relevance", "cited", "passage", "known", "said", "coverage", "nearby", "under_heading", "other_item", "heading",
    "header_row", "lead_in", "no_value_of_its_own", "wanted_value", "lacks_value", "words_beside_value", "defines",
    "length", "sign",
)  # fmt: skip


class ExtractiveReader:
    def __init__(self, model: Callable[[], ReaderModel | None]) -> None:
        self._model = model

    def room(self, question: str) -> int:
        return MOST_TOKENS

    def read(self, context: Context, on_text: OnText) -> Reading:
        return read_with(Scorer(self._model(), context.route.query, lambda: on_text("")), context.route)


def read_with(scorer: Scorer, route: Route) -> Reading:
    query, hits = route.query, scorer.ranked(route.candidates)
    ranked, hits = best_first(hits), interleaved([hits + route.hits])
    if not ranked or not (scorer.model or any(_shares_something(query, found) for found in ranked)):
        return Reading(Trail("absent"), hits)
    trail, stated, sure = _pursued(scorer, _prevailing(scorer, ranked))
    lead = trail.evidence[0] if trail.evidence else ranked[0]
    signals = _signals(scorer, lead if lead.signals.keys() >= ranked[0].signals.keys() else ranked[0], ranked)
    signals |= {"value": sure * bool(stated), "no_value": float(query.form == "value" and not stated)}
    reading = Reading(trail, hits, "with_model" if scorer.model else "without_model", signals, stated)
    if trail.outcome != "found":
        return reading
    if expressions.may_be_wanted(query):
        computed, chance = expressions.likeliest(expressions.options(scorer, ranked), query)
        if computed:
            cited = tuple(dict.fromkeys(operand.evidence for operand in computed.operands if operand.evidence))
            signals |= {"computed": 1.0, "result": log(chance + 0.01), "value": 0.0, "no_value": 0.0}
            return replace(reading, trail=Trail("found", cited), stated=None, computed=computed)
        signals["no_result"] = query.forms["calculation"]
    if stated:
        signals["support"] = _support(scorer, stated, ranked)
        if signals["support"] >= _SURE_OF_SENTENCE or stated.evidence is not ranked[0]:
            return replace(reading, elsewhere=_contradictions(stated, hits, query))
        # Another sentence may be the one, so both are quoted, and neither's value heads the answer.
        reading, signals["value"], signals["value_in_doubt"] = replace(reading, stated=None), 0.0, 1.0
    is_list = companions.may_be_list(query, lead)
    function = f"{'items' if is_list else 'companions'}_{reading.function}"
    cited_too = companions.chosen(lead, companion_rows(scorer, lead, ranked), function, is_list)
    evidence = tuple({(e.document, e.sentence.number): e for e in [*cited_too, *trail.evidence]}.values())
    chances = zip(ranked, fitted.chances([found.score for found in ranked]), strict=True)
    signals["support"] = sum(own for found, own in chances if any(found.sentence is e.sentence for e in evidence))
    reading = replace(reading, trail=replace(trail, evidence=evidence))
    if is_list and len(evidence) > (1 if query.form == "list" else 2):
        whole = companions.is_whole(evidence)
        signals |= {"whole": float(whole), "items": log(len(evidence))}
        return replace(reading, list_is_whole=whole)
    if abs(polarity := _polarity(scorer, lead)) >= _SURE_OF_YES_OR_NO:
        signals |= {"says_yes_or_no": 1.0, "polarity": abs(polarity)}
        return replace(reading, yes=polarity > 0)
    return reading


def read_words(
    model: ReaderModel | None, query: Query, words: Sequence[Evidence], place: Evidence | None
) -> tuple[Evidence, Stated | None, bool | None]:
    """The best of these sentences, with its value and its yes or no, were it to stand in `place`."""
    setting = shown(place.document, place.sentence.passage).setting if place else ""
    read = []
    for found in words:
        scorer = Scorer(model, query)
        scorer.read_alone(found, setting)
        fit = scorer.scored(found).signals.get("relevance", len(found.sentence.terms.intersection(query.search.own)))
        polarity = _polarity(scorer, replace(found, signals=place.signals) if place else found)
        yes = polarity > 0 if abs(polarity) >= _SURE_OF_YES_OR_NO else None
        read.append((fit, (found, _stated(scorer, found)[0], yes)))
    return max(read, key=lambda entry: entry[0])[1]


def best_first(hits: Sequence[Hit]) -> list[Evidence]:
    return sorted((found for hit in hits for found in hit.evidence), key=lambda found: -found.score)[:_MOST_WEIGHED]


def companion_rows(
    scorer: Scorer, lead: Evidence, ranked: Sequence[Evidence]
) -> list[tuple[Evidence, dict[str, float]]]:
    is_list = companions.may_be_list(scorer.query, lead)
    near = companions.neighbours(lead, is_list)
    if is_list:
        passages = list(dict.fromkeys(found.sentence.passage for found in near))[:_MOST_NEIGHBOURS_READ]
        scorer.read(found for found in near if found.sentence.passage in passages)
    # A neighbour that retrieval did not find has no signals of its own, and stands or falls with the lead's.
    inherited = (scorer.scored(replace(found, signals={**lead.signals, "sign": 0.0})) for found in near)
    near = [own if own.score else found for found, own in zip(near, inherited, strict=True)]
    within = scorer.query.within
    inside = [e for e in near if not within or any(t.holds(e.document, e.sentence.start) for t in within)]
    return companions.companion_signals(lead, [*ranked, *inside], scorer.query.forms.get("list", 0.0))


def _shares_something(query: Query, found: Evidence) -> bool:
    """Words are all that a reader without a model goes by, unless a fingerprint led it across languages."""
    return bool(found.coverage or found.signals.get("sign")) or query.chinese != is_chinese(found.sentence.folded)


def _prevailing(scorer: Scorer, ranked: Sequence[Evidence]) -> Evidence:
    """A value that holds "unless otherwise stated" gives way where the item is otherwise stated."""
    best = ranked[0]
    if not (best.sentence.gives_way and _stated(scorer, best)[0]):
        return best
    same_item = (e for e in ranked if e.on_item and e.coverage >= best.coverage and not e.sentence.gives_way)
    return next((found for found in same_item if _stated(scorer, found)[0]), best)


def _pursued(scorer: Scorer, best: Evidence) -> tuple[Trail, Stated | None, float]:
    """The best sentence and its value; or, where it has none of its own, what it points to."""
    query = scorer.query
    stated, sure = _stated(scorer, best)
    if stated and (stated.value.kind != "text" or not best.sentence.stands_for_value):
        return Trail("found", (best,), best.via), stated, sure
    trail = follow([best], query.search, query.documents, bool(query.within))
    trail = replace(trail, hops=(*best.via, *trail.hops))
    if trail.outcome != "found" or trail.evidence == (best,):
        return trail, stated if trail.outcome == "found" else None, sure
    scorer.read(trail.evidence)
    evidence = tuple(found if found is best else scorer.scored(found) for found in trail.evidence)
    values = [_stated(scorer, found) for found in evidence]
    return replace(trail, evidence=evidence), *max(values, key=lambda value: value[1] * bool(value[0]))


def _stated(scorer: Scorer, found: Evidence) -> tuple[Stated | None, float]:
    query, sentence = scorer.query, found.sentence
    if query.form != "value" or found.signals.get("header_row"):
        return None, 0.0
    if scorer.model:
        span, chance = scorer.marked(found) or ((0, 0), 0.0)
    else:
        values = [value for value in values_of(sentence, query.search) if value.kind == query.search.wanted]
        if len(values) != 1:
            return None, 0.0
        span, chance = (sentence.start + values[0].start, sentence.start + values[0].end), 1.0
    stated = stated_value(found, span, query.search.wanted) if chance >= _SURE_OF_VALUE else None
    if stated and stated.value.kind == "text":
        is_heading = found.signals.get("heading") and ":" not in sentence.folded
        lacks_number = query.search.wanted and not any(map(str.isnumeric, stated.value.text))
        return None if is_heading or lacks_number or chance < _SURE_OF_WORDS else stated, chance
    return stated, chance


def _polarity(scorer: Scorer, found: Evidence) -> float:
    query = scorer.query
    if query.form != "yes_no" or not scorer.model:
        return 0.0
    return fitted.logit("yes", polarity_signals(query, found, scorer.yes(found)))


def _signals(scorer: Scorer, lead: Evidence, ranked: Sequence[Evidence]) -> dict[str, float]:
    query, chances = scorer.query, fitted.chances([found.score for found in ranked])
    rivals = [found.score for found in ranked if found.sentence.folded != ranked[0].sentence.folded]
    return {
        **{name: lead.signals.get(name, 0.0) for name in _LEAD_SIGNALS},
        "bias": 1.0,
        "whole_question": lead.coverage * lead.signals.get("known", 0.0),
        "has_topic": float(bool(query.search.topics)),
        "topic_unseen": float(bool(query.search.topics) and not any(e.signals.get("sign") for e in ranked)),
        "shares_no_word": float(not lead.coverage),
        f"wants_{query.form}": 1.0,
        "may_want_list": query.forms.get("list", 0.0),
        "sure_of_form": query.forms.get(query.form, 0.0),
        "best_relevance": max(found.signals.get("relevance", 0.0) for found in ranked),
        "margin": min(6.0, ranked[0].score - rivals[0]) if rivals else 6.0,
        "share": float(chances[0]),
        "chinese": float(query.chinese),
        "across_languages": float(query.chinese != is_chinese(lead.sentence.folded)),
        "question_length": log(1 + len(query.search.own)),
    }


def _support(scorer: Scorer, stated: Stated, ranked: Sequence[Evidence]) -> float:
    """The chance that the answer is in a sentence that gives this same value. Tenders say things twice."""
    chances = fitted.chances([found.score for found in ranked])
    others = (_stated(scorer, found)[0] for found in ranked[:8])
    agreeing = (bool(other and other.value.normal == stated.value.normal) for other in others)
    return float(sum(chance for chance, agrees in zip(chances, agreeing, strict=False) if agrees))


def _contradictions(stated: Stated, hits: Sequence[Hit], query: Query) -> tuple[Evidence, ...]:
    """Other values for the same item in the same document. A question about one place asks for that place's."""
    lead = stated.evidence
    facts = stated_facts([lead], query.search) if query.search.wanted and not query.within else []
    if len(facts) != 1:
        return ()
    found = (e for hit in hits[:8] for e in hit.evidence if e.document is lead.document)
    others = stated_facts([e for e in found if e.coverage >= 0.5 * lead.coverage], query.search)
    return tuple(Evidence(fact.document, fact.sentence) for fact in contradictions(facts[0], others)[:2])
