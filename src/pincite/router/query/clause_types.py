"""Which of the usual types of clause a question asks for, by a fitted function of its words."""

from collections.abc import Mapping, Sequence
from functools import cache
from math import hypot, log

from pincite.backends import fitted
from pincite.language.everyday import Meaning
from pincite.language.folding import has_han
from pincite.language.terms import terms
from pincite.language.topics import Topic

BIAS = "(bias)"
SELDOM = 5  # so few questions' having a word is not kept count of
_LEAST_CHANCE, _MOST_TYPES = 0.1, 3


def clause_types(question: str, meant: Sequence[Meaning], topics: Sequence[Topic]) -> dict[str, float]:
    """With the chance of each, that the answer to a folded question stands in such a clause."""
    if has_han(question):  # they were learned in English
        return {}
    signals = asking_signals(words_of(question, meant, topics), fitted.weights("clause_types/questions"))
    each = (fitted.weights(f"clause_types/asks {name}") for name in _names())
    logits = [sum(weights.get(word, 0.0) * own for word, own in signals.items()) for weights in each]
    chances = fitted.chances([*logits, 0.0])
    likeliest = sorted(zip(chances.tolist(), _names(), strict=False), reverse=True)[:_MOST_TYPES]
    return {name: chance for chance, name in likeliest if chance >= _LEAST_CHANCE}


def words_of(question: str, meant: Sequence[Meaning], topics: Sequence[Topic]) -> list[str]:
    stood_for = (f"~{term}" for meaning in meant for wording in meaning.wordings for term in wording)
    return sorted({*terms(question), *stood_for, *(f"({topic.name})" for topic in topics)})


def asking_signals(words: Sequence[str], questions: Mapping[str, float]) -> dict[str, float]:
    """`questions` counts those that had each word, and all under the bias. Rare words weigh most."""
    rarities = [log(questions[BIAS] / questions.get(word, SELDOM)) for word in words]
    return {BIAS: 1.0} | {word: own / hypot(*rarities) for word, own in zip(words, rarities, strict=True)}


@cache
def _names() -> list[str]:
    functions = fitted.functions(fitted.place_of("clause_types/")[0])
    return [name.removeprefix("asks ") for name in functions if name.startswith("asks ")]
