"""The answerer that needs no language model: it gives the sentence or table row that answers."""

from collections.abc import Sequence

from pincite.answer.draft import Draft, OnText
from pincite.answer.verdicts import write_comparison
from pincite.answer.wording import one_line, say
from pincite.context.builder import MOST_TOKENS, Context
from pincite.facts.restatements import contradictions
from pincite.facts.subjects import stated_facts
from pincite.language.terms import word_terms
from pincite.model.document import Span
from pincite.router.places import describe
from pincite.router.query import Evidence, Hit, Query, Route, Trail
from pincite.router.scoring import values_of

_SHORT_QUOTE, _LONG_QUOTE = 24, 200


class ExtractiveAnswerer:
    def room(self, question: str) -> int:
        return MOST_TOKENS

    def answer(self, context: Context, on_text: OnText) -> Draft:
        draft = write(context.route)
        on_text(draft.text)
        return draft


def write(route: Route) -> Draft:
    query = route.query
    if query.constraints.intent == "compare" and not route.trails:
        return write_comparison(route)
    outcomes = {trail.outcome for trail in route.trails}
    draft = Draft(
        status="needs_review" if "doubtful" in outcomes else "answered" if "found" in outcomes else "not_found"
    )
    if len(route.trails) == 1:
        draft.text = _trail_text(draft, route.trails[0], route)
    else:
        texts = [
            say("not_stated", query.chinese) if trail.outcome == "absent" else _trail_text(draft, trail, route)
            for trail in route.trails
        ]
        draft.text = "\n".join(f"{d.ref.name}: {text}" for d, text in zip(query.documents, texts, strict=True))
    return draft


def _trail_text(draft: Draft, trail: Trail, route: Route) -> str:
    query, chinese = route.query, route.query.chinese
    hits = route.hits[:8] if len(route.trails) == 1 else []
    if trail.outcome == "missing_place":
        return " ".join(_missing(draft, query))
    if trail.outcome == "absent" and query.sought:
        names = ", ".join(document.ref.name for document in query.documents)
        return say("does_not_appear", chinese, value=query.sought, documents=names)
    if trail.outcome == "absent":
        return say("absent", chinese)
    if trail.outcome == "dangling":
        return say("dangling", chinese, place=trail.dead_end.title(), quotes=_quotes(draft, trail.hops, query))
    text = _quotes(draft, trail.evidence, query)
    if trail.outcome == "doubtful":
        return say("doubtful", chinese, quotes=text)
    if query.sought:
        return say("appears", chinese, value=query.sought, quotes=text)
    if trail.outcome == "found" and (others := _contradictions(trail.evidence[0], hits, query)):
        draft.status = "needs_review"
        return text + say("elsewhere", chinese, quotes=_quotes(draft, [*others, *trail.hops], query))
    if trail.hops:
        text += say("via", chinese, marks=" ".join(draft.cite(hop.document, quoted_span(hop)) for hop in trail.hops))
    return (
        say("blank", chinese, quotes=text) if trail.outcome == "blank" else _value_first(trail.evidence, query) + text
    )


def _contradictions(lead: Evidence, hits: Sequence[Hit], query: Query) -> list[Evidence]:
    """Other values for the same item, such as an amendment's. A question about one place asks for that place's."""
    facts = stated_facts([lead], query.search) if query.search.wanted and not query.places else []
    if len(facts) != 1:
        return []
    others = stated_facts([e for hit in hits for e in hit.evidence if e.coverage >= 0.5 * lead.coverage], query.search)
    return [Evidence(fact.document, fact.sentence) for fact in contradictions(facts[0], others)[:2]]


def _missing(draft: Draft, query: Query) -> list[str]:
    texts = []
    for place in (place for place in query.places if not place.targets):
        text = say("missing_place", query.chinese, place=place.label.title())
        near = []
        for target in place.nearest:
            if first := next(target.document.sentences(target.start, target.end), None):
                near.append(f"{describe(target)} {draft.cite(target.document, (first.start, first.end))}")
        texts.append(
            text + (say("nearest", query.chinese, places=say("separator", query.chinese).join(near)) if near else "")
        )
    return texts


def _value_first(evidence: Sequence[Evidence], query: Query) -> str:
    """Put the value before a long quote, where the quotes leave no doubt which value is meant."""
    lead, sentence = evidence[0], evidence[0].sentence
    values = [value for found in evidence for value in values_of(found.sentence, query.search)]
    if len(values) != 1 or values[0].kind != query.search.wanted or values[0] not in sentence.quantities:
        return ""
    if len(evidence) > 1 and any(topic.is_clause for topic in query.search.topics):
        return ""  # the other clauses may put theirs in words
    beside = word_terms(sentence.folded[max(0, values[0].start - (30 if query.chinese else 90)) : values[0].end + 20])
    if lead.coverage < 0.75 or beside.isdisjoint(query.search.own) or len(sentence.folded) > _LONG_QUOTE:
        return ""
    if len(sentence.folded) - (values[0].end - values[0].start) < _SHORT_QUOTE * (1 if query.chinese else 3):
        return ""
    return one_line(lead.document.parse.text[sentence.start + values[0].start : sentence.start + values[0].end]) + " — "


def _quotes(draft: Draft, evidence: Sequence[Evidence], query: Query) -> str:
    quotes = []
    for found in evidence:
        span, sentence = quoted_span(found), found.sentence
        quantities = values_of(sentence, query.search) if query.search.wanted else sentence.quantities
        values = [(sentence.start + value.start, sentence.start + value.end) for value in quantities]
        printed = zip(found.document.parse.text[sentence.start : sentence.end], sentence.folded, strict=True)
        words = "".join(" " if folded == " " else char for char, folded in printed)  # drops unticked options
        quotes.append(f"{one_line(words)} {draft.cite(found.document, span, values)}")
    return " ".join(quotes)


def quoted_span(found: Evidence) -> Span:
    """The sentence without the unticked options at its ends."""
    sentence = found.sentence
    return sentence.end - len(sentence.folded.lstrip()), sentence.start + len(sentence.folded.rstrip())
