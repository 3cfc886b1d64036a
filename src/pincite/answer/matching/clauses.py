"""Whether a document says yes, says no or is silent, from the few passages that are likeliest to tell."""

from collections.abc import Mapping
from dataclasses import dataclass

from pincite.answer.matching.conditions import Says
from pincite.answer.matching.words import WORDS
from pincite.answer.readers.extractive import best_first
from pincite.answer.readers.polarity import polarity_signals
from pincite.backends import fitted
from pincite.context.passages import shown
from pincite.context.scoring import Scorer
from pincite.language.folding import is_chinese
from pincite.router.route import Evidence, Hit

_MOST_READ = (6, 3, 2)  # passages in each of the reader's stages
_LEAD_SIGNALS = (
    "relevance", "earlier_relevance", "cited", "sign", "other_item", "meant", "explained", "explained_anywhere",
)  # fmt: skip
_NAME_LETTERS = 3  # "English law" is the law of England


@dataclass(frozen=True)
class Clause:
    """The sentence that comes closest, with what speaks for and against it."""

    evidence: Evidence
    signals: Mapping[str, float]

    def chances(self) -> dict[Says, float]:
        suffix = "with_model" if "polarity" in self.signals else "without_model"
        logits = [fitted.logit(f"matching/{says}_{suffix}", self.signals) for says in ("yes", "no")]
        yes, no, silent = fitted.chances([*logits, 0.0]).tolist()
        return {"yes": yes, "no": no, "silent": silent}


def closest_clause(scorer: Scorer, candidates: list[Hit]) -> Clause | None:
    query = scorer.query
    if not (ranked := best_first(scorer.ranked(candidates, _MOST_READ))):
        return None
    lead, has_topic = ranked[0], bool(query.search.topics)
    others = [found for found in ranked if found.sentence.passage != lead.sentence.passage] or [lead]
    retrieved = [found.signals for hit in candidates for found in hit.evidence]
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
    if scorer.model:
        yes = scorer.yes(lead)
        signals |= {"polarity": fitted.logit("yes", polarity_signals(query, lead, yes)), "read_yes": yes}
    return Clause(lead, signals)


def _lacks_name(asked: str, found: Evidence) -> bool:
    """Does the question name a place or a company, such as New York, that the passage does not?"""
    passage = shown(found.document, found.sentence.passage)
    held = {word[:_NAME_LETTERS].lower() for word in WORDS["capitalised"].findall(f"{passage.setting} {passage.body}")}
    return any(word[:_NAME_LETTERS].lower() not in held for word in WORDS["names"].findall(asked))
