"""How wrapped lines are joined, and what a line's two ends say about whether it was wrapped."""

from collections.abc import Iterable

from pincite.docparser.layout import Line
from pincite.language.folding import HAN
from pincite.language.patterns import deferred

WIDE = f"{HAN}\u3000-\u30ff\uff00-\uffef"
_WIDE = deferred(f"[{WIDE}]")
_STOP = deferred(r"(?:[。！？；：.!?;:][”’\"')）】\]]*|[;,] (?:and|or))$")
_FIRST_WORD = deferred(f"[（《“【(]*(?:[{WIDE}]|[^\\s{WIDE}]+)[，。、；：）》”】]*")
_FIGURE = deferred(r"[$€£¥￥]? ?[(\-−+]? ?[$€£¥￥]? ?(?:[\d.,]*\d|[—–-]+) ?\)? ?%? ?\)?")
_BULLET = deferred(r"[•●○◦▪■◆◇➢►·☐☑☒□√★▲※]|[-–*] ")
_FIELD = deferred(rf"[{HAN}][{HAN} （）()/、]{{0,14}}[：:]|[A-Z][\w.'/-]*(?: [\w.'/-]+){{0,2}}:(?: |$)")


def is_wide(char: str) -> bool:
    return char > "\u2e7f" and _WIDE.match(char) is not None


def joint(before: str, after: str) -> str:
    """What stands between two lines of one paragraph."""
    if is_wide(before[-1]) or is_wide(after[0]):
        return ""
    return "" if before[-1] in "-\u00ad/" and before[-2:-1].isalnum() else " "


def joined(lines: Iterable[Line]) -> str:
    parts: list[str] = []
    for line in lines:
        if line.text:
            parts += [joint(parts[-1], line.text), line.text] if parts else [line.text]
    return "".join(parts)


def ends_sentence(text: str) -> bool:
    return _STOP.search(text[-6:]) is not None


def is_figure(text: str) -> bool:
    """A cell such as $1,200, (3.5)% or a dash."""
    return len(text) < 32 and _FIGURE.fullmatch(text) is not None


def first_word(text: str) -> str:
    """The start of a line that could not have been broken."""
    match = _FIRST_WORD.match(text)
    return match[0] if match else text[:1]


def starts_with_bullet(text: str) -> bool:
    return _BULLET.match(text) is not None


def starts_with_field(text: str) -> bool:
    """金额：… or Name: …"""
    return _FIELD.match(text) is not None
