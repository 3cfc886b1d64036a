"""A raised digit after a number is a note's mark or a power. Written level, it would turn $100¹ into $1001."""

import re

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_NUMBER_END = re.compile(r"[\d⁰¹²³⁴-⁹][.,]?\Z")


def superscript(text: str, before: str) -> str:
    """`text` is printed raised, right after `before`. Its length stays the same."""
    return text.translate(_RAISED) if _NUMBER_END.search(before[-2:]) else text
