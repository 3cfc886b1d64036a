"""A token count that needs no tokenizer."""

import math
import re

_WORD = re.compile(r"[A-Za-z]{1,5}")


def estimate_tokens(text: str) -> int:
    """Errs on the high side for the Qwen family: a token for five letters, and one for any other visible character."""
    rest, words = _WORD.subn("", text)
    return words + len(rest) - rest.count(" ")


def most_tokens(text: str) -> int:
    """A bound for unknown tokenizers, which may spend two tokens on one Chinese character."""
    return max(estimate_tokens(text), math.ceil((len(text.encode()) - len(text)) * 1.2) + len(text) // 3)
