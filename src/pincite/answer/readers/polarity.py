"""What tells whether a sentence answers a question with yes or with no."""

import re
from functools import cache

from pincite.language import lexicon
from pincite.language.folding import fold
from pincite.language.quantities import Quantity, agreement
from pincite.language.terms import word_terms
from pincite.language.word_file import WordFile
from pincite.router.route import Evidence, Query

_WORDS = WordFile("polarity.toml")
_NEAR_VALUE = 16


@cache
def _cues(part: str) -> dict[str, re.Pattern[str]]:
    return {name: lexicon.compile_lines(source) for name, source in _WORDS.tables[part].items()}


def polarity_signals(query: Query, found: Evidence, read: float) -> dict[str, float]:
    """`read` is the model's logit of yes. The cues count in the limb that shares most words with the question."""
    question, text = fold(query.asked), found.sentence.folded
    own = {*query.search.own, *query.search.related}
    limb = max(lexicon.pattern("clause_break").split(text), key=lambda limb: len(word_terms(limb) & own))
    asked = ["any", *(name for name, cue in _cues("question").items() if cue.search(question))]
    said = ["any", *(name for name, cue in _cues("sentence").items() if cue.search(limb))]
    said += ["denies_elsewhere"] * ("denies" not in said and bool(_cues("sentence")["denies"].search(text)))
    if "needs_leave" in asked and _cues("sentence")["needs_leave"].search(text):
        asked, said = ["needs_leave"], ["needs_leave"]  # "shall not … without consent" denies nothing that was asked
    parties = [{name for name, cue in lexicon.patterns("parties").items() if cue.search(t)} for t in (question, limb)]
    pairs = [(ours, theirs) for ours in query.search.values for theirs in found.sentence.quantities]
    return {
        "read": read,
        **{f"{first} {second}": 1.0 for first in asked for second in said},
        "coverage": found.coverage * (-1 if "denies" in said else 1),
        "other_party": float(all(parties) and parties[0].isdisjoint(parties[1])),
        "value": max((_fits(*pair, text) for pair in pairs if pair[0].kind == pair[1].kind), default=0.0),
    }


def _fits(asked: Quantity, stated: Quantity, text: str) -> float:
    """1 where the question's number is the stated one or keeps to its bound, else -1."""
    if (relation := agreement(asked, stated)) != "different" or asked.unit != stated.unit:
        return float(relation == "same")
    around = text[max(0, stated.start - _NEAR_VALUE) : stated.end + _NEAR_VALUE // 2]
    bound = "at_least" if asked.value > stated.value else "at_most"
    return 1.0 if lexicon.pattern(bound).search(around) else -1.0
