"""A token count that needs no tokenizer."""

import re

_WORD = re.compile(r"[A-Za-z]{1,5}")
_LEAST_TOKEN = re.compile(r"[A-Za-z]+|[0-9]{1,3}|[\u4e00-\u9fff]{1,3}")


def estimate_tokens(text: str) -> int:
    """Errs on the high side for the Qwen family: a token for five letters, and one for any other visible character."""
    rest, words = _WORD.subn("", text)
    return words + len(rest) - rest.count(" ")


def least_tokens(text: str) -> int:
    """Errs on the low side for any tokenizer: a token for a word, three digits or three Chinese characters."""
    return len(_LEAST_TOKEN.findall(text))
