"""AnswerGenerator: has an answerer write the draft, then traces it to shards and pages."""

from collections.abc import Iterator, Sequence

from pincite.answer.draft import Answerer, Draft, OnText
from pincite.answer.extractive import ExtractiveAnswerer
from pincite.answer.wording import note, say
from pincite.context.builder import Context
from pincite.language.folding import fold
from pincite.language.quantities import find_quantities
from pincite.model.answer import Answer, Passage
from pincite.model.document import Note
from pincite.model.settings import Settings
from pincite.router.places import describe
from pincite.router.query import Hit, Query
from pincite.router.ranking import LEAST_CHARACTERS
from pincite.shards.document import OpenDocument

_LEAST_SHARDS = 5
_MOST_WARNINGS = 20


class AnswerGenerator:
    def __init__(self, settings: Settings) -> None:
        self.answerer: Answerer = ExtractiveAnswerer()
        if settings.llm_url:
            from pincite.answer.generative import VllmAnswerer

            self.answerer = VllmAnswerer(settings)

    def answer(self, context: Context, on_text: OnText) -> Answer:
        query = context.route.query
        draft = self.answerer.answer(context, on_text)
        places = list(_ambiguities(query))
        hits = (draft.leading(context.route) if context.route.sides else context.route).hits
        # A page that was not read may hold the answer, whichever document it is in.
        read = query.documents if draft.status != "answered" else dict.fromkeys(hit.document for hit in hits[:10])
        return Answer(
            question=query.question,
            status=draft.status,
            answer=" ".join([draft.text, *(place.message for place in places)]),
            verdict=draft.verdict,
            citations=tuple(draft.citations),
            source_shards=tuple(dict.fromkeys(citation.shard_id for citation in draft.citations)),
            constraints=query.constraints,
            notes=(*places, *draft.notes, *_ocr_notes(draft, query), *reading_notes(list(read))),
            passages=tuple(_passages(hits)),
            usage=draft.usage,
        )


def reading_notes(documents: Sequence[OpenDocument]) -> list[Note]:
    """The parse's warnings, one for each kind and document."""
    notes = []
    for document in documents:
        kinds: dict[str, list[Note]] = {}
        for warning in document.parse.warnings:
            kinds.setdefault(warning.code, []).append(warning)
        for code, warnings in kinds.items():
            pages = [str(warning.page) for warning in warnings[1:] if warning.page]
            more = f" Also pages {', '.join(pages[:_MOST_WARNINGS])}{'…' * (len(pages) > _MOST_WARNINGS)}." * bool(
                pages
            )
            notes.append(Note(code, f"{document.ref.name}: {warnings[0].message}{more}", warnings[0].page))
    return notes


def _ambiguities(query: Query) -> Iterator[Note]:
    for place in query.places:
        if place.ambiguous and len({target.document for target in place.targets}) < len(place.targets):
            places = say("separator", query.chinese).join(map(describe, place.targets[:5]))
            yield note("ambiguous_place", query.chinese, place=place.label, count=len(place.targets), places=places)


def _ocr_notes(draft: Draft, query: Query) -> Iterator[Note]:
    documents = {document.ref.document_id: document for document in query.documents}
    for number, citation in enumerate(draft.citations, 1):
        recognised = documents[citation.document_id].is_ocr(citation.start, citation.end)
        if recognised and (any(map(str.isdigit, citation.cited_text)) or find_quantities(fold(citation.cited_text))):
            yield note("ocr_number", query.chinese, citation.page, mark=f"[{number}]")


def _passages(hits: Sequence[Hit]) -> Iterator[Passage]:
    characters, shards = 0, set[str]()
    for hit in hits:
        if characters >= LEAST_CHARACTERS and len(shards) >= _LEAST_SHARDS:
            return
        document = hit.document
        index, parse = document.index, document.parse
        start, end = index.passage_span(hit.passage)
        passage = Passage(
            document=document.ref.name,
            document_id=document.ref.document_id,
            pages=index.pages_of(hit.passage),
            text=parse.text[start:end],
            start=start,
            end=end,
            shard_id=document.shard_id(index.shard_of(hit.passage)),
            score=round(hit.score, 4),
        )
        characters += len(" ".join(passage.text.split()))
        shards.add(passage.shard_id)
        yield passage
