"""Kinds of clause that people often ask for. They add signals, whose weights are fitted, and rule nothing out."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from pincite.language import lexicon


def _compiled(source: str) -> re.Pattern[str]:
    return lexicon.compile_lines(source.replace(" ~~ ", ".{0,260}?").replace(" ~ ", ".{0,80}?") or "(?!)")


@dataclass(frozen=True)
class Topic:
    """One entry of `data/topics.toml`, whose head explains the fields."""

    name: str
    asked: str
    words: str
    signs: str = ""
    hints: str = ""
    heading: str = ""
    opening: bool = False
    narrows: str = ""

    @cached_property
    def asked_pattern(self) -> re.Pattern[str]:
        return _compiled(self.asked)

    @cached_property
    def _patterns(self) -> list[re.Pattern[str]]:
        return [_compiled(source) for source in (self.signs, self.hints, self.heading)]

    def strength(self, sentence: str) -> float:
        """1 where a folded sentence looks like a clause of this kind, 0.5 where it may be one, else 0."""
        signs, hints, _ = self._patterns
        return 1.0 if signs.search(sentence) else 0.5 if hints.search(sentence) else 0.0

    def heads(self, title: str) -> bool:
        return bool(self._patterns[2].search(title))


@cache
def topics() -> list[Topic]:
    entries = tomllib.loads((lexicon.DATA / "topics.toml").read_text(encoding="utf-8"))
    return [Topic(name, **entry) for name, entry in entries.items()]


def topics_of(question: str, among: Sequence[Topic] = ()) -> tuple[Topic, ...]:
    """Those that a folded question asks for, without those that a narrower one stands for."""
    found = [topic for topic in among or topics() if topic.asked_pattern.search(question)]
    wider = {name for topic in found for name in topic.narrows.split()}
    return tuple(topic for topic in found if topic.name not in wider)
