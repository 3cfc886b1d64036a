"""A term that a summary or a short schedule restates in other words, and gets wrong."""

from collections.abc import Iterator, Sequence
from itertools import islice

from pincite.answer.verdicts import item_name
from pincite.facts.judging.places import MOST_STATEMENTS_OF_A_PLACE, held_against, statements_in
from pincite.facts.judging.shown import pair_of
from pincite.facts.judging.statements import Judged, wholes
from pincite.facts.judging.words import WORDS as VERDICT_WORDS
from pincite.facts.precedence import find_override
from pincite.language.folding import fold
from pincite.model.answer import Finding
from pincite.model.document import Note
from pincite.review.body import WORDS, Body, cite_facts, printed
from pincite.review.grouping import role_of, without_amendments
from pincite.router.retrieval.sides import without
from pincite.router.route import Evidence, Target
from pincite.shards.document import OpenDocument

_MOST_STATEMENTS = 40  # each takes the reader about half a second
_LONGEST_TITLE, _FRONT_MATTER = 80, 20_000


def restated_terms(body: Body) -> Iterator[Finding | Note]:
    documents = _held_together(body)
    # A file that is a summary comes first, so that a long document's own lists do not use up its turn.
    summaries = sorted(_summaries(documents), key=lambda summary: summary.section >= 0)
    rest = without(wholes(documents), summaries)
    stated = list(islice(statements_in(summaries), _MOST_STATEMENTS + 1))
    if not (stated and rest):
        return
    messages = VERDICT_WORDS.tables["messages"]
    for result in _held_against_each(body, stated[:_MOST_STATEMENTS], documents, rest):
        if result.outcome == "conflicts":
            pair = pair_of(result.matches[0], "conflicts")
            if not find_override(pair.first, pair.second):
                first, second = (printed(fact.document, fact.span) for fact in (pair.first, pair.second))
                item = f"{name}: " if (name := item_name(pair.first)) else ""
                message = messages["restated"][body.chinese].format(item=item, first=first, second=second)
                others = (pair_of(match, "conflicts").second for match in result.shown[1:])
                citations = tuple(cite_facts([pair.first, pair.second, *others], sides=True))
                yield Finding(kind="conflict", message=message, citations=citations)
    if len(stated) > _MOST_STATEMENTS:
        yield Note("summary_cut", messages["summary_cut"][body.chinese].format(count=_MOST_STATEMENTS))


def _held_against_each(
    body: Body, stated: Sequence[Evidence], documents: Sequence[OpenDocument], rest: Sequence[Target]
) -> Iterator[Judged]:
    opinions: Sequence[Judged | None] = [None] * len(stated)
    if body.referee:
        from pincite.review.second_opinion import held_against_each

        opinions = held_against_each(body.referee, stated, documents, rest)
    for own, opinion in zip(stated, opinions, strict=True):
        if opinion:
            yield opinion
        elif model := body.model():
            yield held_against(own, model, documents, rest, body.pulse)


def _held_together(body: Body) -> list[OpenDocument]:
    """Amendments count where they are all that the summaries can be of."""
    others = without_amendments(body)
    return list(body.documents) if others and all(map(_is_summary_file, wholes(others))) else others


def _is_summary_file(whole: Target) -> bool:
    return _is_summary(whole.document.parse.profile.title or "") or _is_short_attachment(whole)


def _summaries(documents: Sequence[OpenDocument]) -> Iterator[Target]:
    """Parts and files that call themselves a summary, and short attachments in files of their own."""
    for whole in wholes(documents):
        document, tree = whole.document, whole.document.tree
        if len(documents) > 1 and _is_summary_file(whole):
            yield whole
            continue
        end = 0
        for position, title in tree.titles.items():
            section = tree.sections[position]
            if section.start >= end and _is_summary(title) and not _is_covering(document, section.start, title):
                end = section.subtree_end
                yield Target(document, section.start, end, position)


def _is_summary(title: str) -> bool:
    return len(title) <= _LONGEST_TITLE and bool(VERDICT_WORDS["summary_title"].search(fold(title)))


def _is_covering(document: OpenDocument, start: int, title: str) -> bool:
    """An abstract or a memo before the preamble is about the agreement. A sheet of its terms is part of it."""
    preamble = WORDS["preamble"].search(fold(document.parse.text[:_FRONT_MATTER]))
    return bool(preamble and start < preamble.start() and not WORDS["sheet_of_terms"].search(fold(title)))


def _is_short_attachment(whole: Target) -> bool:
    beyond = islice(statements_in([whole]), MOST_STATEMENTS_OF_A_PLACE, None)
    return role_of(whole.document) == "attachment" and next(beyond, None) is None
