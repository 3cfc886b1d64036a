"""The patterns and sentences of `matching.toml`."""

import re
from functools import cache

from pincite.language.word_file import WordFile

WORDS = WordFile("matching.toml")


@cache
def alternatives(name: str) -> list[re.Pattern[str]]:
    """A pattern for each line, with its <pieces> filled in. Lines stay apart, so that they may share group names."""
    pieces, lines = WORDS.tables["pieces"], WORDS.tables["patterns"][name].strip("\n").split("\n")
    return [re.compile(re.sub(r"(?<!\?P)<(\w+)>", lambda piece: pieces[piece[1]], line)) for line in lines]


def say(message: str, chinese: bool, **values: object) -> str:
    return str(WORDS.tables["messages"][message][chinese].format(**values))
