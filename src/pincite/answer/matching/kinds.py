"""The kinds of clause that a condition asks for: the topics of any question, and the narrower ones of `kinds.toml`."""

import tomllib
from dataclasses import replace
from functools import cache

from pincite.language import lexicon
from pincite.language.topics import Topic, topics, topics_of


def kinds_of(condition: str) -> tuple[Topic, ...]:
    return topics_of(condition, _kinds())


@cache
def _kinds() -> list[Topic]:
    kinds = {topic.name: topic for topic in topics()}
    for name, entry in tomllib.loads((lexicon.DATA / "kinds.toml").read_text(encoding="utf-8")).items():
        if topic := kinds.get(name):
            kinds[name] = replace(topic, **entry | {"asked": f"{topic.asked.strip()}\n{entry['asked']}"})
        else:
            kinds[name] = Topic(name, **entry)
    return list(kinds.values())
