"""Read a question, with the turns before it, into typed constraints."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pincite.language import lexicon
from pincite.language.folding import fold, is_chinese, plain
from pincite.language.quantities import find_quantities
from pincite.language.terms import word_terms
from pincite.model.answer import Turn
from pincite.model.constraints import Constraints, Form, Intent, Place, QuantityConstraint, Relation
from pincite.model.errors import InputError
from pincite.router.query.comparing import asks_to_compare, narrowed_to_subject
from pincite.router.query.places import find_places
from pincite.router.query.scope import scope_of
from pincite.router.query.search import build_search, subject_of
from pincite.router.query.spelling import mend
from pincite.router.route import NamedPlace, Query, Search
from pincite.shards.document import OpenDocument

_MOST_PLACES = 12
_QUOTED = re.compile('"[^"]{3,40}"')  # the document's words, such as "同公告一致", ask nothing
_RELATIONS: dict[str, Relation] = {"at_least": ">=", "at_most": "<=", "above": ">", "below": "<"}


def understand(question: str, documents: Sequence[OpenDocument], history: Sequence[Turn] = ()) -> Query:
    text = mend(" ".join(fold(question).split()), documents)
    last = history[-1].constraints if history and lexicon.pattern("follow_up").search(text) else None
    unquoted = _QUOTED.sub('""', text)
    in_known_words, in_any_words = bool(lexicon.pattern("compare").search(unquoted)), asks_to_compare(unquoted)
    compares = in_known_words or in_any_words or bool(last and last.intent == "compare")
    named, scope, rest = scope_of(text, documents, compares)
    if last and not named:
        named = [document for document in documents if document.ref.name in last.documents]
        scope = named or scope

    places = _places(rest, scope, compares)
    numbered = sum(place.numbered for place in places)
    compares |= numbered > 1 and not lexicon.pattern("asks_content").search(rest) and _is_yes_or_no(rest, places)
    places = [place for place in places if compares or _is_specific(place, rest)]
    for place in reversed([place for place in places if compares or place.numbered]):
        rest = f"{rest[: place.span[0]]},{rest[place.span[1] :]}"
    places = list({place.label + repr([t.start for t in place.targets]): place for place in places}.values())
    if len(places) > _MOST_PLACES:
        message = f"The question names {len(places)} places, and the limit is {_MOST_PLACES}."
        raise InputError("question_too_long", message, "Ask about fewer at a time.")
    carried = _carried_places(last, places, scope, compares) if last else []
    if compares and not history and len(scope) < 2 and (not places or (len(places) < 2 and not numbered)):
        compares = in_any_words or bool(lexicon.pattern("compare_anywhere").search(rest))
    if in_any_words and not in_known_words:
        rest = narrowed_to_subject(rest, text)
    if compares:
        rest = lexicon.pattern("comparing_words").sub(",", lexicon.pattern("compare").sub(",", rest))
    if last:
        rest = lexicon.pattern("follow_up_words").sub("", rest)
    inherits_topic = bool(last and not build_search(rest).own)
    if last and inherits_topic:
        rest = last.topic

    parties = _parties(text, history)
    extra = [party for party in parties if party not in text]
    if last and not inherits_topic and lexicon.pattern("pronoun").search(text):
        extra.append(last.topic)
    search = build_search(lexicon.pattern("we").sub(",", rest), extra=",".join(extra))
    if last and not search.wanted:
        search = replace(search, wanted=last.wanted)

    lists = bool(lexicon.pattern("per_document").search(text)) or bool(last and last.intent == "list_per_document")
    intent: Intent = "compare" if compares else "list_per_document" if lists and len(scope) > 1 else "look_up"
    places = [*carried, *places]
    sought = _earlier_value(text, history)
    filled_in = [*(place.label for place in carried), *([rest] if inherits_topic else []), *extra, sought or ""]
    constraints = Constraints(
        intent=intent,
        understood_as=f"{text} ({'; '.join(filter(None, filled_in))})" if any(filled_in) else text,
        topic=subject_of(rest),
        places=tuple(map(_shown, places)),
        documents=tuple(document.ref.name for document in named),
        parties=tuple(parties),
        quantities=tuple(_quantities(rest)),
        wanted=search.wanted,
    )
    asked = _as_written(question, " ".join([*extra, rest]))
    forms: dict[Form, float] = {_likely_form(text, search): 1.0}
    return Query(question, is_chinese(question), constraints, search, tuple(scope), tuple(places), sought, asked, forms)


def _as_written(question: str, understood: str) -> str:
    """What was understood, with the question's capitals where its words are unchanged."""
    written = " ".join(plain(question).split())
    return written if written.lower() == understood else understood.strip(" ,")


def _likely_form(text: str, search: Search) -> Form:
    """Stands until the reader's model, if there is one, has heard the question."""
    if lexicon.pattern("closed_question").search(text) and not lexicon.pattern("open_question").search(text):
        return "yes_no"
    return "value" if search.wanted else "list" if lexicon.pattern("asks_list").search(text) else "text"


def _is_yes_or_no(text: str, places: Sequence[NamedPlace]) -> bool:
    """However it is put, a yes-or-no question about two joined places asks whether they agree."""
    between = text[places[0].span[1] : places[1].span[0]]
    return bool(lexicon.pattern("yes_or_no").search(text) and lexicon.pattern("conjunction").search(between))


def _places(text: str, documents: Sequence[OpenDocument], compares: bool) -> list[NamedPlace]:
    """A label that the documents never use as a heading, but do mention, belongs to something else: 刑法第六十七条."""
    return [
        place
        for place in find_places(text, documents, titles=compares)
        if place.targets or not lexicon.pattern("other_law").search(text, 0, place.span[0])
        if place.targets or not lexicon.pattern("other_law_after").search(text[place.span[1] :])
    ]


def _is_specific(place: NamedPlace, text: str) -> bool:
    """Outside a comparison, 合同 means the document and not its chapter of terms, and 评标办法 may be the subject."""
    if place.numbered:
        return True
    is_subject = len(word_terms(subject_of(text.replace(place.label, ",")))) < 2
    return not (is_subject or lexicon.pattern("document_word").fullmatch(place.label))


def _carried_places(
    last: Constraints, own: list[NamedPlace], documents: Sequence[OpenDocument], compares: bool
) -> list[NamedPlace]:
    """A follow-up keeps the earlier places; one new place takes the place of the second side of a comparison."""
    labels = [place.label for place in last.places]
    kept = labels if not own else labels[:1] if compares and len(own) == 1 else []
    found = [place for label in kept for place in find_places(label, documents, titles=True)]
    # The new subject may well stand elsewhere, so in a look-up the old place is only preferred.
    return found if compares else [replace(place, numbered=False) for place in found if place.targets]


def _parties(text: str, history: Sequence[Turn]) -> list[str]:
    found = [match[0] for pattern in lexicon.patterns("parties").values() if (match := pattern.search(text))]
    if not found and lexicon.pattern("we").search(text):
        return next((list(turn.constraints.parties[:1]) for turn in reversed(history) if turn.constraints.parties), [])
    return sorted(found, key=text.find)


def _earlier_value(text: str, history: Sequence[Turn]) -> str | None:
    if not (lexicon.pattern("this_value").search(text) and lexicon.pattern("appears").search(text)):
        return None
    return next((turn.values[0] for turn in reversed(history) if turn.values), None)


def _quantities(text: str) -> list[QuantityConstraint]:
    found: list[QuantityConstraint] = []
    start = end = 0
    for quantity in find_quantities(text):
        if found and found[-1].kind == quantity.kind and lexicon.pattern("range").fullmatch(text, end, quantity.start):
            found[-1] = replace(found[-1], text=text[start : quantity.end], relation="between", upper=quantity.shown())
            continue
        start, end = quantity.start, quantity.end
        around = f"{text[max(0, start - 14) : start]} {text[end : end + 8]}"
        relation = next((sign for name, sign in _RELATIONS.items() if lexicon.pattern(name).search(around)), None)
        found.append(
            QuantityConstraint(text[start:end], quantity.kind, relation or "=", quantity.shown(), quantity.unit)
        )
    return found


def _shown(place: NamedPlace) -> Place:
    ids = tuple(t.document.tree.sections[t.section].section_id for t in place.targets if t.section >= 0)
    return Place(place.label, "ambiguous" if place.ambiguous else "found" if place.targets else "missing", ids)
