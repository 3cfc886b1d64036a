"""The kinds of clause that a condition asks for: the topics of any question, and the narrower ones of `kinds.toml`."""

import tomllib
from dataclasses import replace
from functools import cache

from pincite.language import lexicon
from pincite.language.topics import Topic, topics


def kinds_of(condition: str) -> tuple[Topic, ...]:
    """Those that a folded condition asks for, without those that a narrower one stands for."""
    found = [kind for kind in _kinds() if kind.asked_pattern.search(condition)]
    wider = {name for kind in found for name in kind.narrows.split()}
    return tuple(kind for kind in found if kind.name not in wider)


@cache
def _kinds() -> list[Topic]:
    kinds = {topic.name: topic for topic in topics()}
    for name, entry in tomllib.loads((lexicon.DATA / "kinds.toml").read_text(encoding="utf-8")).items():
        if topic := kinds.get(name):
            kinds[name] = replace(topic, **entry | {"asked": f"{topic.asked.strip()}\n{entry['asked']}"})
        else:
            kinds[name] = Topic(name, **entry)
    return list(kinds.values())
