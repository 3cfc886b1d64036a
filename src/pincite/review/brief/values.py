"""One value from the several places that state it, as amended."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from pincite.answer.values import typed
from pincite.facts.extraction import Fact, facts_of
from pincite.facts.precedence import find_override
from pincite.language.folding import fold
from pincite.language.quantities import Quantity, agreement, find_quantities
from pincite.model.answer import Value
from pincite.model.brief import BriefItem
from pincite.model.document import Span
from pincite.review.brief.dossier import Dossier, cite
from pincite.review.brief.lines import shown
from pincite.shards.document import OpenDocument

_MOST_CITED = 3


@dataclass(frozen=True)
class Stated:
    document: OpenDocument
    span: Span
    value_span: Span
    value: Value
    quantity: Quantity | None = None

    @classmethod
    def of(cls, document: OpenDocument, span: Span, at: Span, quantity: Quantity) -> "Stated":
        text = re.sub(r"_|^(\d+)[)）]", r"\1", shown(document.parse.text[slice(*at)]))
        return cls(document, span, at, typed(quantity, text), quantity)

    def contradicts(self, other: "Stated") -> bool:
        if self.quantity and other.quantity:
            return self.value.kind == other.value.kind and agreement(self.quantity, other.quantity) == "different"
        return "yes_no" in (self.value.kind, other.value.kind) and (self.value.normal == "no") != (
            other.value.normal == "no"
        )

    def gives_way_to(self, other: "Stated") -> bool:
        """By the document's own rule, as the general text does to a data sheet."""
        ours, theirs = self._fact, other._fact
        override = find_override(ours, theirs) if ours and theirs and self.contradicts(other) else None
        return override is not None and override.winner is theirs

    @cached_property
    def _fact(self) -> Fact | None:
        facts = facts_of(self.document, self.document.sentences(*self.value_span))
        return next((own for own in facts if overlap(own.span, self.value_span)), None)


def as_text(text: str) -> Value:
    return Value(kind="text", text=text, normal=text)


def settled(dossier: Dossier, item: BriefItem, statements: Sequence[Stated]) -> BriefItem:
    """`item`, with the first of the statements. Where others contradict it, they are cited too, as a doubt."""
    for stated in statements:
        if dossier.changes_to(stated.document, stated.value_span):
            return _amended(dossier, item, stated)
    first, *others = [own for own in statements if not any(map(own.gives_way_to, statements))] or statements
    rivals = list({own.value.normal: own for own in reversed(others) if own.contradicts(first)}.values())
    cited = [first, *rivals]
    for own in others:
        is_new = not any(own.document is each.document and overlap(own.span, each.span) for each in cited)
        if is_new and len(cited) < _MOST_CITED and own.value.normal == first.value.normal:
            cited.append(own)
    citations = tuple(each for own in cited for each in cite(own.document, own.span, own.value_span))
    item = replace(item, value=first.value, citations=citations)
    if rivals:
        values = dossier.say("comma").join(own.value.text for own in (first, *rivals))
        return replace(item, status="needs_review", notes=(dossier.note("values_differ", values=values),))
    return item


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def _amended(dossier: Dossier, item: BriefItem, stated: Stated) -> BriefItem:
    wording = dossier.wording(stated.document, stated.value_span)
    current = (own for own in wording.citations if not own.superseded)
    old = (replace(own, superseded=True) for own in cite(stated.document, stated.span, stated.value_span))
    notes = tuple(dict.fromkeys(dossier.change_note("amended", own.change) for own in wording.changes))
    item = replace(item, citations=(*current, *old), notes=notes)
    if wording.deleted:
        return replace(item, status="needs_review")
    if stated.quantity is None:
        return replace(item, value=as_text(wording.text))
    alike = [own for own in find_quantities(fold(wording.text)) if own.kind == stated.quantity.kind]
    if len({own.value for own in alike}) != 1:
        return replace(item, value=as_text(wording.text), status="needs_review")
    return replace(item, value=typed(alike[0], wording.text[alike[0].start : alike[0].end]))
