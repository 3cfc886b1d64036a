"""LanguageModelReader: asks the model, and makes a reading of those parts of its reply that code can confirm."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from pincite.answer.draft import Draft
from pincite.answer.readers.extractive import read_with
from pincite.answer.readers.language_model import checking, figures, judging
from pincite.answer.readers.language_model.calculating import calculated
from pincite.answer.readers.language_model.dialogue import Dialogue, Heard
from pincite.answer.readers.language_model.replies import Answered, Judged
from pincite.answer.readers.language_model.rerouting import MisroutedError
from pincite.answer.readers.language_model.weighing import Referee
from pincite.answer.readers.reading import BY_LANGUAGE_MODEL, OnText, Reading
from pincite.answer.values import Stated, stated_value
from pincite.answer.wording import note
from pincite.backends.chat.client import ChatClient
from pincite.backends.reader.model import ReaderModel
from pincite.context.builder import Context
from pincite.context.scoring import Scorer
from pincite.model.document import Note
from pincite.model.settings import Settings
from pincite.router.route import Evidence, Hit, Query, Trail, interleaved


class LanguageModelReader:
    def __init__(self, settings: Settings, model: Callable[[], ReaderModel | None]) -> None:
        self._settings, self._model, self.client = settings, model, ChatClient(settings)

    def room(self, question: str) -> int:
        """The server's own window narrows this when the reading starts, and can be cancelled."""
        return self._settings.context_tokens

    def read(self, context: Context, on_text: OnText) -> Reading:
        route, query = context.route, context.route.query
        scorer = Scorer(self._model(), query, lambda: on_text(""))
        if not (hits := interleaved([scorer.ranked(route.candidates) + route.hits])):
            return Reading(Trail("absent"), hits)
        dialogue = Dialogue(self.client, Answered, self._settings.llm_reply_tokens, on_text)
        hint = "" if context.may_reroute else 'This question is no "comparison".'
        heard = dialogue.hold(replace(context, route=replace(route, hits=hits)), lambda _: hint)
        if heard.said and heard.said.kind == "comparison" and context.may_reroute:
            raise MisroutedError(heard.usage, heard.said.words or "")
        reading, doubts = _confirmed(heard, hits)
        if reading is None:
            reading = Reading(_closest(read_with(scorer, route).trail, hits), hits)
        elif heard.logprob < self._settings.llm_min_logprob and reading.trail.outcome == "found":
            doubts.append(note("low_confidence", query.chinese, claim=_claim(heard.said)))
        cut = [note("context_cut", query.chinese)] * heard.context.selection.cut
        return replace(
            reading,
            function=BY_LANGUAGE_MODEL,
            signals={"doubts": len(doubts)},
            notes=(*cut, *reading.notes, *doubts),
            usage=heard.usage,
        )

    def judge(self, context: Context, by_code: Draft, on_text: OnText) -> Draft:
        """The model's verdict on a comparison; or the one that code has drafted, where the model's cannot stand."""
        if not context.route.hits:
            return by_code
        dialogue = Dialogue(self.client, Judged, self._settings.llm_reply_tokens, on_text)
        return judging.judged(dialogue, context, by_code, self._settings.llm_min_logprob)

    def referee(self, pulse: Callable[[], None]) -> Referee:
        return Referee(self.client, self._settings, pulse)


def _confirmed(heard: Heard[Answered], hits: list[Hit]) -> tuple[Reading | None, list[Note]]:
    """The reading, or None if the reply gives none; and what casts doubt on it."""
    said, sentences, query = heard.said, heard.context.sentences, heard.context.route.query
    if said is None or said.kind == "comparison":
        return None, [note("cut_off", query.chinese)]
    missing = checking.without_marks(said.missing)
    has_own_numbers = checking.unsupported_numbers(missing, list(sentences.values()), query.question)
    lacks = [note("not_in_documents", query.chinese, claim="…" if has_own_numbers else missing)] * bool(missing)
    if said.kind == "absent":
        return Reading(Trail("absent"), hits, notes=() if has_own_numbers else tuple(lacks)), []
    operands = [own.id for step in said.steps or () for own in step.operands if own.id in sentences]
    names = list(dict.fromkeys([*said.ids, *operands]))
    cited = [sentences[name] for name in names if name in sentences]
    doubts = [note("uncited_claim", query.chinese, claim=_claim(said))] * (len(cited) < max(1, len(names)))
    if not cited:
        return None, doubts
    reading = Reading(Trail("blank" if said.kind == "blank" else "found", tuple(cited)), hits)
    if said.kind == "blank":
        return reading, doubts
    if said.kind == "list":
        return replace(reading, list_is_whole=not missing, notes=tuple(lacks)), doubts
    doubts += lacks
    if said.kind == "calculation":
        if not (computed := calculated(said.steps or (), sentences, query, "%" in (said.words or ""))):
            return reading, [*doubts, note("not_computed", query.chinese)]
        evidence = tuple(dict.fromkeys([*(own.evidence for own in computed.operands if own.evidence), *cited]))
        reading = replace(reading, trail=Trail("found", evidence), computed=computed)
        return reading, doubts + _unscaled(reading, query.chinese)
    if said.kind in ("yes", "no"):
        return replace(reading, yes=said.kind == "yes"), doubts
    if said.kind == "value" and (valued := _with_value(reading, said.words or "", query)):
        return valued, doubts + _unscaled(valued, query.chinese)
    # Words that are not in the sentences are the model's own, whatever it calls them.
    own = checking.without_marks(said.says or said.words)
    numbers = checking.unsupported_numbers(own, cited, "" if said.kind == "value" else query.question)
    doubts += [note("unsupported_number", query.chinese, value=value) for value in numbers]
    return replace(reading, said=own), doubts


def _with_value(reading: Reading, words: str, query: Query) -> Reading | None:
    for found in reading.trail.evidence:
        span, figure = checking.located(words, found), figures.printed(words, found, query.chinese, keeps_sign=True)
        stated: Stated | None
        if figure and (not span or figure.quantity.value < 0):
            stated = Stated(found, figure.span, figure.value)
        elif span:
            stated = stated_value(found, span, query.search.wanted)
        else:
            continue
        evidence = tuple(dict.fromkeys([found, *reading.trail.evidence]))
        return replace(reading, trail=Trail("found" if stated else "blank", evidence), stated=stated)
    return None


def _unscaled(reading: Reading, chinese: bool) -> list[Note]:
    """A ratio is the same whether all its figures have their scale or none has."""
    lacking = []
    if stated := reading.stated:
        value = stated.value
        lacking = [value.text] * figures.lacks_scale(stated.evidence, stated.span, value.normal, value.kind == "money")
    elif computed := reading.computed:
        lacking = [
            own.text
            for own in computed.operands
            if own.evidence and figures.lacks_scale(own.evidence, own.span, own.quantity.value, own.kind == "money")
        ]
        is_scaled = any(isinstance(own, figures.Figure) and own.power for own in computed.operands)
        lacking *= is_scaled or computed.value.kind == "money" or computed.operation in ("sum", "difference")
    return [checking.own_note("scale_not_applied", chinese, value=own) for own in lacking[:1]]


def _closest(trail: Trail, hits: Sequence[Hit]) -> Trail:
    """What the extractive reader would quote, to stand in for a reply that cannot be used."""
    first = Evidence(hits[0].document, hits[0].document.passage_sentences(hits[0].passage)[0])
    return Trail("found", trail.evidence or trail.hops or (first,))


def _claim(said: Answered | None) -> str:
    return (checking.without_marks(said.says or said.words) or said.kind) if said else ""
