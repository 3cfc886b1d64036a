"""Referee: the model pairs a statement or a requirement with the sentences on its matter, and judges it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from pincite.answer.composing import quoted_span
from pincite.answer.readers.language_model.checking import located, own_note
from pincite.answer.readers.language_model.dialogue import Dialogue
from pincite.answer.readers.language_model.looking import target_of
from pincite.answer.readers.language_model.prompts import ids_in
from pincite.answer.readers.language_model.replies import Weighed
from pincite.backends.chat.client import ChatClient
from pincite.backends.chat.side_by_side import side_by_side
from pincite.context.builder import MOST_TOKENS, Context
from pincite.facts.judging.statements import Outcome
from pincite.language.folding import fold, is_chinese
from pincite.model.constraints import Constraints
from pincite.model.document import Note, Span
from pincite.model.errors import PinciteError
from pincite.model.settings import Settings
from pincite.router.query.search import build_search
from pincite.router.retrieval.ranking import rank
from pincite.router.route import Evidence, Query, Route, Side, Target
from pincite.shards.document import OpenDocument

Sense = Literal["statement", "requirement"]
_ASKED: dict[Sense, str] = {
    "statement": "Does {text} say the same as the statement below? Other wording, other units or less detail is no "
    "difference. Another value, party, bound, condition or permission is.",
    "requirement": "Does {text} meet the requirement below? A better value meets it. A bare claim to comply, or a copy "
    "of the requirement, is no evidence.",
}
_OUTCOMES: dict[str, Outcome] = {"yes": "agrees", "no": "conflicts", "absent": "not_found"}
_MOST_RETRIEVED, _MOST_LIKELY = 24, 4  # passages, and sentences


@dataclass(frozen=True)
class Claim:
    words: str
    sense: Sense
    documents: Sequence[OpenDocument]
    within: Sequence[Target] = ()  # where the evidence must stand, if not anywhere in them
    likely: Sequence[Evidence] = ()  # what code has paired it with, which is shown first
    stated: Evidence | None = None  # its own sentence, if that stands in one of the documents


@dataclass(frozen=True)
class Opinion:
    outcome: Outcome
    evidence: tuple[Evidence, ...] = ()  # the one that decides is first; none only for `not_found` and `unsure`
    deciding: Span = (0, 0)  # its few words that do


class Referee:
    """For one operation. Once the server has failed it gives no more opinions, and `notes` says why."""

    def __init__(self, client: ChatClient, settings: Settings, pulse: Callable[[], None]) -> None:
        self._client, self._settings, self._pulse = client, settings, pulse
        self.notes: tuple[Note, ...] = ()

    def opinions(self, claims: Sequence[Claim]) -> list[Opinion | None]:
        """None where the reply cannot be used, so that code's judgement stands."""
        # The first goes alone: it puts the text that they share into the server's cache.
        first = [self._opinion(claim, self._pulse) for claim in claims[:1]]
        return first + side_by_side(self._opinion, claims[1:], self._settings.llm_parallel, lambda _: self._pulse())

    def _opinion(self, claim: Claim, pulse: Callable[[], None]) -> Opinion | None:
        if self.notes:
            return None
        try:
            dialogue = Dialogue(self._client, Weighed, self._settings.llm_reply_tokens, lambda _: pulse())
            heard = dialogue.hold(_context(claim), lambda shown: _hint(claim, shown))
        except PinciteError as error:
            if not error.code.startswith("llm_"):
                raise
            if error.code != "llm_prompt_too_long":
                self.notes = (own_note("model_failed", is_chinese(claim.words), cause=error.message),)
            return None
        if not (said := heard.said):
            return None
        is_sure = heard.logprob >= self._settings.llm_min_logprob
        outcome = _OUTCOMES.get(said.kind, "unsure") if is_sure else "unsure"
        named = (heard.context.sentences.get(name) for name in dict.fromkeys(said.ids))
        cited = tuple(found for found in named if found and _counts(found, claim))
        if not cited or outcome == "not_found":
            return Opinion(outcome) if outcome in ("not_found", "unsure") else None
        return Opinion(outcome, cited, located(said.words or "", cited[0]) or quoted_span(cited[0]))


def _context(claim: Claim) -> Context:
    search, documents = build_search(fold(claim.words)), tuple(claim.documents)
    asked = _ASKED[claim.sense].format(text="Place 1" if claim.within else "the text")
    query = Query(f"{asked}\n{claim.words}", is_chinese(claim.words), Constraints(), search, documents)
    hits = rank(search, documents).best(claim.within, _MOST_RETRIEVED)
    route = Route(query, hits, sides=[Side(tuple(claim.within), hits)] if claim.within else [])
    first = [*filter(None, [claim.stated]), *claim.likely[:_MOST_LIKELY]]
    return Context(route, (), MOST_TOKENS, tuple(map(target_of, first)))


def _hint(claim: Claim, shown: Context) -> str:
    own = ids_in(shown, [target_of(claim.stated)]) if claim.stated else ""
    return f"The {claim.sense} itself stands in {own}." if own else ""


def _counts(found: Evidence, claim: Claim) -> bool:
    return not claim.within or any(own.holds(found.document, found.sentence.start) for own in claim.within)
