"""Follow the pointers in the evidence (见前附表, "as set out in Schedule 2", defined terms) to the value."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pincite.backends import fitted
from pincite.language import lexicon
from pincite.language.folding import fold, has_han
from pincite.language.terms import word_terms
from pincite.router.query.search import build_search
from pincite.router.retrieval.continuations import continuation, is_blank, is_empty_form
from pincite.router.retrieval.ranking import rank
from pincite.router.retrieval.references import places_in, rows_keyed_to
from pincite.router.retrieval.sentences import context_of, values_of
from pincite.router.route import Evidence, Hit, NamedPlace, Query, Search, Target, Trail
from pincite.shards.document import OpenDocument

_MOST_HOPS, _MOST_FOLLOWED = 3, 4
_LEAST_COVERAGE = 0.5
_SHORT_SENTENCE = 70  # characters: one this short that points elsewhere says little else
_SMALL_PLACE = 1500  # characters: a place this small is about one thing
_CLAUSE_START = re.compile(r".*[,;。]", re.DOTALL)


def with_pointed_to(hits: Sequence[Hit], query: Query) -> list[Hit]:
    """Add what the best sentences point to. It takes their place, and the words that they share with the question."""
    best = sorted((e for hit in hits[:_MOST_FOLLOWED] for e in hit.evidence), key=lambda e: -e.coverage)
    merged = {(hit.document, hit.passage): hit for hit in hits}
    for pointer in best[:_MOST_FOLLOWED]:
        trail = follow([pointer], query.search, query.documents, bool(query.within))
        if trail.outcome != "found" or not trail.hops:
            continue
        for found in (_in_place_of(pointer, replace(own, via=trail.hops), query.search) for own in trail.evidence):
            known = merged.get(key := (found.document, found.sentence.passage))
            others = known.evidence if known else ()
            if all(other.score < found.score for other in others if other.sentence.number == found.sentence.number):
                evidence = (found, *(other for other in others if other.sentence.number != found.sentence.number))
                merged[key] = Hit(*key, max(own.score for own in evidence), evidence)
    return sorted(merged.values(), key=lambda hit: -hit.score)


def _in_place_of(pointer: Evidence, found: Evidence, search: Search) -> Evidence:
    values = values_of(found.sentence, search)
    signals = {
        **pointer.signals,
        "no_value_of_its_own": float(found.sentence.stands_for_value),
        "wanted_value": float(any(value.kind == search.wanted for value in values)),
        "lacks_value": float(bool(search.wanted) and not values),
    }
    return replace(found, score=fitted.logit("sentences", signals), signals=signals)


def follow(chosen: Sequence[Evidence], search: Search, documents: Sequence[OpenDocument], named: bool) -> Trail:
    """`named` says that the question names the place of the evidence, and so asks what that very place comes to."""
    evidence, hops = list(chosen), list[Evidence]()
    while len(hops) < _MOST_HOPS and not _states_value(evidence[0], search):
        lead = next((e for e in _whole(evidence[0]) if _pointer(e, search, documents)), evidence[0])
        if pointer := _pointer(lead, search, documents):
            found = _look_in(*pointer, lead, search, documents, hops)
            if not found and (search.wanted or named or not pointer[0].targets):
                return Trail("dangling", (), (*hops, lead), pointer[0].label)
        else:
            found = _definition(lead, search, hops)
        if not found:
            break
        evidence, hops = found, [*hops, lead]
    if (
        not _states_value(evidence[0], search)
        and is_blank(_whole(evidence[0]))
        and (search.wanted or hops or named or is_empty_form(evidence))
    ):
        return Trail("blank", tuple(_whole(evidence[0])), tuple(hops))
    if search.defined and hops:
        evidence, hops = [*hops, *evidence], []
    elif not hops:
        evidence += _definition(evidence[0], search, evidence, least_asked=0 if named else 2)
    return Trail("found", tuple(evidence), tuple(hops))


def _whole(lead: Evidence) -> list[Evidence]:
    return [lead, *continuation(lead)]


def _states_value(lead: Evidence, search: Search) -> bool:
    return any(values_of(found.sentence, search) for found in _whole(lead))


def _pointer(lead: Evidence, search: Search, documents: Sequence[OpenDocument]) -> tuple[NamedPlace, str] | None:
    """Where a sentence sends its reader, and for what."""
    text = lead.sentence.folded
    bare = lexicon.pattern("bare_pointer").search(text)
    cue = bare or (lexicon.pattern("pointer").search(text) if search.wanted or len(text) < _SHORT_SENTENCE else None)
    if not cue or (not search.wanted and len(text) > 160):
        return None
    for place in places_in(lead, documents):
        start, end = place.span
        beside = -2 <= start - cue.end() <= 6 or 0 <= cue.start() - end <= 2
        itself = any(target.holds(lead.document, lead.sentence.start) for target in place.targets) and place.numbered
        if (
            beside
            and (bare or search.wanted or not place.targets)
            and not itself
            and (place.targets or (place.numbered and (bare or len(text) < _SHORT_SENTENCE)))
        ):
            return place, text[: min(start, cue.start())]
    if bare and lexicon.pattern("whole_document").match(text, cue.end()):
        whole = tuple(Target(document, 0, len(document.parse.text), -1) for document in documents)
        return NamedPlace(text[cue.end() :][:12], (0, 0), whole, False), text[: cue.start()]
    return None


def _look_in(
    place: NamedPlace,
    item: str,
    lead: Evidence,
    search: Search,
    documents: Sequence[OpenDocument],
    hops: Sequence[Evidence],
) -> list[Evidence]:
    if not place.targets:
        return []
    subject = _CLAUSE_START.sub("", item.rstrip(",:( ")) or item
    subject = subject[-12:] if has_han(subject) else subject
    if len(word_terms(subject)) < 2:
        subject = fold(context_of(lead.document, lead.sentence)).partition(",")[0] or search.text
    seen = {(id(hop.document), hop.sentence.number) for hop in (*hops, lead)}
    small = place.numbered and sum(target.end - target.start for target in place.targets) < _SMALL_PLACE
    for targets, words in (
        (rows_keyed_to(lead, place), subject),
        (place.targets, subject),
        (place.targets, search.text),
    ):
        onward = replace(build_search(words, extra=search.text), wanted=search.wanted, counted=search.counted)
        hits = rank(onward, documents).best(targets, count=20) if targets else ()
        found = [e for hit in hits for e in hit.evidence if (id(e.document), e.sentence.number) not in seen]
        if best := max(found, key=lambda e: e.score, default=None):
            whole = [e for e in _whole(best) if (id(e.document), e.sentence.number) not in seen]
            says_more = not all(e.document.tree.is_heading(e.sentence.section) for e in whole)
            if says_more and (
                best.coverage >= _LEAST_COVERAGE or (small and (not search.wanted or _states_value(best, search)))
            ):
                return whole
    return []


def _definition(lead: Evidence, search: Search, seen: Sequence[Evidence], least_asked: int = 0) -> list[Evidence]:
    """The definition of a term in the sentence that the question asks about, or that holds the wanted value."""
    if not search.wanted:
        return []
    document, sentence = lead.document, lead.sentence
    words = document.parse.text[sentence.start : sentence.end]
    options = []
    for term, (start, end) in document.tree.definitions.items():
        if term in words and not sentence.start <= start < sentence.end:
            defining = next(document.sentences(start, end), None)
            asked = len(word_terms(fold(term)) & {*search.own})
            if (
                defining
                and asked >= least_asked
                and (asked or len(term.split()) > 1)
                and all(e.sentence.start != defining.start for e in seen)
            ):
                has_value = bool(values_of(defining, search))
                pointed = bool(lexicon.pattern("bare_pointer").search(defining.folded))
                if has_value or (asked and len(term.split()) > 1 and not pointed):
                    options.append(
                        ((search.wanted in fold(term), has_value, asked, len(term)), replace(lead, sentence=defining))
                    )
    return [max(options, key=lambda option: option[0])[1]] if options else []
