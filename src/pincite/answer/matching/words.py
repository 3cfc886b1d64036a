"""The patterns and sentences of `asking.toml` and `matching.toml`."""

import re
from functools import cache

from pincite.language.lexicon import compile_lines
from pincite.language.word_file import WordFile


class _PiecedFile(WordFile):
    """Its patterns may use the entries of the table `pieces`, as <name>."""

    def filled(self, source: str) -> str:
        return re.sub(r"(?<!\?P)<(\w+)>", lambda piece: self.filled(self.tables["pieces"][piece[1]]), source)

    @cache  # noqa: B019  # there is one for each file, and it is never dropped
    def lines(self, name: str) -> list[re.Pattern[str]]:
        """A pattern for each line, so that lines may share the names of their groups."""
        return [re.compile(self.filled(line)) for line in self.tables["patterns"][name].strip("\n").split("\n")]

    def __getitem__(self, name: str) -> re.Pattern[str]:
        if name not in self._compiled:
            self._compiled[name] = compile_lines(self.filled(self.tables["patterns"][name]))
        return self._compiled[name]


ASKING, WORDS = _PiecedFile("asking.toml"), WordFile("matching.toml")


def say(message: str, chinese: bool, **values: object) -> str:
    return str(WORDS.tables["messages"][message][chinese].format(**values))
