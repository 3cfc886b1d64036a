"""The searchable copy of a text: one width, one case, simplified script, plain quote marks, dashes and tick boxes."""

import re
import unicodedata
from functools import cache
from typing import Any

HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
HAN_RUN = re.compile(f"[{HAN}]+")
# Stands in the folded copy for soft hyphens and zero-width characters, so that offsets hold.
INVISIBLE = "\u200b"
_EXPANDABLE = re.compile(f"[\ufb00-\ufb06{INVISIBLE}]")
_PLAIN = {
    **dict.fromkeys("“”„‟«»「」『』〝〞", '"'),
    **dict.fromkeys("‘’‚‛`´", "'"),
    **dict.fromkeys("√✓✔☒✅", "☑"),
    **dict.fromkeys("□◻", "☐"),
    **dict.fromkeys("‐‑‒–—―−", "-"),
    **dict.fromkeys("\u00ad\u200b\u200c\u200d\u2060\ufeff", INVISIBLE),
}


@cache
def _simplifier() -> Any:
    import opencc

    return opencc.OpenCC("t2s")


class _FoldTable(dict[int, str]):
    """Filled as characters are met: a document uses a few thousand of them."""

    def __missing__(self, code: int) -> str:
        char = chr(code)
        # ① and ² stay as they are: as plain digits they would run into the number beside them.
        is_mark = unicodedata.category(char) == "No"
        folded = char if is_mark else _PLAIN.get(char) or unicodedata.normalize("NFKC", char).lower()
        if len(folded) == 1 and HAN_RUN.match(folded):
            folded = _simplifier().convert(folded)
        self[code] = folded if len(folded) == 1 else char
        return self[code]


_TABLE = _FoldTable()


def fold(text: str) -> str:
    """Fold character by character. The length never changes, so a span of the copy is the same span of the text."""
    return text.translate(_TABLE)


def expand(folded: str) -> str:
    """Finish the folding where offsets no longer matter: open ligatures and drop invisible characters."""
    return _EXPANDABLE.sub(lambda found: unicodedata.normalize("NFKC", found[0]).strip(INVISIBLE), folded)


def has_han(text: str) -> bool:
    return HAN_RUN.search(text) is not None


def is_chinese(text: str) -> bool:
    """One Chinese character says about as much as four Latin letters."""
    sample = text[:: max(1, len(text) // 4000)]
    han = sum(map(len, HAN_RUN.findall(sample)))
    return han > 0 and 4 * han >= sum(char.isascii() and char.isalpha() for char in sample)


def plain(text: str, folded: str | None = None) -> str:
    """Folded, on one line, and with its capitals, which tell a model of names and defined terms."""
    return "".join(map(_plain_character, text, folded or fold(text)))


def _plain_character(printed: str, folded: str) -> str:
    if printed.isascii() and printed.isupper() and folded != " ":
        return printed
    return "|" if folded == "\t" else " " if folded.isspace() else folded


def cut_out(pattern: re.Pattern[str], written: str) -> str:
    """Folding keeps lengths, so what is found in the folded words is cut from the written ones."""
    for found in reversed(list(pattern.finditer(fold(written)))):
        written = written[: found.start()] + written[found.end() :]
    return written
