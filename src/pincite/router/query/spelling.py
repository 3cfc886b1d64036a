"""Mend typos and homophones, against the documents' own words."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache, partial
from importlib.util import find_spec
from pathlib import Path

import msgspec
import numpy as np

from pincite.language import glossary, lexicon
from pincite.language.everyday import meanings
from pincite.language.folding import HAN_RUN
from pincite.language.terms import SPELLED_WORD, stem
from pincite.shards.document import OpenDocument
from pincite.shards.keywords import term_keys

_MOST_DOCUMENTS = 8  # in a larger set nearly every slip is some document's word
_RECURS = 3
# These stand beside any word, so an unseen pair shows no slip.
_GRAMMAR = "是否在有的了和与于由要须能会不没何几个们里时"


def mend(text: str, documents: Sequence[OpenDocument]) -> str:
    for replacement, pattern in lexicon.patterns("respellings").items():
        text = pattern.sub(replacement, text)
    documents = documents[:_MOST_DOCUMENTS]
    text = SPELLED_WORD.sub(lambda word: _mend_word(word[0], documents), text)
    return HAN_RUN.sub(lambda run: _mend_run(run[0], documents) if len(run[0]) > 2 else run[0], text)


def nearest(word: str, words: Sequence[str], most_slips: int = 1) -> list[str]:
    """Those that a typist most likely meant. The first letter is seldom the wrong one."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    found = process.extract(word, words, scorer=OSA.distance, score_cutoff=most_slips, limit=20)
    return [other for other, distance, _ in found if other[0] == word[0] and distance == found[0][1]]


def _held(words: Sequence[str], documents: Sequence[OpenDocument]) -> list[int]:
    keys = term_keys(words)
    counts = sum((document.index.keywords.counts(keys) for document in documents), np.zeros(len(keys), np.int64))
    return list(counts.tolist())


def _mend_word(word: str, documents: Sequence[OpenDocument]) -> str:
    steering = lexicon.words("steering")
    if word in steering or word in lexicon.words("asking") or not stem(word) or _held([stem(word)], documents)[0]:
        return word
    near = partial(nearest, word, most_slips=1 + (len(word) >= 8))
    if glossary.synonyms(word) or meanings(word) or any(word.startswith(known) for known in steering):
        return word
    embedder = documents[0].embedder if documents else None
    # The vocabulary has other languages' words too, so a known word may still have lost a letter, or swapped two.
    is_known = bool(embedder and embedder.knows(word))
    if close := [other for other in near(sorted(steering)) if not is_known or Counter(word) <= Counter(other)]:
        return close[0]
    if len(word) < 5 or is_known or (embedder and any(map(embedder.knows, {stem(word), stem(word) + "e"}))):
        return word
    close = [other for document in documents for other in near(document.index.spellings()) if stem(other)]
    counts = _held([stem(other) for other in close], documents)
    return max(zip(counts, close, strict=True), default=(0, word))[1]


def _mend_run(run: str, documents: Sequence[OpenDocument]) -> str:
    held = _held([run[at : at + 2] for at in range(len(run) - 1)], documents)
    for at in range(len(run)):
        # A slip breaks the pairs on both sides of it. Its mend must complete three characters that stand together.
        if any(held[max(0, at - 1) : at + 1]) or at in _listed(run) or run[at] in _GRAMMAR:
            continue
        for start in range(max(0, at - 2), min(at, len(run) - 3) + 1):
            better = _homophone_in(run[start : start + 3], at - start, documents)
            if better and _is_wording(mended := run[:at] + better + run[at + 1 :], start, documents):
                run = mended
                held[max(0, at - 1) : at + 1] = [1] * len(held[max(0, at - 1) : at + 1])
                break
    return run


def _is_wording(run: str, start: int, documents: Sequence[OpenDocument]) -> bool:
    """Three characters meet by chance. Those of a term recur, or go on as the question does."""

    def count(words: str) -> int:
        return sum(document.parse.text.count(words) for document in documents)

    longer = (run[at : at + 4] for at in (start - 1, start) if 0 <= at <= len(run) - 4)
    return len(run) == 3 or count(run[start : start + 3]) >= _RECURS or any(map(count, longer))


@lru_cache(maxsize=64)
def _listed(run: str) -> frozenset[int]:
    """The positions of words that the lexicon knows."""
    names = ("asking_zh", "compare", "comparing_words", "conjunction")
    spans = [match.span() for name in names for match in lexicon.pattern(name).finditer(run)]
    spans += [(run.find(phrase), run.find(phrase) + len(phrase)) for phrase in glossary.synonyms(run)]
    return frozenset(at for span in spans for at in range(*span))


def _homophone_in(window: str, at: int, documents: Sequence[OpenDocument]) -> str | None:
    """The character that sounds like the one at `at`, and that the documents most often have in its place."""
    kept = window[1:] if at == 0 else window[:2]
    if at != 1 and not _held([kept], documents)[0]:
        return None
    # Starting with a fixed character keeps the search fast.
    pattern = f"{kept}(?<=(.)..)" if at == 0 else f"{window[:at]}(.){window[at + 1 :]}"
    found = Counter(other for document in documents for other in re.findall(pattern, document.parse.text))
    return next((other for other, _ in found.most_common() if _sound(other) == _sound(window[at])), None)


@lru_cache(maxsize=10_000)
def _sound(character: str) -> str:
    _, _, entry = _readings().partition(b'"%d":' % ord(character))
    if not entry:
        return character
    reading = msgspec.json.decode(b'"%s"' % entry.split(b'"', 2)[1], type=str).partition(",")[0]
    return unicodedata.normalize("NFD", reading).encode("ascii", "ignore").decode()


@cache
def _readings() -> bytes:
    """pypinyin's table of characters, as JSON. Decoding all of it, or importing the package, would slow each start."""
    spec = find_spec("pypinyin")
    return Path(spec.origin if spec and spec.origin else "").with_name("pinyin_dict.json").read_bytes()
