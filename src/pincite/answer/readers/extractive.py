"""The reader that needs no language model: it picks sentences, and marks their value. Its own model is optional."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import log

from pincite.answer import decision
from pincite.answer.readers import companions, expressions, onward, stating
from pincite.answer.readers.contenders import rejudged
from pincite.answer.readers.polarity import polarity
from pincite.answer.readers.reading import OnText, Reading
from pincite.answer.readers.signals import lead_signals
from pincite.answer.values import Stated
from pincite.backends import fitted
from pincite.backends.reader.model import ReaderModel
from pincite.context.builder import MOST_TOKENS, Context
from pincite.context.scoring import Scorer
from pincite.facts.pairing.subjects import stated_facts
from pincite.facts.restatements import contradictions
from pincite.language.folding import is_chinese
from pincite.router.retrieval.pointers import follow
from pincite.router.route import Evidence, Hit, Query, Route, Trail, interleaved

_SURE_OF_SENTENCE, _SURE_OF_YES_OR_NO = 0.55, 1.2  # a chance and a logit
_ANSWERS_INSTEAD, _WORTH_SHOWING = 0.6, 0.3  # chances that the answer is in what the best sentence refers to
_WORTH_HEARING = 0.1  # the chance of a further cited sentence, at which it has a say in yes or no
_FAR_FETCHED = 0.12  # the chance of a result that is not worth showing, even in doubt
_MOST_NEIGHBOURS_READ, _MOST_WEIGHED = 8, 40
_OF_ANY_ANSWER = ("bias", "best_relevance", "explained_anywhere", "chinese", "across_languages")


class ExtractiveReader:
    def __init__(self, model: Callable[[], ReaderModel | None]) -> None:
        self._model = model

    def room(self, question: str) -> int:
        return MOST_TOKENS

    def read(self, context: Context, on_text: OnText) -> Reading:
        return read_with(Scorer(self._model(), context.route.query, lambda: on_text("")), context.route)


def read_with(scorer: Scorer, route: Route) -> Reading:
    found = readings(scorer, route)
    return max(found, key=lambda own: decision.chances(own)[0]) if len(found) > 1 else found[0]


def readings(scorer: Scorer, route: Route) -> list[Reading]:
    """The answer as it is stated, and as it is calculated, if the question may ask for that."""
    query, hits = route.query, scorer.ranked(route.candidates)
    ranked, hits = rejudged(scorer, best_first(hits)), interleaved([hits + route.hits])
    if not ranked or not (scorer.model or any(_shares_something(query, found) for found in ranked)):
        return [Reading(Trail("absent"), hits)]
    quoted = _as_stated(scorer, ranked, hits)
    if quoted.trail.outcome != "found" or not expressions.may_be_wanted(query):
        return [quoted]
    computed, chance, wanted = expressions.likeliest(expressions.options(scorer, ranked))
    quoted = _with(quoted, result_wanted=wanted)
    if not computed or chance < _FAR_FETCHED:
        return [quoted]
    cited = tuple(dict.fromkeys(operand.evidence for operand in computed.operands if operand.evidence))
    signals = {name: quoted.signals[name] for name in _OF_ANY_ANSWER}
    signals |= {"computed": 1.0, "result": log(chance + 0.01), "sure_of_result": chance}
    return [quoted, Reading(Trail("found", cited), hits, quoted.function, signals, computed=computed)]


def _as_stated(scorer: Scorer, ranked: Sequence[Evidence], hits: list[Hit]) -> Reading:
    target, sure_of_target = onward.referred(scorer, ranked)
    goes_on = sure_of_target >= _ANSWERS_INSTEAD
    ranked = _prevailing(scorer, onward.led_by(target, ranked) if target and goes_on else ranked)
    query, chances = scorer.query, fitted.chances([found.score for found in ranked]).tolist()
    trail, stated, sure = _pursued(scorer, ranked[0])
    lead = trail.evidence[0] if trail.evidence else ranked[0]
    signals = lead_signals(query, lead, ranked, chances) | {"onward": float(goes_on), "referred": sure_of_target}
    reading = Reading(trail, hits, "with_judge" if "bears" in signals else _by_model(scorer), signals)
    if trail.outcome != "found":
        return reading
    if not stated:
        reading = _with(reading, no_value=query.forms.get("value", 0.0))
        if target and sure_of_target >= _WORTH_SHOWING and target.via[0] is lead:
            # The answer may be in either, so both are quoted, and neither's yes or no heads it.
            return _with(replace(reading, trail=Trail("found", (lead, target))), support=chances[0])
        return _quoted(scorer, reading, ranked, chances)
    support = stating.support(scorer, stated, ranked, chances)
    if support < _SURE_OF_SENTENCE and stated.evidence is ranked[0]:
        # Another sentence may be the one, so both are quoted, and neither's value heads the answer.
        return _quoted(scorer, _with(reading, value_in_doubt=1.0), ranked, chances)
    if not trail.hops and (clause := stating.in_a_clause(scorer, stated, ranked)) is not stated:
        stated, trail = clause, Trail("found", (clause.evidence,), clause.evidence.via)
    reading = replace(reading, trail=trail, stated=stated, elsewhere=_contradictions(stated, hits, query))
    return _with(reading, value=sure, support=support, unlisted=query.forms.get("list", 0.0))


def _quoted(scorer: Scorer, reading: Reading, ranked: Sequence[Evidence], chances: Sequence[float]) -> Reading:
    """With the rest of its clause or its list, and yes or no where that is asked and sure."""
    query, lead = scorer.query, reading.trail.evidence[0]
    is_list = companions.may_be_list(query, lead)
    function = f"{'items' if is_list else 'companions'}_{_by_model(scorer)}"
    cited_too = companions.chosen(lead, companion_rows(scorer, lead, ranked), function, is_list)
    evidence = tuple({(e.document, e.sentence.number): e for e in [*cited_too, *reading.trail.evidence]}.values())
    cited = [
        pair for pair in zip(ranked, chances, strict=True) if any(pair[0].sentence is e.sentence for e in evidence)
    ]
    support = sum(chance for _, chance in cited)
    reading = _with(replace(reading, trail=replace(reading.trail, evidence=evidence)), support=support)
    if is_list and len(evidence) > (1 if query.form == "list" else 2):
        whole = companions.is_whole(evidence)
        return replace(_with(reading, whole=float(whole), items=log(len(evidence))), list_is_whole=whole)
    reading = _with(reading, unlisted=query.forms.get("list", 0.0))
    cited = [pair for pair in cited if pair[1] >= _WORTH_HEARING] if cited and cited[0][0] is lead else []
    cited = cited or [(lead, 1.0)]
    says = sum(_polarity(scorer, found) * chance for found, chance in cited) / sum(chance for _, chance in cited)
    if abs(says) >= _SURE_OF_YES_OR_NO:
        reading = _with(reading, says_of_a_missing_type=reading.signals["type_missing"])
        return replace(_with(reading, says_yes_or_no=1.0, polarity=min(3.0, abs(says))), yes=says > 0)
    return reading


def _by_model(scorer: Scorer) -> str:
    return "with_model" if scorer.model else "without_model"


def _with(reading: Reading, **signals: float) -> Reading:
    return replace(reading, signals={**reading.signals, **signals})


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


def _prevailing(scorer: Scorer, ranked: Sequence[Evidence]) -> Sequence[Evidence]:
    """A value that holds "unless otherwise stated" gives way where the item is otherwise stated, and is no rival."""
    general = next((found for found in ranked[:2] if found.sentence.gives_way), None)
    if not (general and stating.stated(scorer, general)[0]):
        return ranked
    rivals = ranked if general is ranked[0] else ranked[:1]
    same_item = (e for e in rivals if e.on_item and e.coverage >= general.coverage and not e.sentence.gives_way)
    if not (special := next((found for found in same_item if stating.stated(scorer, found)[0]), None)):
        return ranked
    # It is the answer to whatever the general term seemed to answer.
    heard = {name: own for name, own in general.signals.items() if name in ("bears", "relevance")}
    signals = {**special.signals, **{name: max(own, special.signals.get(name, own)) for name, own in heard.items()}}
    others = (found for found in ranked if found is not general and found is not special)
    return [replace(special, score=ranked[0].score, signals=signals), *others]


def _pursued(scorer: Scorer, best: Evidence) -> tuple[Trail, Stated | None, float]:
    """The best sentence and its value; or, where it has none of its own, what it points to."""
    query = scorer.query
    stated, sure = stating.stated(scorer, best)
    if stated and (stated.value.kind != "text" or not best.sentence.stands_for_value):
        return Trail("found", (best,), best.via), stated, sure
    trail = follow([best], query.search, query.documents, bool(query.within))
    trail = replace(trail, hops=(*best.via, *trail.hops))
    if trail.outcome != "found" or trail.evidence == (best,):
        return trail, stated if trail.outcome == "found" else None, sure
    scorer.read(trail.evidence)
    evidence = tuple(found if found is best else scorer.scored(found) for found in trail.evidence)
    values = [stating.stated(scorer, found) for found in evidence]
    return replace(trail, evidence=evidence), *max(values, key=lambda value: value[1] * bool(value[0]))


def _polarity(scorer: Scorer, found: Evidence) -> float:
    return polarity(scorer, found) if scorer.query.form == "yes_no" and scorer.model else 0.0


def _contradictions(stated: Stated, hits: Sequence[Hit], query: Query) -> tuple[Evidence, ...]:
    """Other values for the same item in the same document. A question about one place asks for that place's."""
    lead = stated.evidence
    facts = stated_facts([lead], query.search) if query.search.wanted and not query.within else []
    if len(facts) != 1:
        return ()
    found = (e for hit in hits[:8] for e in hit.evidence if e.document is lead.document)
    others = stated_facts([e for e in found if e.coverage >= 0.5 * lead.coverage], query.search)
    return tuple(Evidence(fact.document, fact.sentence) for fact in contradictions(facts[0], others)[:2])
