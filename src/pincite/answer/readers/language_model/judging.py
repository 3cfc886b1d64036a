"""The model's verdict on a comparison, and the few things for which code sets it aside."""

from dataclasses import dataclass, replace

from pincite.answer.composing import quoted_span
from pincite.answer.decision import LOOKED_UP, decide
from pincite.answer.draft import Draft
from pincite.answer.readers.language_model.checking import find_words, located
from pincite.answer.readers.language_model.dialogue import Dialogue
from pincite.answer.readers.language_model.prompts import ids_in
from pincite.answer.readers.language_model.replies import Judged, Words
from pincite.answer.readers.language_model.rerouting import MisroutedError
from pincite.answer.readers.reading import BY_LANGUAGE_MODEL, Reading
from pincite.answer.wording import note, one_line, say
from pincite.context.builder import Context
from pincite.facts.extraction import Fact, facts_of
from pincite.facts.pairing.values import Pair
from pincite.language.folding import fold
from pincite.language.quantities import Quantity
from pincite.model.answer import Verdict
from pincite.model.document import Span
from pincite.router.route import Evidence, Route, Target, Trail

_VERDICTS: dict[str, Verdict] = {"consistent": "consistent", "conflict": "conflict", "overridden": "overridden"}
_MOST_HINTED = 12


@dataclass(frozen=True)
class _Statement:
    found: Evidence
    span: Span | None  # of the words that agree or differ
    side: int | None

    @property
    def shown(self) -> str:
        return one_line(self.found.document.parse.text[slice(*(self.span or quoted_span(self.found)))])

    @property
    def fact(self) -> Fact | None:
        """The one value in its words."""
        start, end = self.span or (0, 0)
        facts = facts_of(self.found.document, [self.found.sentence])
        inside = [own for own in facts if isinstance(own.value, Quantity) and own.span[0] < end and start < own.span[1]]
        return inside[0] if len(inside) == 1 else None

    def is_only(self, fact: Fact) -> bool:
        return bool(self.span and fact.span[0] <= self.span[0] and self.span[1] <= fact.span[1])


@dataclass(frozen=True)
class _Pairing:
    first: _Statement
    second: _Statement
    agree: bool

    def is_one_sided(self, places: int) -> bool:
        """Where only one place is named, the question may be whether it contradicts itself."""
        same_words = self.first.found == self.second.found and self.first.span == self.second.span
        same_place = self.first.side is not None and self.first.side == self.second.side
        return same_words or (same_place and (self.agree or places > 1))

    @property
    def is_refuted(self) -> bool:
        """Equal values refute a difference only if the model names nothing but them: it may lie in their terms."""
        first, second = self.first.fact, self.second.fact
        if not (first and second):
            return False
        agreement = Pair(first, second).agreement
        if self.agree:
            return agreement == "different"
        return agreement == "same" and self.first.is_only(first) and self.second.is_only(second)


def judged(dialogue: Dialogue[Judged], context: Context, by_code: Draft, least_logprob: float) -> Draft:
    route, chinese = context.route, context.route.query.chinese
    documents = {document.ref.document_id: document for document in route.query.documents}
    compared = [Target(documents[own.document_id], own.start, own.end, -1) for own in by_code.citations[:_MOST_HINTED]]

    def hint(shown: Context) -> str:
        ids = ids_in(shown, compared)
        return f"A search paired these sentences, perhaps wrongly: {ids}" if ids else ""

    heard = dialogue.hold(replace(context, asked_for=tuple(compared)), hint)
    said, context = heard.said, heard.context
    if said and said.kind == "other" and context.may_reroute:
        raise MisroutedError(heard.usage)
    notes = [note("context_cut", chinese)] * context.selection.cut
    by_code = replace(by_code, usage=heard.usage, notes=[*by_code.notes, *notes])
    if said is None or said.kind not in _VERDICTS:
        by_code.notes += [note("cut_off", chinese)] * (said is None)
        # Having read the same sentences, the model does not find in them what the small reader did.
        is_doubted = said and by_code.verdict and (by_code.confidence or 0) < LOOKED_UP
        by_code.notes += [note("low_confidence", chinese, claim=by_code.text)] * bool(is_doubted)
        return replace(by_code, status="needs_review") if is_doubted else by_code
    pairings = [
        _Pairing(first, second, pair.agree)
        for pair in said.pairs
        if (first := _statement(pair.first, context)) and (second := _statement(pair.second, context))
    ]
    verdict, rule = _VERDICTS[said.kind], next((context.sentences[n] for n in said.ids if n in context.sentences), None)
    two_sided = (own for own in pairings if not own.is_one_sided(len(route.sides)))
    deciding = [own for own in two_sided if own.agree == (verdict == "consistent")]
    upheld = [own for own in deciding if not own.is_refuted]
    if not upheld or (verdict == "consistent" and (len(upheld) < len(said.pairs) or not _saw_enough(context))):
        if verdict != by_code.verdict:
            by_code.notes.append(note("model_overruled", chinese))
        # Code's "consistent" rests on fewer words than the model read, so a difference that it saw is still a doubt.
        unrefuted = verdict != "consistent" and by_code.verdict == "consistent" and not deciding
        return replace(by_code, status="needs_review") if unrefuted else by_code
    draft = _written(route, verdict, upheld, rule, said.words or "")
    doubts = [note("low_confidence", chinese, claim=draft.text)] * (heard.logprob < least_logprob)
    evidence = tuple(own.found for pairing in upheld for own in (pairing.first, pairing.second))
    decision = decide(Reading(Trail("found", evidence), route.hits, BY_LANGUAGE_MODEL, {"doubts": len(doubts)}))
    return replace(
        draft, status=decision.status, confidence=decision.confidence, usage=heard.usage, notes=[*notes, *doubts]
    )


def _statement(named: Words, context: Context) -> _Statement | None:
    if not (found := context.sentences.get(named.id)):
        return None
    holding = [
        (target.end - target.start, number)
        for number, side in enumerate(context.route.sides, 1)
        for target in side.targets
        if target.holds(found.document, found.sentence.start)
    ]
    return _Statement(found, located(named.words, found), min(holding)[1] if holding else None)


def _saw_enough(context: Context) -> bool:
    """Whole places cannot be called consistent from a part of them, nor a document with pages that were not read."""
    route = context.route
    if any(page.source == "failed" for document in route.query.documents for page in document.parse.pages):
        return False
    targets = [target for side in route.sides for target in side.targets]
    return bool(route.query.search.own) or context.selection.whole or all(map(context.holds, targets))


def _written(route: Route, verdict: Verdict, pairings: list[_Pairing], rule: Evidence | None, winner: str) -> Draft:
    chinese, draft, items = route.query.chinese, Draft(verdict=verdict), []

    def cite(own: _Statement, otherwise: int) -> str:
        return draft.cite(own.found.document, quoted_span(own.found), filter(None, [own.span]), own.side or otherwise)

    for pairing in pairings:
        first, second = sorted((pairing.first, pairing.second), key=lambda own: own.side or len(route.sides) + 1)
        marks = {"first_mark": cite(first, 1), "second_mark": cite(second, 2)}
        items.append(say("pair", chinese, item="", first=first.shown, second=second.shown, **marks))
    listed = say("separator", chinese).join(items)
    statements = (own for pairing in pairings for own in (pairing.first, pairing.second))
    prevailing = next((own for own in statements if find_words(winner, fold(own.shown))), None)
    if verdict == "overridden" and rule and prevailing:
        mark = draft.cite(rule.document, quoted_span(rule))
        draft.text = say(verdict, chinese, items=listed, value=prevailing.shown, rule=mark)
    else:
        draft.verdict = "consistent" if verdict == "consistent" else "conflict"
        draft.text = say("same_in_substance" if verdict == "consistent" else "conflict", chinese, items=listed)
    return draft
