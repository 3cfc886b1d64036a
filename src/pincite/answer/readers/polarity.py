"""What tells whether a sentence answers a question with yes or with no."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from math import log1p

from pincite.backends import fitted
from pincite.context.passages import shown
from pincite.context.scoring import Scorer
from pincite.facts.judging.parties import bearer, parties_of
from pincite.language import lexicon
from pincite.language.folding import fold, has_han
from pincite.language.quantities import Quantity, agreement
from pincite.language.terms import terms, word_terms
from pincite.language.word_file import WordFile
from pincite.router.route import Evidence, Query
from pincite.shards.keywords import term_keys

_WORDS = WordFile("polarity.toml")
_NEAR_VALUE = 16
_REACH_OF_DENIAL = 30  # Latin letters; a Chinese character takes the room of four


@dataclass(frozen=True)
class _Limb:
    text: str
    fit: float  # how much of the question it speaks of
    cues: frozenset[str]


@cache
def _cues(part: str) -> dict[str, re.Pattern[str]]:
    return {name: lexicon.compile_lines(source) for name, source in _WORDS.tables[part].items()}


def polarity(scorer: Scorer, found: Evidence) -> float:
    """The logit of yes."""
    if _WORDS["left_open"].search(found.sentence.folded):
        return 0.0
    signals = polarity_signals(scorer, found)
    return fitted.logit("yes_with_judge" if "agrees" in signals else "yes", signals)


def polarity_signals(scorer: Scorer, found: Evidence) -> dict[str, float]:
    """The cues need no model, and so are weighed on many more questions."""
    cues, (stance,) = fitted.logit("yes_by_cues", cue_signals(scorer.query, found)), scorer.stances([found])
    return {"bias": 1.0, "read": scorer.yes(found), "cues": cues} | ({"agrees": stance.agrees} if stance else {})


def cue_signals(query: Query, found: Evidence) -> dict[str, float]:
    """Each cue of the question with each of the sentence, which counts most in the limbs that speak of the question."""
    question, text = fold(query.asked), found.sentence.folded
    asked = ["any", *(name for name, cue in _cues("question").items() if cue.search(question))]
    pairs = [(ours, theirs) for ours in query.search.values for theirs in found.sentence.quantities]
    said = _said(query, found)
    return {
        **{f"{first} {second}": weight for first in asked for second, weight in said.items()},
        **_party_signals(question, found),
        "value": max((_fits(*pair, text) for pair in pairs if pair[0].kind == pair[1].kind), default=0.0),
    }


def _said(query: Query, found: Evidence) -> dict[str, float]:
    fit, text = _Fit(query, found), _WORDS["no_denial"].sub(lambda words: " " * len(words[0]), found.sentence.folded)
    limbs = list(_limbs(text, fit))
    main = [limb for limb in limbs if "condition" not in limb.cues] or limbs
    best, total = max(main, key=lambda limb: limb.fit), sum(limb.fit for limb in main)
    reach = _REACH_OF_DENIAL // (4 if has_han(text) else 1)
    denials = [denial.end() for name in ("denies", "without") for denial in _cues("sentence")[name].finditer(text)]
    lead_in = _WORDS["no_denial"].sub(
        "", fold(shown(found.document, found.sentence.passage).setting)[-2 * _REACH_OF_DENIAL :]
    )
    return {
        "any": 1.0,
        **dict.fromkeys(best.cues, 1.0),
        **{f"somewhere_{name}": 1.0 for name, cue in _cues("sentence").items() if cue.search(text)},
        "denied_share": sum(limb.fit for limb in main if limb.cues & {"denies", "goes_on_denying"}) / (total or 1),
        "denied_words": max((fit(text[at : at + reach]) for at in denials), default=0.0) / (fit(text) or 1),
        "lead_in_denies": float(bool(_cues("sentence")["denies"].search(lead_in))),
        "unsaid": 1 - found.signals.get("explained", 1.0),
    }


def _limbs(text: str, fit: "_Fit") -> Iterator[_Limb]:
    """A limb with no verb of its own, such as an item of an enumeration, goes on with the one before."""
    for stretch in _WORDS["turn"].split(text):
        denying = False
        for limb in _WORDS["limb"].split(stretch):
            cues = {name for name, cue in _cues("sentence").items() if cue.search(limb)}
            if _WORDS["condition"].search(limb):
                cues.add("condition")
            elif cues & {"denies", "permits", "obliges"}:
                denying = "denies" in cues
            elif denying:
                cues.add("goes_on_denying")
            yield _Limb(limb, fit(limb), frozenset(cues))


class _Fit:
    """How much of the question some words speak of. Rare words count most."""

    def __init__(self, query: Query, found: Evidence) -> None:
        index, search = found.document.index, query.search
        own = [frozenset([term]) for term in sorted(word_terms(search.text))]
        self._wordings = [(own,) for own in own] + [meaning.wordings for meaning in search.meanings]
        every = sorted({term for wordings in self._wordings for wording in wordings for term in wording})
        counts = index.keywords.counts(term_keys(every)).tolist()
        self._rarity = {term: log1p(index.passage_count / (1 + n)) for term, n in zip(every, counts, strict=True)}

    def __call__(self, words: str) -> float:
        held = set(terms(words))
        said = ([self._rarity[min(own)] for own in wordings if own <= held] for wordings in self._wordings)
        return sum(max(rarities, default=0.0) for rarities in said)


def _party_signals(question: str, found: Evidence) -> dict[str, float]:
    parties = parties_of(found.document)
    ours, theirs = parties.mentions(question), parties.mentions(found.sentence.folded)
    if not (ours and theirs):
        return {}
    name = "same_party" if bearer(ours) == bearer(theirs) else "other_party"
    return {
        name: 1.0,
        f"{name}_bears": float(any(mention.bears for mention in theirs)),
        "party_unnamed": float(bearer(ours) not in {mention.party for mention in theirs}),
    }


def _fits(asked: Quantity, stated: Quantity, text: str) -> float:
    """1 where the question's number is the stated one or keeps to its bound, else -1."""
    if (relation := agreement(asked, stated)) != "different" or asked.unit != stated.unit:
        return float(relation == "same")
    around = text[max(0, stated.start - _NEAR_VALUE) : stated.end + _NEAR_VALUE // 2]
    bound = "at_least" if asked.value > stated.value else "at_most"
    return 1.0 if lexicon.pattern(bound).search(around) else -1.0
