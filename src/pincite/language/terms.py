"""What keyword search counts: English stems and their pairs, Chinese characters and their pairs, and numbers.

Chinese is not segmented into words, because a segmenter that cuts 保函后 as one word hides 保函.
"""

import re
import threading
from functools import lru_cache
from itertools import pairwise
from operator import add

import Stemmer

from pincite.language import lexicon
from pincite.language.folding import HAN, expand
from pincite.language.patterns import deferred

_MARKS = "★☆▲△◆※%‰$"  # tenders flag their requirements with these, and the rest tell the kind of a value
_TOKEN = re.compile(rf"([{HAN}]+)|(\d+(?:[.,]\d+)*|[^\W\d_{HAN}]+|[{_MARKS}])|[.;:,]")
_SPACE_IN_CHINESE = re.compile(rf" (?<=[{HAN}] )(?=[{HAN}])")
_AROUND_HAN = deferred(f"([{HAN}]+)")
SPELLED_WORD = re.compile("[a-z]{4,24}")  # a word that a typo may be mended to
# Snowball leaves these apart from their verbs.
_SAME_ROOT = {"payment": "pay", "payments": "pay", "payable": "pay", "paid": "pay", "response": "respond"}
_STEMMER = Stemmer.Stemmer("english")
_STEMMER_LOCK = threading.Lock()  # a Snowball stemmer keeps state between calls


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """The stem of a folded word, or "" for a stop word."""
    if word[0].isdigit():
        return word.replace(",", "")
    if word in lexicon.words("stop"):
        return ""
    with _STEMMER_LOCK:
        return str(_STEMMER.stemWord(_SAME_ROOT.get(word) or word.replace("licenc", "licens")))


def terms(folded: str) -> list[str]:
    found: list[str] = []
    run: list[str] = []
    for han, word in [*_TOKEN.findall(_SPACE_IN_CHINESE.sub("", expand(folded))), ("", "")]:
        if word:
            if stemmed := stem(word):
                run.append(stemmed)
            continue
        if run:
            found += run
            found += map(" ".join, pairwise(run))
            run = []
        found += han
        found += map(add, han, han[1:])
    return found


def split_scripts(folded: str) -> tuple[list[str], list[str]]:
    """The runs of Chinese in a text, and the rest of its terms. An index counts the runs' terms in bulk."""
    parts = _AROUND_HAN.split(_SPACE_IN_CHINESE.sub("", expand(folded)))
    return parts[1::2], terms(";".join(filter(None, parts[::2])))


def is_pair(term: str) -> bool:
    """Is this two English stems? Such a term repeats what its two halves say."""
    return " " in term


def is_character(term: str) -> bool:
    return len(term) == 1 and not term.isascii() and term not in _MARKS


def word_terms(folded: str) -> frozenset[str]:
    """The terms that are about one word each: stems, numbers and Chinese pairs."""
    return frozenset(term for term in terms(folded) if not is_pair(term) and not is_character(term))
