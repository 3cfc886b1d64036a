"""Whether a question asks if two places agree, and on what, however it is worded. Both are fitted on its words."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from pincite.backends import fitted
from pincite.language import lexicon
from pincite.language.folding import has_han
from pincite.language.patterns import deferred
from pincite.language.terms import word_terms
from pincite.model.document import Span

_WORD = deferred(r"[a-z]+(?:'[a-z]+)?|\d+(?:\.\d+)*|\S")
_MOST_WORDS = 80


def asks_to_compare(text: str) -> bool:
    return _logit("comparing/asks", cues_of_question(text)) > 0


def narrowed_to_subject(left: str, question: str) -> str:
    """`left` is the question without its places, and may still hold words of the asking. Both are folded."""
    subject = subject_compared(question)
    if has_han(subject):  # it may have cut a word in two, so it only picks among the parts that are left
        return ",".join(part for part in left.split(",") if word_terms(part) & word_terms(subject)).strip() or left
    return subject if frozenset() < word_terms(subject) <= word_terms(left) else left


def subject_compared(text: str) -> str:
    """The run of words that is likeliest to be no part of the asking."""
    found = words_of(text)
    words = [word for word, _ in found]
    sums = [0.0, *accumulate(_logit("comparing/subject", cues_of_word(words, at)) for at in range(len(words)))]
    runs = ((first, end) for end in range(1, len(sums)) for first in range(end))
    first, end = max(runs, key=lambda run: sums[run[1]] - sums[run[0]], default=(0, 0))
    return text[found[first][1][0] : found[end - 1][1][1]] if sums[end] > sums[first] else ""


def words_of(folded: str) -> list[tuple[str, Span]]:
    """Each Chinese character is one, and all numbers are the same one."""
    found = list(_WORD.finditer(folded.rstrip(" ?.。!")))[:_MOST_WORDS]
    return [("#" if word[0][0].isdigit() else word[0], word.span()) for word in found]


def cues_of_question(text: str) -> set[str]:
    words = [word for word, _ in words_of(text)]
    known = ["known words"] * bool(lexicon.pattern("compare").search(text))
    return {"bias", *known, *words, *map(" ".join, pairwise(["^", *words, "$"]))}


def cues_of_word(words: Sequence[str], at: int) -> set[str]:
    before, word, after = ["^", *words, "$"][at : at + 3]
    return {"bias", word, f"{before} _", f"_ {after}", f"{before} [{word}]", f"[{word}] {after}"}


def _logit(function: str, cues: set[str]) -> float:
    weights = fitted.weights(function)
    return sum(weights.get(cue, 0.0) for cue in sorted(cues))
