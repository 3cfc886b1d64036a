"""Defined terms that are never used, never defined, or defined twice."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from pincite.language.folding import fold
from pincite.language.phrases import Phrases, tokens_of
from pincite.model.answer import Finding
from pincite.model.document import Span
from pincite.review.body import MOST_CITED, WORDS, Body, cite_words, printed
from pincite.review.grouping import role_of
from pincite.shards.document import OpenDocument

_QUOTED = re.compile(r'" ?([^"\n]{1,80}?)[ ,.]*"')
_CAPITALISED = re.compile(r"\b(?:[Tt]he|any|each|such|an?) ((?:[A-Z][a-z]+(?:-[A-Z][a-z]+)? ){1,2}[A-Z][a-z]+)\b")
_TWO_NAMES = re.compile(r"[(/]| or ")  # "Loss or Losses" is never used as it is written
_LEAST_TERMS = 8  # a document with fewer does not keep to defined terms
_MOST_UNUSED, _LONGEST_NAME = 12, 30


@dataclass(frozen=True)
class _Definition:
    document: OpenDocument
    names: tuple[str, ...]  # folded; "Dollars" or "$" are two
    span: Span  # of the first name
    meaning: str  # empty where the term is given in brackets after what it means


def unused(body: Body) -> Iterator[Finding]:
    """A use in any case or number counts, and so does one inside a longer term."""
    definitions = [each for document in body.each() for each in _definitions(body, document)]
    defined = Counter(tokens_of(name) for each in definitions for name in each.names)
    phrases, uses = Phrases(name for each in definitions for name in each.names), Counter[str]()
    for document in body.each():
        # A page's head and foot may stand in the middle of a term.
        parts = (each for each in document.tree.sections if each.section_type != "furniture")
        uses.update(phrases.found_in(" ".join(body.folded(document)[each.start : each.end] for each in parts)))
    idle: dict[OpenDocument, dict[str, _Definition]] = defaultdict(dict)
    for each in (own for own in definitions if not _is_abbreviation(body, own)):
        if all(0 < uses[name] <= defined[tokens_of(name)] for name in each.names) and not _is_inflected(body, each):
            idle[each.document].setdefault(each.names[0], each)
    for document, terms in idle.items():
        if _may_be_used_elsewhere(body, document):
            continue
        spans = [each.span for each in terms.values()]
        for group in [spans] if len(spans) > _MOST_UNUSED else [[span] for span in spans]:
            names = ", ".join(f"“{printed(document, span)}”" for span in group)
            citations = (cite_words(document, span) for span in group)
            yield body.finding(
                "unused_term", "unused_terms" if len(group) > 1 else "unused_term", citations, term=names
            )


def defined_twice(body: Body) -> Iterator[Finding]:
    """With two meanings, in one text. An attachment, or a definition for one clause only, may have its own."""
    for document in body.each():
        tree, terms = document.tree, defaultdict[tuple[str, int], list[_Definition]](list)
        for each in _definitions(body, document):
            above = tree.lineage(tree.at(each.span[0]))
            scope = next((a for a in above if tree.sections[a].label_kind in ("attachment", "part", "chapter")), -1)
            if each.meaning and not WORDS["not_a_meaning"].match(each.meaning) and not _is_local(body, each):
                terms[each.names[0], scope].append(each)
        for first, *others in terms.values():
            apart = (o for o in others if tree.at(o.span[0]) != tree.at(first.span[0]))
            if second := next((o for o in apart if tokens_of(o.meaning) != tokens_of(first.meaning)), None):
                citations = (cite_words(document, each.span, side) for side, each in enumerate((first, second), 1))
                yield body.finding(
                    "duplicate_definition", "defined_twice", citations, term=printed(document, first.span)
                )


def undefined(body: Body) -> Iterator[Finding]:
    """English only: a capitalised date, amount or the like that nothing quotes, heads or explains."""
    known: set[tuple[str, ...]] = set()
    uses: dict[tuple[str, ...], list[tuple[OpenDocument, Span]]] = defaultdict(list)
    for document in body.each():
        folded = body.folded(document)
        for pattern in (WORDS[f"term_{way}"] for way in ("in_quotes", "in_brackets", "as_heading", "before_verb")):
            known.update(tokens_of(found[1]) for found in pattern.finditer(folded))
        if len(_definitions(body, document)) >= _LEAST_TERMS and not WORDS["borrows_terms"].search(folded):
            for start, end in _term_like(body, document):
                uses[term := tokens_of(folded[start:end])].append((document, (start, end)))
                named = WORDS["naming"].search(folded, max(0, start - 40), start)
                if (
                    named
                    or WORDS["explained"].match(folded, end)
                    or WORDS["plain_phrase"].fullmatch(folded, start, end)
                ):
                    known.add(term)
    endings = {term[start:] for term in known for start in range(len(term))}
    for term, places in uses.items():
        # "Second Closing Date" is a Closing Date, and "Maturity Date" may be short for "Term Loan Maturity Date".
        made_of_known = any(
            term[start:] in known and (start < len(term) - 1 or term[:start] in known) for start in range(len(term))
        )
        if not made_of_known and term not in endings:
            citations = (cite_words(*place) for place in places[:MOST_CITED])
            yield body.finding("undefined_term", "undefined_term", citations, term=printed(*places[0]))


def _term_like(body: Body, document: OpenDocument) -> Iterator[Span]:
    text = document.parse.text
    for sentence in body.sentences(document):
        for found in _CAPITALISED.finditer(text, sentence.start, sentence.end):
            goes_on = re.match(r"(?:[ -]|['’]s )[A-Z]| (?:of|and|for|on|to) [A-Z]", text[found.end() : found.end() + 6])
            if WORDS["term_ending"].search(fold(found[1])) and not goes_on:
                yield found.span(1)


def _definitions(body: Body, document: OpenDocument) -> list[_Definition]:
    folded, text = body.folded(document), document.parse.text
    found = []
    for match in (match for form in ("means", "in_brackets") for match in WORDS[form].finditer(folded)):
        names = list(_QUOTED.finditer(folded, *match.span("names")))
        start, end = names[0].span(1)
        if (
            not _is_plain(text[start:end])
            and not _TWO_NAMES.search(names[0][1])
            and all(tokens_of(name[1]) for name in names)
        ):
            meaning = match.groupdict().get("meaning") or ""
            found.append(_Definition(document, tuple(name[1] for name in names), (start, end), meaning))
    return sorted(found, key=lambda each: each.span)


def _may_be_used_elsewhere(body: Body, document: OpenDocument) -> bool:
    """In the agreement that it belongs to, in an addendum that was not supplied, or in words that were blacked out."""
    if role_of(document) in ("amendment", "attachment") and len(body.documents) == 1:
        return True
    folded = body.folded(document)
    is_whole = all(map(body.directory.has_title, WORDS["shares_terms"].findall(folded)))
    return not is_whole or bool(WORDS["redacted"].search(folded))


def _is_plain(name: str) -> bool:
    """Everyday words that a sentence explains, and that the text is free to vary: “Minor repairs” means…"""
    first, *others = name.split()
    return first[0].islower() or (first.istitle() and bool(others) and all(map(str.islower, others)))


def _is_abbreviation(body: Body, definition: _Definition) -> bool:
    """中国人民银行（简称“人行”） only tells the reader what else that is called."""
    name, start = definition.names[0], definition.span[0]
    before = body.folded(definition.document)[max(0, start - _LONGEST_NAME) : start]
    return not (definition.meaning or name.isascii()) and bool(re.search(".*".join(map(re.escape, name)), before))


def _is_local(body: Body, definition: _Definition) -> bool:
    """Limited by its own paragraph, or by the words that lead in to its list."""
    tree, folded = definition.document.tree, body.folded(definition.document)
    own = tree.at(definition.span[0])
    near = [tree.sections[each] for each in (own, tree.parent(own), own - 1) if each >= 0]
    return any(WORDS["local_meaning"].search(folded, section.start, section.end) for section in near)


def _is_inflected(body: Body, definition: _Definition) -> bool:
    """A term may be used only as Transferred, a long one without its first word, and 腐败行为 in 腐败和欺诈行为."""
    name, folded = definition.names[0], body.folded(definition.document)
    if not name.isascii():
        head, tail = re.escape(name[:-2]), re.escape(name[-2:])
        return bool(head and re.search(f"{head}[、和或及与][^。]{{1,40}}{tail}", folded))
    if name.count(" ") > 2 and folded.count(name.partition(" ")[2].removesuffix("s")) > 1:
        return True
    forms = (f"{name.removesuffix('e')}{ending}" for ending in ("ed", "ing", f"{name[-1]}ed", f"{name[-1]}ing"))
    return any(form in folded for form in forms)
