"""Put a reading into words: the value, then its quotes, each once."""

from collections.abc import Iterator, Sequence

from pincite.answer.amended.superseded import with_replaced
from pincite.answer.decision import Decision
from pincite.answer.draft import Draft
from pincite.answer.readers.reading import Reading
from pincite.answer.values import yes_or_no
from pincite.answer.wording import note, one_line, say
from pincite.model.answer import Calculation, Value
from pincite.model.document import Span
from pincite.router.query.places import describe
from pincite.router.retrieval.sentences import values_of
from pincite.router.route import Evidence, Query


def compose(query: Query, reading: Reading, decision: Decision, draft: Draft | None = None) -> Draft:
    """A `draft` that is given keeps its citations, so that the parts of an answer share one numbering."""
    draft = Draft(decision.status, citations=draft.citations if draft else [], usage=reading.usage)
    draft.notes += reading.notes
    if decision.status == "not_found":
        draft.text = _declining(draft, query, reading)
    else:
        draft.text = with_replaced(draft, _answering(draft, query, reading), reading, query.chinese)
    draft.confidence = decision.confidence if draft.citations and reading.trail.outcome != "absent" else None
    return draft


def _declining(draft: Draft, query: Query, reading: Reading) -> str:
    trail, chinese = reading.trail, query.chinese
    if trail.outcome == "missing_place":
        return " ".join(_missing(draft, query))
    if query.sought:
        names = ", ".join(document.ref.name for document in query.documents)
        return say("does_not_appear", chinese, value=query.sought, documents=names)
    if trail.outcome == "dangling":
        return say("dangling", chinese, place=trail.dead_end.title(), quotes=_quotes(draft, trail.hops, query, reading))
    if trail.outcome == "blank":
        return say(
            "blank", chinese, quotes=_quotes(draft, trail.evidence, query, reading) + _via(draft, query, reading)
        )
    return say("absent", chinese)


def _answering(draft: Draft, query: Query, reading: Reading) -> str:
    chinese, evidence = query.chinese, reading.trail.evidence
    is_list = reading.list_is_whole is not None
    quotes = _quotes(draft, evidence, query, reading, "\n" if is_list else " ")
    if query.sought:
        return say("appears", chinese, value=query.sought, quotes=quotes)
    quotes += _via(draft, query, reading)
    if reading.elsewhere:
        return quotes + say("elsewhere", chinese, quotes=_quotes(draft, reading.elsewhere, query, reading))
    if is_list and not reading.list_is_whole:
        draft.notes.append(note("list_may_be_incomplete", chinese))
    if computed := reading.computed:  # also in doubt: its operands mean nothing without it
        marks = (draft.cite(found.document, quoted_span(found)) for found in evidence)
        draft.value = computed.value
        draft.calculation = Calculation(expression=computed.expression, citations=tuple(int(m[1:-1]) for m in marks))
        draft.notes += [note("holidays_not_counted", chinese)] * computed.skips_weekends
        quotes = f"{computed.value.text} = {computed.expression} — {quotes}"
    if draft.status == "needs_review":
        return say("doubtful", chinese, quotes=quotes)
    if reading.computed:
        return quotes
    if is_list:
        items = "\n".join(_printed(*item) for item in _joined(evidence, True))
        draft.value = Value(kind="list", text=say("items", chinese, count=items.count("\n") + 1), normal=items)
        return f"{draft.value.text}\n{quotes}"
    if reading.said and not reading.replaced:  # else it may speak of the old words
        return f"{reading.said} — {quotes}"
    draft.value = reading.stated.value if reading.stated else None
    draft.value = draft.value if reading.yes is None else yes_or_no(reading.yes, chinese)
    return f"{draft.value.text} — {quotes}" if draft.value and not quotes.startswith(draft.value.text) else quotes


def _via(draft: Draft, query: Query, reading: Reading) -> str:
    marks = " ".join(draft.cite(hop.document, quoted_span(hop)) for hop in reading.trail.hops)
    return say("via", query.chinese, marks=marks) if marks else ""


def _missing(draft: Draft, query: Query) -> Iterator[str]:
    for place in (place for place in query.places if not place.targets):
        near = [
            f"{describe(target)} {draft.cite(target.document, (first.start, first.end))}"
            for target in place.nearest
            if (first := next(target.document.sentences(target.start, target.end), None))
        ]
        nearest = say("nearest", query.chinese, places=say("separator", query.chinese).join(near)) if near else ""
        yield say("missing_place", query.chinese, place=place.label.title()) + nearest


def _quotes(draft: Draft, evidence: Sequence[Evidence], query: Query, reading: Reading, joint: str = " ") -> str:
    quotes = []
    for run in _joined(evidence, reading.list_is_whole is not None):
        values = [span for found in run for span in _value_spans(found, query, reading)]
        span = quoted_span(run[0])[0], quoted_span(run[-1])[1]
        quotes.append(f"{_printed(*run)} {draft.cite(run[0].document, span, values)}")
    return joint.join(quotes)


def _joined(evidence: Sequence[Evidence], is_list: bool) -> list[list[Evidence]]:
    """The sentences of one item of a list are one quote."""
    runs: list[list[Evidence]] = []
    for found in evidence:
        last = runs[-1][-1] if runs and is_list and runs[-1][-1].document is found.document else None
        between = found.document.parse.text[last.sentence.end : found.sentence.start] if last else "\n"
        if last and last.sentence.number + 1 == found.sentence.number and not between.strip(" "):
            runs[-1].append(found)
        else:
            runs.append([found])
    return runs


def _value_spans(found: Evidence, query: Query, reading: Reading) -> list[Span]:
    sentence = found.sentence
    if reading.computed:
        return [own.span for own in reading.computed.operands if own.evidence and own.evidence.sentence is sentence]
    if reading.stated and reading.stated.evidence.sentence is sentence:
        return [reading.stated.span]
    quantities = values_of(sentence, query.search) if query.search.wanted else sentence.quantities
    return [(sentence.start + value.start, sentence.start + value.end) for value in quantities]


def _printed(*run: Evidence) -> str:
    """Without the options that are not ticked."""
    words = []
    for found in run:
        printed = zip(
            found.document.parse.text[found.sentence.start : found.sentence.end], found.sentence.folded, strict=True
        )
        words.append("".join(" " if folded == " " else char for char, folded in printed))
    return one_line(" ".join(words))


def quoted_span(found: Evidence) -> Span:
    """The sentence without the unticked options at its ends."""
    sentence = found.sentence
    return sentence.end - len(sentence.folded.lstrip()), sentence.start + len(sentence.folded.rstrip())
