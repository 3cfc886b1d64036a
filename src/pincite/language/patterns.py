"""Patterns that compile on first use. A class of Chinese characters takes a millisecond, and a command needs few."""

import re
from typing import Any, cast


class _Deferred:
    def __init__(self, source: str, flags: int) -> None:
        self._source, self._flags = source, flags

    def __getattr__(self, name: str) -> Any:
        found = getattr(re.compile(self._source, self._flags), name)
        setattr(self, name, found)  # so later uses cost what a compiled pattern's do
        return found


def deferred(source: str, flags: int = 0) -> re.Pattern[str]:
    return cast(re.Pattern[str], _Deferred(source, flags))
