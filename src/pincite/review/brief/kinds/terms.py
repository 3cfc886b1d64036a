"""Key terms as values: looked up by their names, and asked for where no name is found."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from pincite.answer.values import yes_or_no
from pincite.answer.verdicts import quote_span
from pincite.facts.key_items import key_statements
from pincite.language.folding import fold, has_han
from pincite.language.quantities import Quantity, find_quantities
from pincite.model.answer import Answer, Citation, Value
from pincite.model.brief import BriefItem
from pincite.model.document import Span
from pincite.review.brief.dossier import Dossier, cite
from pincite.review.brief.fields import Field, fields_of, quantities_in, says_nothing
from pincite.review.brief.lines import SHORT, Line, shown, size, trimmed
from pincite.review.brief.values import Stated, as_text, overlap, settled
from pincite.review.brief.words import TABLES, compiled, pattern, squeezed

Ask = Callable[[str], Answer]
_LONGEST_TEXT = 300
_REACH = 150
_PREAMBLE = 5000
_NEVER = "(?!)"


@dataclass(frozen=True)
class Term:
    """An entry of `brief.toml`, which says what the fields mean."""

    key: str
    name: list[str]
    kinds: str
    cue: str
    of: str = "tender contract"
    called: str = _NEVER
    said: str = _NEVER
    refused: str = _NEVER
    allowed: str = _NEVER
    unless: str = _NEVER
    not_under: str = _NEVER
    likely: str = ""
    choices: str = ""
    item: str = ""
    question: list[str] | None = None
    optional: bool = False


def terms_of(dossier: Dossier) -> list[Term]:
    terms = (Term(key, **entry) for key, entry in TABLES["terms"].items())
    return [term for term in terms if ("tender" if dossier.is_tender else "contract") in term.of]


def statements_of(dossier: Dossier) -> dict[str, list[Stated]]:
    """By key, with the likeliest first: before the draft contract, and a number before mere words."""
    terms, found = terms_of(dossier), defaultdict[str, list[tuple[bool, Stated]]](list)
    for line in dossier.lines():
        if dossier.is_tender and line.zone == "forms":
            continue
        is_draft = dossier.is_tender and line.zone == "contract"
        for term, stated in _stated_in(line, terms):
            over = " ".join(own.words[:SHORT] for own in line.above())
            if not (compiled(term.unless).search(line.words_of(stated.span)) or compiled(term.not_under).search(over)):
                found[term.key].append((is_draft, stated))
    ranked = {key: sorted(own, key=lambda each: (each[0], each[1].value.kind == "text")) for key, own in found.items()}
    return {key: [stated for _, stated in own] for key, own in ranked.items()}


def key_terms(dossier: Dossier, ask: Ask) -> Iterator[BriefItem]:
    statements = statements_of(dossier)
    for term in terms_of(dossier):
        item = BriefItem(
            kind="date" if term.kinds == "date" else "term", key=term.key, label=term.name[dossier.chinese]
        )
        if stated := statements.get(term.key):
            yield _cautioned(dossier, term, settled(dossier, item, stated))
        elif term.key == "parties" and (named := _parties(dossier, item)):
            yield named
        elif likely := _likely(dossier, term):
            yield replace(settled(dossier, item, [likely]), status="needs_review")
        elif not term.optional:
            yield asked(dossier, term, item, ask, [own for stated in statements.values() for own in stated])


def _likely(dossier: Dossier, term: Term) -> Stated | None:
    """The first paragraph that reads as if it stated the term. Others may state more of it."""
    for line in dossier.lines() if term.likely else ():
        is_likely = line.role == "text" and line.zone != "forms" and compiled(term.likely).search(line.words)
        if is_likely and (stated := _text(line, line.span, (line.words_start, line.end))):
            return stated
    return None


def asked(dossier: Dossier, term: Term, item: BriefItem, ask: Ask, taken: Sequence[Stated] = ()) -> BriefItem:
    """A question takes time, so none is asked about what the documents never mention. `taken` state other terms."""
    if term.question and any(compiled(term.cue).search(fold(own.parse.text)) for own in dossier.documents):
        answer = ask(term.question[dossier.chinese])
        if answer.status != "not_found" and answer.citations and not _is_of_another(answer, taken):
            rows = _in_its_column(dossier, term, answer.citations[0])
            is_one_of_several = any(own.contradicts(rows[0]) for own in rows)
            return settled(dossier, item, rows) if is_one_of_several else _answered(term, item, answer)
    return replace(item, status="not_found")


def _in_its_column(dossier: Dossier, term: Term, cited: Citation) -> list[Stated]:
    """A schedule has a period for each of its goods, and a reader marks only one."""
    own = [document for document in dossier.bases if document.ref.parse_id == cited.parse_id]
    row = next((line for line in dossier.lines(own) if line.role == "row" and line.start < cited.end <= line.end), None)
    if not (row and row.parent and row.header):
        return []
    columns = defaultdict[str, list[Stated]](list)
    for line in sorted(row.parent.children, key=lambda line: line is not row):
        for cell in line.cells:
            for at, quantity in quantities_in(line, (cell.start, cell.end)):
                if _fits(quantity, term.kinds.split()) and compiled(term.cue).search(name := line.column_name(cell)):
                    columns[name].append(Stated.of(line.document, line.span, at, quantity))
    return next(iter(columns.values()), [])


def _is_of_another(answer: Answer, taken: Sequence[Stated]) -> bool:
    """Asked for the term of the contract, a reader may offer the only period that there is: the validity of bids."""
    first, normal = answer.citations[0], answer.value and answer.value.normal
    alike = (own for own in taken if own.document.ref.parse_id == first.parse_id and own.value.normal == normal)
    return any(own.quantity and overlap(own.value_span, (first.start, first.end)) for own in alike)


def _stated_in(line: Line, terms: list[Term]) -> Iterator[tuple[Term, Stated]]:
    cued = [term for term in terms if compiled(term.cue).search(line.words)]
    for field in fields_of(line) if cued or line.role == "row" else ():
        for term in terms:
            if compiled(term.called).fullmatch(field.name) and (stated := _of_field(term, field)):
                yield term, stated
    if line.role not in ("text", "heading"):
        return
    for term in cued:
        yield from ((term, stated) for span in line.sentences() if (stated := _of_sentence(term, line, span)))
    by_item = {item: term for term in cued for item in term.item.split()}
    for said in key_statements(line.document, line.document.sentences(*line.span) if by_item else ()):
        fact = said.fact
        is_here = line.start <= fact.span[0] < line.end and not fact.sentence.unticked
        if is_here and said.item.key in by_item and isinstance(fact.value, Quantity) and fact.value.value:
            yield by_item[said.item.key], Stated.of(line.document, quote_span(fact), fact.span, fact.value)


def _of_field(term: Term, field: Field) -> Stated | None:
    line, words, kinds = field.line, field.line.words_of(field.value), term.kinds.split()
    if "yes_no" in kinds:
        refused, allowed = pattern("refusing").search(words), pattern("allowing").search(words)
        is_plain = (refused or allowed) and not pattern("hypothetical").search(words) and size(words) < _REACH
        return _choice(term, line, field.span, field.value, not refused) if is_plain else None
    if "waived" in kinds and pattern("waived").match(words):
        return _choice(term, line, field.span, field.value, False)
    if term.choices:
        named = list(compiled(term.choices).finditer(line.live, *field.value))
        is_chosen = len({own[0] for own in named}) == 1
        return _text(line, _near(line, field.span, named[0].span()), named[0].span()) if is_chosen else None
    for at, quantity in quantities_in(line, field.value):
        before = line.words_of((field.value[0], at[0]))
        if _fits(quantity, kinds) and pattern("before_value").fullmatch(before):
            return _with_unit(line, Stated.of(line.document, _near(line, field.span, at), at, quantity))
    if "name" in kinds and (name := pattern("name").match(line.live, *field.value)):
        return _text(line, (field.span[0], name.end(1)), name.span(1))
    return _text(line, field.span, field.value) if "text" in kinds else None


def _of_sentence(term: Term, line: Line, span: Span) -> Stated | None:
    text, kinds = line.live[slice(*span)], term.kinds.split()
    for source, yes in ((term.refused, False), (term.allowed, True)):
        if compiled(source).search(words := squeezed(text)) and not pattern("hypothetical").search(words):
            return _choice(term, line, span, span, yes)
    if "§" not in term.said:
        found = compiled(term.said).search(text)
        at = found.span(found.lastindex or 0) if found else None
        return _text(line, span, (span[0] + at[0], span[0] + at[1])) if at else None
    for (start, end), quantity in quantities_in(line, span):
        marked = f"{line.live[max(span[0], start - _REACH) : start]}§{line.live[end : min(span[1], end + _REACH)]}"
        if _fits(quantity, kinds) and compiled(term.said).search(squeezed(marked)):
            return Stated.of(line.document, span, (start, end), quantity)
    return None


def _fits(quantity: Quantity, kinds: list[str]) -> bool:
    is_vague = quantity.kind == "date" and (quantity.unit == "month" or quantity.shown().startswith("0000"))
    return quantity.kind in kinds and quantity.value > 0 and not is_vague


def _choice(term: Term, line: Line, span: Span, at: Span, yes: bool) -> Stated:
    chinese = has_han(line.words_of(span))
    value = yes_or_no(yes, chinese)
    if "waived" in term.kinds:
        value = replace(value, text=TABLES["messages"]["not_required"][chinese])
    return Stated(line.document, span, at, value)


def _text(line: Line, span: Span, value: Span) -> Stated | None:
    words = line.words_of(value := trimmed(line.live, value))
    if says_nothing(words) or size(words) > _LONGEST_TEXT:
        return None
    printed, live = line.document.parse.text[slice(*value)], line.live[slice(*value)]
    ticked = "".join(own for own, kept in zip(printed, live, strict=True) if own.isspace() or kept not in " ☑")
    return Stated(line.document, span, value, as_text(shown(ticked).rstrip("。；;，,")))


def _near(line: Line, span: Span, value: Span) -> Span:
    """A long field is cited up to the end of its value's sentence."""
    stop = re.compile(r"[。\n]").search(line.live, value[1], span[1])
    return span[0], stop.end() - (stop[0] == "\n") if stop else span[1]


def _with_unit(line: Line, stated: Stated) -> Stated:
    """A bare number's unit stands in its column's header, and a rate's period after it."""
    if per := pattern("per_period").match(line.live, stated.value_span[1]):
        return replace(stated, value=replace(stated.value, text=stated.value.text + per[0]))
    cell = next((own for own in line.cells if own.start <= stated.value_span[0] < own.end), None)
    unit = re.search(r"\((?:单位:)?([^()]+)\)", line.column_name(cell)) if cell else None
    if not unit or not stated.value.text[-1].isdigit():
        return stated
    text = f"{stated.value.text}{' ' * unit[1].isascii()}{unit[1]}"
    return replace(stated, value=replace(stated.value, text=text))


def _parties(dossier: Dossier, item: BriefItem) -> BriefItem | None:
    document = dossier.bases[0]
    places = ((document.parse.text.find(name, 0, 2 * _PREAMBLE), name) for name in document.parse.profile.parties)
    spans = [(start, start + len(name)) for start, name in places if start >= 0]
    if len(spans) < 2:
        return None
    names = "; ".join(document.parse.text[slice(*span)] for span in spans)
    sentences = (next(document.sentences(*span), None) for span in spans)
    around = [
        (min(own.start, span[0]), max(own.end, span[1])) if own else span
        for own, span in zip(sentences, spans, strict=True)
    ]
    citations = {own: cite(document, own, span) for own, span in zip(around, spans, strict=True)}
    value = Value(kind="list", text=names, normal=names)
    return replace(item, value=value, citations=tuple(each for own in citations.values() for each in own))


def _answered(term: Term, item: BriefItem, answer: Answer) -> BriefItem:
    """An answer of another kind than the term's, or from words that do not speak of it, is only a place to look."""
    first, value = answer.citations[0], answer.value
    is_about = compiled(term.cue).search(squeezed(fold(" ".join([*first.section_path[-1:], first.cited_text]))))
    kinds = set(term.kinds.replace("name", "text list").split())
    fits = value is not None and value.kind in kinds
    may_hold_it = kinds & {"text", "yes_no", *(own.kind for own in find_quantities(fold(first.cited_text)))}
    if (answer.status != "answered" or kinds == {"date"}) and not (is_about and (fits or may_hold_it)):
        return replace(item, status="not_found")
    # Mere words may be one clause of several, as those on payment often are.
    status = answer.status if is_about and fits and value and value.kind != "text" else "needs_review"
    if not fits and "text" in term.kinds:
        value, fits = as_text(shown(first.cited_text)), True
    return replace(
        item,
        value=value if fits else None,
        status=status,
        citations=answer.citations,
        calculation=answer.calculation if fits else None,
    )


def _cautioned(dossier: Dossier, term: Term, item: BriefItem) -> BriefItem:
    """A change that names the term and was not placed may have altered it."""
    changes = (own for own in dossier.amendments.changes if not own.placed)
    near = [own for own in changes if compiled(term.cue).search(fold(dossier.amendments.printed(own.words)))]
    notes = tuple(dossier.change_note("unplaced_change", own) for own in near)
    return replace(item, status="needs_review", notes=item.notes + notes) if near else item
