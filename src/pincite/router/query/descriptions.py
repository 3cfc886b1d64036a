"""The words of a question that may tell which document it means: a party, a year, a project, a kind."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import pairwise

from pincite.language import lexicon
from pincite.language.folding import HAN, fold, has_han
from pincite.language.terms import is_character, is_pair, stem, terms, word_terms
from pincite.language.word_file import WordFile
from pincite.model.document import Profile, Span
from pincite.router.query.search import build_search, subject_of

WORDS = WordFile("collections.toml")
_MOST_CLUES, _MOST_SYNONYMS = 64, 16  # each costs a list of documents
_YEAR = re.compile(r"(?:19|20)\d\d")
_CAPITALISED = re.compile(r"(?<![A-Za-z\d])\d*[A-Z][A-Za-z\d]*(?:(?:[ -]| & )\d*[A-Z][A-Za-z\d]*)*|[a-z]+(?=['’]s\b)")
_PIECE = re.compile(rf"[{HAN}]|[^\s{HAN}]+")


@dataclass(frozen=True, slots=True)
class Clue:
    """A term to look up in the shared index."""

    term: str
    own: bool = True  # else a synonym
    named: bool = False  # written with a capital, or as an owner
    beside_noun: bool = False  # as "Acme" and "2021" are in "the Acme contract of 2021"

    @property
    def kind(self) -> str:
        if _YEAR.fullmatch(self.term):
            return "year"
        return "pair" if is_pair(self.term) else "chinese" if has_han(self.term) else "word"


def clues_of(question: str) -> list[Clue]:
    text = " ".join(fold(question).split())
    every = terms(subject_of(text)) or terms(text)
    years = [f"20{''.join(found)}" for found in WORDS["short_year"].findall(text)]
    names = [fold(name) for name in _CAPITALISED.findall(question)]
    joined = [stem(a + b) for name in names for a, b in pairwise(name.split()) if (a + b).isalpha()]  # as in file names
    named = {*terms(",".join(names)), *joined}
    beside = set(terms(",".join(text[slice(*span)] for span in _beside_nouns(text))))
    own = dict.fromkeys([*([term for term in every if not is_character(term)] or every), *years, *joined])
    clues = [Clue(term, named=term in named, beside_noun=term in beside) for term in own if term]
    clues.sort(key=lambda clue: not (clue.named or clue.beside_noun))
    synonyms = [Clue(term, own=False) for term in build_search(text).related if term not in own]
    return clues[:_MOST_CLUES] + synonyms[:_MOST_SYNONYMS]


def follows_on(text: str) -> bool:
    """Does a folded question lean on the turn before it?"""
    return bool(lexicon.pattern("follow_up").search(text) or WORDS["refers_back"].search(text))


def without_description(question: str, describing: Collection[str]) -> str:
    """Shortens "the Acme supply contract" to "the contract", or its passages would be ranked by the name."""
    question = " ".join(question.split())
    text = fold(question)
    for noun in reversed(list(WORDS["document_noun"].finditer(text))):
        if after := WORDS["after_noun"].match(text, noun.end()):
            pieces = list(_PIECE.finditer(text, after.start(), after.end()))
            if length := _described(text, pieces[1:], describing):
                question = question[: noun.end()] + question[pieces[length].end() :]
        if before := WORDS["before_noun"].search(text, 0, noun.start()):
            pieces = list(_PIECE.finditer(text, before.start(), before.end()))[::-1]
            if length := _described(text, pieces, describing):
                question = question[: pieces[length - 1].start()] + question[noun.start() :]
                text = text[: pieces[length - 1].start()]
    return question


def as_put_to(profile: Profile, question: str, describing: frozenset[str]) -> str:
    """A company's report calls it "we" and writes no "FY". Those words of a question would lead to its exhibits."""
    question = without_description(question, describing)
    if not WORDS["report"].search(fold(profile.title or "")):
        return question
    company = describing & word_terms(fold(",".join(profile.parties)))

    def unnamed(capitalised: re.Match[str]) -> str:
        words = capitalised[0].split()
        own = [at for at, word in enumerate(words) if word_terms(fold(word)) & company]
        return " ".join([*words[: own[0]], "the company", *words[own[-1] + 1 :]]) if own else capitalised[0]

    return _CAPITALISED.sub(unnamed, re.sub(r"\bFY ?'?(?:20)?(\d\d)(?!\d)", r"20\1", question))


def _beside_nouns(text: str) -> Iterator[Span]:
    for noun in WORDS["document_noun"].finditer(text):
        before = WORDS["before_noun"].search(text, 0, noun.start())
        after = WORDS["after_noun"].match(text, noun.end())
        yield before.start() if before else noun.start(), after.end() if after else noun.end()


def _described(text: str, pieces: list[re.Match[str]], describing: Collection[str]) -> int:
    """How many of the words or Chinese characters, counted from the noun, belong to the description."""
    length = 0
    for count, piece in enumerate(pieces, 1):
        around = text[max(0, piece.start() - 1) : piece.end() + 1] if has_han(piece[0]) else piece[0]
        words = word_terms(around)
        if any(word in describing for word in words):
            length = count
        elif words and piece[0] not in "的年":
            break
    return length
