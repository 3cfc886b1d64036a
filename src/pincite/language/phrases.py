"""Look for many phrases at once, in a time that does not grow with their number."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from pincite.language.folding import expand

_TOKEN = re.compile(r"[a-z]+|\d+|[^\W_]")
_ENDING = re.compile(r"(?<=...)(?:ies|ys?|s*(?:es?)?)$")  # leaves one stem of virus and viruses


def tokens_of(folded: str) -> tuple[str, ...]:
    """Words and Chinese characters, whatever their number and the marks between them."""
    return tuple(_ENDING.sub("", token, 1) if token[-1] in "esy" else token for token in _TOKEN.findall(expand(folded)))


class Phrases:
    def __init__(self, phrases: Iterable[str]) -> None:
        self._spellings: dict[tuple[str, ...], set[str]] = defaultdict(set)
        self._lengths: dict[str, set[int]] = defaultdict(set)
        for phrase in phrases:
            if tokens := tokens_of(phrase):
                self._spellings[tokens].add(phrase)
                self._lengths[tokens[0]].add(len(tokens))

    def found_in(self, folded: str) -> Iterator[str]:
        """A phrase comes once for each time that it stands in the text, inside a longer one too."""
        tokens = tokens_of(folded) if self._lengths else ()
        for at, token in enumerate(tokens):
            for length in self._lengths.get(token, ()):
                if at + length <= len(tokens):
                    yield from self._spellings.get(tokens[at : at + length], ())
