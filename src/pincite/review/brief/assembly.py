"""Puts a brief together from the items of each kind."""

from collections.abc import Callable, Sequence

from pincite.answer.generator import reading_notes
from pincite.answer.values import typed
from pincite.language.quantities import Quantity
from pincite.model.brief import Brief, BriefItem
from pincite.review.body import Body, cite_facts
from pincite.shards.document import OpenDocument


def brief_of(documents: Sequence[OpenDocument], pulse: Callable[[], None]) -> Brief:
    body, items = Body(documents, pulse), dict[str, BriefItem]()
    for said in body.key_statements:
        if isinstance(said.fact.value, Quantity) and said.item.key not in items:
            items[said.item.key] = BriefItem(
                kind="date" if said.fact.kind == "date" else "term",
                label=said.item.name(body.chinese),
                value=typed(said.fact.value, said.fact.shown),
                citations=tuple(cite_facts([said.fact])),
                key=said.item.key,
            )
    ordered = tuple(sorted(items.values(), key=lambda item: item.kind == "date"))
    return Brief(documents=tuple(d.ref.name for d in documents), items=ordered, notes=tuple(reading_notes(documents)))
