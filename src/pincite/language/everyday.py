"""From the words that people ask in to those that documents are written in."""

import re
from dataclasses import dataclass
from functools import cache

from pincite.language import lexicon
from pincite.language.folding import has_han
from pincite.language.terms import is_character, is_pair, stem, terms

_WORD = re.compile("[a-z0-9]+")
_PASSED_OVER = frozenset("a an the us me it them him her our my their his its this that we i they you your".split())  # noqa: SIM905
_IRREGULAR = {
    "goes": "go", "went": "go", "gone": "go", "got": "get", "took": "take", "taken": "take", "ran": "run",
    "held": "hold", "gave": "give", "given": "give", "sent": "send", "kept": "keep", "threw": "throw",
    "thrown": "throw", "fell": "fall", "told": "tell", "came": "come", "won": "win", "lost": "lose", "chose": "choose",
    "built": "build", "spent": "spend",
}  # fmt: skip
_LONGEST = 8  # words or characters


@dataclass(frozen=True)
class Meaning:
    asked: frozenset[str]  # the terms of the question that it stands for
    wordings: tuple[frozenset[str], ...]  # a text has a wording if it has all its terms


def meanings(question: str) -> tuple[Meaning, ...]:
    """One for each listed phrase of a folded question that is not part of a longer one."""
    found: dict[frozenset[str], set[str]] = {}
    for chinese in (True, False) if has_han(question) else (False,):
        words = list(question.replace(" ", "")) if chinese else _words(question)
        units, joint, reached = words if chinese else _stems(words), "" if chinese else " ", 0
        for start in range(len(units)):
            listed = _phrases(chinese, units[start][0])
            for end in range(min(len(units), start + _LONGEST), max(start, reached), -1):
                if written := listed.get(joint.join(units[start:end])):
                    found.setdefault(frozenset(written), set()).update(terms(joint.join(words[start:end])))
                    reached = end
                    break
    return tuple(
        Meaning(frozenset(asked), tuple(filter(None, map(_telling_terms, sorted(written)))))
        for written, asked in found.items()
    )


def _words(phrase: str) -> list[str]:
    words = _WORD.findall(phrase)
    return [word for word in words if word not in _PASSED_OVER]


def _stems(words: list[str]) -> list[str]:
    return [stem(plain := _IRREGULAR.get(word, word)) or plain for word in words]


@cache
def _telling_terms(phrase: str) -> frozenset[str]:
    """Pairs where there are any, so that the words must stand together."""
    own = terms(phrase)
    return frozenset([term for term in own if is_pair(term) or not (term.isascii() or is_character(term))] or own)


@cache
def _phrases(chinese: bool, first_letter: str) -> dict[str, set[str]]:
    """Only those that begin so are stemmed, since stemming all would slow each start."""
    found: dict[str, set[str]] = {}
    for phrase, written in _lines(chinese).get(first_letter, ()):
        found.setdefault(phrase if chinese else " ".join(_stems(_words(phrase))), set()).update(written)
    return found


@cache
def _lines(chinese: bool) -> dict[str, list[tuple[str, list[str]]]]:
    by_first_letter: dict[str, list[tuple[str, list[str]]]] = {}
    for line in (lexicon.DATA / f"everyday_{'zh' if chinese else 'en'}.txt").read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            asked, written = (side.split(", ") for side in line.split(" > "))
            for phrase in {*asked, *(own for own in written if len(own) > (1 if chinese else 3))}:
                by_first_letter.setdefault(phrase[0], []).append((phrase, written))
    return by_first_letter
