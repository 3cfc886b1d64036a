"""The trade's vocabulary: words that mean the same, and the kinds of clause that people ask for."""

import re
import tomllib
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache, cached_property

from pincite.language import lexicon
from pincite.language.folding import has_han
from pincite.language.terms import is_pair, stem, terms
from pincite.model.constraints import ValueKind

_LEAST_EXPLAINED, _LEAST_SCORE = 0.5, 2.1


def _compiled(source: str) -> re.Pattern[str]:
    return lexicon.compile_lines(source.replace(" ~~ ", ".{0,260}?").replace(" ~ ", ".{0,80}?"))


@dataclass(frozen=True)
class Topic:
    """One entry of `data/topics*.toml`, whose head explains the fields."""

    name: str
    asked: str
    words: str
    cues: str = ""
    signs: str = ""
    hints: str = ""
    heading: str = ""
    wants: ValueKind | None = None
    required: bool = False
    opening: bool = False
    narrows: tuple[str, ...] = ()
    guessed: bool = False

    @property
    def is_clause(self) -> bool:
        """Is the clause itself the answer, so that the question's own words matter less?"""
        return self.required or self.guessed

    @cached_property
    def asked_letters(self) -> frozenset[str]:
        return frozenset(filter(str.isalpha, self.asked))

    @cached_property
    def asked_pattern(self) -> re.Pattern[str]:
        return _compiled(self.asked)

    @cached_property
    def _patterns(self) -> list[re.Pattern[str] | None]:
        return [_compiled(source) if source else None for source in (self.signs, self.hints, self.heading)]

    def strength(self, sentence: str) -> float:
        """1 where a folded sentence is a clause of this kind, 0.5 where it may be, else 0."""
        signs, hints, _ = self._patterns
        return 1.0 if signs and signs.search(sentence) else 0.5 if hints and hints.search(sentence) else 0.0

    def heads(self, title: str) -> bool:
        heading = self._patterns[2]
        return bool(heading and heading.search(title))


@cache
def topics() -> list[Topic]:
    files = sorted(lexicon.DATA.glob("topics*.toml"))
    entries = [entry for file in files for entry in tomllib.loads(file.read_text(encoding="utf-8")).items()]
    return [Topic(name, **entry | {"narrows": tuple(entry.get("narrows", ()))}) for name, entry in entries]


def topics_of(question: str) -> list[Topic]:
    """The kinds of clause that a folded question asks for, without those that a narrower one stands for."""
    # Compiling every pattern costs more than answering does, so those that share no letter are passed over.
    letters = set(question)
    found = [
        topic
        for topic in topics()
        if not letters.isdisjoint(topic.asked_letters) and topic.asked_pattern.search(question)
    ]
    wider = {name for topic in found for name in topic.narrows}
    return [topic for topic in found if topic.name not in wider]


def likely_topics(question: str) -> list[Topic]:
    """For a question in everyday words: the topics whose cues explain most of it. A guess never declines."""
    asked = {term for term in terms(question) if term.isascii() and term not in _fillers()}
    words = [term for term in asked if not is_pair(term)]
    scored = []
    for topic, cues in _cues().items():
        explained = {word for term in asked & cues.keys() for word in term.split()}
        if words and len(explained & {*words}) >= _LEAST_EXPLAINED * len(words):
            scored.append((sum(cues[term] for term in sorted(asked & cues.keys())), topic))
    best = max((score for score, _ in scored), default=0.0)
    close = [
        topic for score, topic in sorted(scored, key=lambda entry: -entry[0]) if score >= max(0.8 * best, _LEAST_SCORE)
    ]
    return close[:2]


@cache
def _fillers() -> frozenset[str]:
    return frozenset(map(stem, lexicon.words("asking") | lexicon.words("everyday_filler")))


@cache
def _cues() -> dict[Topic, dict[str, float]]:
    """A cue that several topics share is worth less to each."""
    weights: dict[Topic, dict[str, float]] = {}
    for topic in (topic for topic in topics() if topic.cues):
        own = weights[replace(topic, required=False, guessed=True)] = {}
        for weight, cues in zip((1.0, 3.0), reversed(topic.cues.split("|")), strict=True):
            for found in filter(None, map(terms, cues.split(","))):
                own[found[-1]] = weight  # of a phrase, its last pair of words
    shared = Counter(term for own in weights.values() for term in own)
    return {
        topic: {term: weight / shared[term] ** 0.3 for term, weight in own.items()} for topic, own in weights.items()
    }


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
