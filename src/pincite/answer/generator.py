"""AnswerGenerator: has a reader read, decides, and traces the answer to shards and pages."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from pincite.answer.composing import compose
from pincite.answer.decision import decide
from pincite.answer.draft import Draft
from pincite.answer.parts import Considered, joined
from pincite.answer.readers.extractive import ExtractiveReader
from pincite.answer.readers.reading import OnText, Reader, Reading
from pincite.answer.verdicts import write_comparison
from pincite.answer.wording import note, say
from pincite.backends.reader.model import ReaderModel
from pincite.context.builder import Context
from pincite.language.folding import fold
from pincite.language.quantities import find_quantities
from pincite.model.answer import Answer, Passage
from pincite.model.document import Note
from pincite.model.settings import Settings
from pincite.router.query.places import describe
from pincite.router.retrieval.ranking import LEAST_CHARACTERS
from pincite.router.route import Hit, Query, interleaved
from pincite.shards.document import OpenDocument

_LEAST_SHARDS = 5
_MOST_WARNINGS = 20


class AnswerGenerator:
    def __init__(self, settings: Settings, model: Callable[[], ReaderModel | None]) -> None:
        self.language_model, self._model = None, model
        if settings.llm_url:
            from pincite.answer.readers.language_model.reader import LanguageModelReader

            self.language_model = LanguageModelReader(settings, model)
        self.reader: Reader = self.language_model or ExtractiveReader(model)

    def room(self, question: str) -> int:
        return self.reader.room(question)

    def consider(self, context: Context, on_text: OnText) -> Considered:
        route = context.route
        reading = Reading(route.settled, route.hits) if route.settled else self.reader.read(context, on_text)
        reading = replace(reading, hits=interleaved([reading.hits[:1] + route.named + reading.hits]))
        return Considered(route, reading, decide(reading))

    def answer(self, considered: Considered) -> Answer:
        query = considered.route.query
        return _traced(query, compose(query, considered.reading, considered.decision), considered.reading.hits)

    def answer_in_parts(self, query: Query, parts: Sequence[Considered], by_document: bool) -> Answer:
        whole = _traced(query, joined(parts, by_document), interleaved([part.reading.hits for part in parts]))
        return replace(whole, parts=tuple(replace(self.answer(part), passages=()) for part in parts))

    def compare(self, context: Context, on_text: OnText) -> Answer:
        route = context.route
        if route.settled:
            return self.answer(self.consider(context, on_text))
        draft = write_comparison(route, self._model, lambda: on_text(""))
        if self.language_model:
            draft = self.language_model.judge(context, draft, on_text)
        return _traced(route.query, draft, route.hits)


def _traced(query: Query, draft: Draft, hits: list[Hit]) -> Answer:
    places, hits = list(_ambiguities(query)), draft.leading(query, hits)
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
        confidence=draft.confidence,
        value=draft.value,
        calculation=draft.calculation,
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
    doubtful = {
        f"[{number}]": citation
        for number, citation in enumerate(draft.citations, 1)
        if documents[citation.document_id].is_ocr(citation.start, citation.end)
        and (any(map(str.isdigit, citation.cited_text)) or find_quantities(fold(citation.cited_text)))
    }
    if doubtful:
        pages = {(citation.document_id, citation.page) for citation in doubtful.values()}
        yield note("ocr_number", query.chinese, pages.pop()[1] if len(pages) == 1 else None, mark=" ".join(doubtful))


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
            section_path=document.tree.path(document.tree.at(start)),
        )
        characters += len(" ".join(passage.text.split()))
        shards.add(passage.shard_id)
        yield passage
