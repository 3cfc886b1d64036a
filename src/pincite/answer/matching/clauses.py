"""Whether a document says yes, says no or is silent, from the few passages that are likeliest to tell."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from pincite.answer.matching.conditions import SAYS, Says
from pincite.answer.matching.words import WORDS
from pincite.answer.readers.extractive import best_first
from pincite.answer.readers.polarity import cue_signals
from pincite.backends import fitted
from pincite.context.passages import shown
from pincite.context.scoring import Scorer
from pincite.language.folding import is_chinese
from pincite.router.retrieval.typical import OF_A_TYPE
from pincite.router.route import Evidence, Hit

_MOST_READ = (6, 3, 2)  # passages in each of the reader's stages
_LEAD_SIGNALS = (
    "relevance", "earlier_relevance", "cited", "sign", "other_item", "meant", "explained", "explained_anywhere",
    *OF_A_TYPE,
)  # fmt: skip
_DOUBT = (0.1, 0.85)
_NAME_LETTERS = 3  # "English law" is the law of England


@dataclass(frozen=True)
class Clause:
    """The sentence that comes closest, with what speaks for and against it."""

    evidence: Evidence
    function: str  # the fitted function that weighs the signals
    signals: Mapping[str, float]
    typical: Evidence  # the one that looks most like the kind of clause
    rival: Evidence | None = None

    @property
    def grounds(self) -> list[Evidence]:
        """A yes may rest on a sentence other than the reader's choice, and then cites both."""
        return [self.typical] * (self.typical.signals["sign"] > self.evidence.signals["sign"]) + [self.evidence]

    def logits(self) -> list[float]:
        return [*(fitted.logit(f"matching/{says}_{self.function}", self.signals) for says in SAYS[:-1]), 0.0]

    def chance(self, wants: Collection[Says]) -> float:
        return float(fitted.chances(self.logits())[[says in wants for says in SAYS]].sum())


def judged(scorer: Scorer, clause: Clause, wants: Collection[Says]) -> Clause:
    """The judge is slow, so it is asked only in doubt, and of the rival only if the lead is beside the point."""
    if not _DOUBT[0] < clause.chance(wants) < _DOUBT[1]:
        return clause
    heard = []
    for found in filter(None, (clause.evidence, clause.rival)):
        if not (stance := scorer.stances([found])[0]):
            return clause
        heard.append((stance, found))
        if stance.bears > 0:
            break
    (bears, agrees), found = max(heard, key=lambda own: own[0].bears)
    yes, no, _ = clause.logits()
    signals = {"bias": 1.0, "yes": yes, "no": no, "bears": bears, "agrees": agrees}
    return Clause(found, "with_judge", signals, clause.typical)


def closest_clause(scorer: Scorer, candidates: list[Hit]) -> Clause | None:
    query = scorer.query
    if not (ranked := best_first(scorer.ranked(candidates, _MOST_READ))):
        return None
    lead, has_topic = ranked[0], bool(query.search.topics)
    others = [found for found in ranked if found.sentence.passage != lead.sentence.passage] or [lead]
    retrieved = [found.signals for hit in candidates for found in hit.evidence]
    typical = max([*ranked, *best_first(candidates)], key=lambda found: found.signals["sign"])
    signals = {
        **{name: lead.signals.get(name, 0.0) for name in _LEAD_SIGNALS},
        "bias": 1.0,
        "coverage": lead.coverage * lead.signals["known"],
        "second_relevance": others[0].signals.get("relevance", 0.0),
        "has_topic": float(has_topic),
        "best_sign": max(own["sign"] for own in retrieved),
        # A licence has the signs of its kind, and may still not be the perpetual one that was asked for.
        "explained_sign": max(own["sign"] * own["explained"] for own in retrieved),
        "best_explained": max(own["explained"] for own in retrieved),
        "lacks_name": float(_lacks_name(query.asked, lead)),
        "across_languages": float(query.chinese != is_chinese(lead.sentence.folded)),
    }
    if not scorer.model:
        return Clause(lead, "without_model", signals, typical)
    signals |= {"cues": fitted.logit("yes_by_cues", cue_signals(query, lead)), "read_yes": scorer.yes(lead)}
    return Clause(lead, "with_model", signals, typical, next(iter(ranked[1:]), None))


def _lacks_name(asked: str, found: Evidence) -> bool:
    """Does the question name a place or a company, such as New York, that the passage does not?"""
    passage = shown(found.document, found.sentence.passage)
    held = {word[:_NAME_LETTERS].lower() for word in WORDS["capitalised"].findall(f"{passage.setting} {passage.body}")}
    return any(word[:_NAME_LETTERS].lower() not in held for word in WORDS["names"].findall(asked))
