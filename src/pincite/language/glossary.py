"""The trade's words that mean the same, in both languages."""

from functools import cache

from pincite.language import lexicon
from pincite.language.folding import has_han
from pincite.language.terms import is_pair, terms


def _key(phrase: str) -> str:
    return " ".join(term for term in terms(phrase) if not is_pair(term))


@cache
def _synonym_groups() -> list[list[str]]:
    lines = (lexicon.DATA / "synonyms.txt").read_text(encoding="utf-8").splitlines()
    return [[word.strip() for word in line.split(",")] for line in lines if line and not line.startswith("#")]


@cache
def _lookup(chinese: bool) -> dict[str, list[list[str]]]:
    groups: dict[str, list[list[str]]] = {}
    for group in _synonym_groups():
        # A word marked > leads to the others, but they do not lead to it.
        targets = [word for word in group if word[0] not in ">!"]
        for word in (word.lstrip(">") for word in group):
            if has_han(word) == chinese and (key := word if chinese else _key(word)):
                groups.setdefault(key, []).append([other for other in targets if other != word])
    return groups


@cache
def _longest_from(chinese: bool) -> dict[str, int]:
    """For a character or a stem, the length of the longest listed phrase that it begins."""
    phrases = (list(phrase) if chinese else phrase.split() for phrase in _lookup(chinese))
    return {units[0]: len(units) for units in sorted(phrases, key=len)}


def is_term_of_art(phrase: str) -> bool:
    return phrase in _terms_of_art()


@cache
def _terms_of_art() -> frozenset[str]:
    return frozenset(word for group in _synonym_groups() if "!" in group for word in group if not word.startswith(">"))


def synonyms(question: str) -> dict[str, list[str]]:
    """For each listed word or phrase in a folded question, the others that mean the same, in both languages."""
    found: dict[str, list[str]] = {}
    stems = [stem for stem in _key(question).split() if stem.isascii()]
    for chinese, units, joint in ((True, list(question) if has_han(question) else [], ""), (False, stems, " ")):
        start = 0
        while start < len(units):
            longest = min(_longest_from(chinese).get(units[start], 0), len(units) - start)
            phrases = (joint.join(units[start : start + size]) for size in range(longest, 0, -1))
            phrase = next((phrase for phrase in phrases if phrase in _lookup(chinese)), None)
            if phrase:
                found[phrase] = [word for group in _lookup(chinese)[phrase] for word in group]
            start += 1 if not phrase else len(phrase) if chinese else len(phrase.split())
    return found
