"""The patterns and messages of a brief."""

import re
from functools import cache

from pincite.language.lexicon import compile_lines
from pincite.language.word_file import WordFile

TABLES = WordFile("brief.toml").tables
_BESIDE_CHINESE = re.compile(r"(?<=[^\x00-\xff])\s+|\s+(?=[^\x00-\xff])|\u200b")
_BRACKETED = re.compile(r"\([^()]*\)|【[^【】]*】")


def pattern(name: str) -> re.Pattern[str]:
    return compiled(TABLES["patterns"][name])


@cache
def compiled(source: str) -> re.Pattern[str]:
    return compile_lines(_expanded(source))


def _expanded(source: str) -> str:
    return re.sub(r"(?<!\?P)<(\w+)>", lambda name: f"(?:{_expanded(TABLES['parts'][name[1]])})", source)


def squeezed(folded: str) -> str:
    """As patterns see a text: on one line, and with no spaces in Chinese, where printing scatters them."""
    return " ".join(_BESIDE_CHINESE.sub("", folded).split())


def bare(words: str) -> str:
    """A name without its remarks in brackets and its punctuation."""
    return _BRACKETED.sub("", _BRACKETED.sub("", words)).strip(' :;,.。、"《》*★▲')
