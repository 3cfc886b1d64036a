"""The requirements of a tender, from its brief."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from pincite.language.folding import fold
from pincite.review import brief
from pincite.review.brief.dossier import Dossier
from pincite.review.brief.values import overlap
from pincite.review.requirements.requirement import WORDS, Requirement, unmarked
from pincite.shards.document import OpenDocument

_TITLE, _LONGEST_PLAYBOOK = 80, 5000  # characters
_BY_VALUE = ("ceiling_price", "bid_security", "bid_validity")  # their sentences hold other values too


def requirements_of(documents: Sequence[OpenDocument], pulse: Callable[[], None]) -> list[Requirement] | None:
    """None where the documents are a playbook, which may speak of bidders as well."""
    text = max((document.parse.text for document in documents), key=len)
    if WORDS["playbook"].search(fold(text[:_TITLE].partition("\n")[0])) or not Dossier(documents, pulse).is_tender:
        return None
    listed = brief.requirements(documents, pulse)
    if len(text) < _LONGEST_PLAYBOOK and all(own.key for own in listed):
        return None
    return [requirement for own in listed if not _is_repeated(own, listed) for requirement in _judged_as(own)]


def _is_repeated(term: brief.Requirement, listed: Sequence[brief.Requirement]) -> bool:
    """A period or a warranty is judged by its words, which the chapter of requirements may hold too."""
    holding = (own for own in listed if not own.key and own.document is term.document and overlap(own.span, term.span))
    return term.key not in (None, *_BY_VALUE) and any(holding)


def _judged_as(listed: brief.Requirement) -> Iterator[Requirement]:
    first, subject = listed.citations[0], listed.subject or ""
    whole = Requirement(first, unmarked(listed.text), listed.mandatory, False, subject, listed.binds_unanswered)
    if listed.key in _BY_VALUE and listed.value:
        yield replace(whole, words=f"{subject}: {listed.value.text}", setting="")
    elif listed.key or any(citation.superseded for citation in listed.citations):
        yield whole
    else:  # a long one is cited in pieces, and each is judged
        yield from (replace(whole, citation=own, words=unmarked(own.cited_text)) for own in listed.citations)
