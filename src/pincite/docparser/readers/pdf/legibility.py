"""Whether a text layer says what the page shows. A font with a wrong character map yields other characters."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from pincite.docparser.layout import Line
from pincite.docparser.readers.pdf.glyphs import FONT, Glyphs
from pincite.language.patterns import deferred

_UNREADABLE = deferred("[\ufffd\ue000-\uf8ff]")
# A wrong character map scatters text over many rare blocks. These are the blocks that real documents use.
_UNUSUAL = deferred(
    "[^\x20-\u024f\u0370-\u052f\u1e00-\u1eff\u2000-\u27bf\u3000-\u30ff\u3200-\u33ff\u4e00-\u9fff\uac00-\ud7af"
    "\ufb00-\ufb06\ufe10-\ufe19\ufe30-\ufe6f\uff00-\uffef\U00020000-\U000323af]"
)
# An unmapped character that leads a line by itself is a bullet.
_GAP_IN_WORDS = deferred("\\S ?\ufffd|\ufffd[\ufffd,.0-9a-z]")
# For each letter, those that often follow it in languages with the Latin alphabet.
_FOLLOWERS = {
    "a": "bcdgiklmnprstuvy", "b": "aeilouy", "c": "acehiklortu", "d": "aeiou", "e": "acdefgilmnprstvx", "f": "aefior",
    "g": "aehiru", "h": "aeiot", "i": "acdefgjlmnorstv", "j": "ae", "k": "aei", "l": "adeilouy", "m": "abeimopu",
    "n": "acdegiostuy", "o": "cdflmnoprstuvw", "p": "aeloprt", "q": "u", "r": "acdeimorstuy", "s": "acehiopstu",
    "t": "aehiorstuy", "u": "abcdelmnprst", "v": "aeio", "w": "aehio", "y": "e", "z": "aei",
}  # fmt: skip
_FEWEST_PAIRS, _FEWEST_HAN = 40, 30
_SIGNS = np.frombuffer(b'!"#$%&*+<=>?@[\\]^`{|}~', np.uint8)


@cache
def _usual_pairs() -> NDArray[np.bool_]:
    table = np.zeros(32 * 32, bool)
    table[[(ord(first) & 31) << 5 | ord(second) & 31 for first, rest in _FOLLOWERS.items() for second in rest]] = True
    return table


def is_garbled(lines: list[Line]) -> bool:
    """Is more than a tenth of the text unmapped, or scattered over rare blocks?"""
    text = "".join(line.text for line in lines).replace(" ", "")
    if text.isascii():
        return False
    odd = _UNUSUAL.findall(text)
    # Arabic or Thai text is unusual here too, but keeps to one block.
    scattered = len({ord(char) >> 8 for char in odd}) >= 4
    return (len(odd) if scattered else len(_UNREADABLE.findall(text))) > max(5, 0.1 * len(text))


def has_gaps(line: Line) -> bool:
    return "\ufffd" in line.text and _GAP_IN_WORDS.search(line.text) is not None


def blank_wrong_fonts(glyphs: Glyphs) -> bool:
    """Turns the text of each font that spells no language into U+FFFD, and says whether there was one."""
    fonts, found = glyphs.spans[:, FONT].astype(np.intp), False
    for font in np.flatnonzero(np.bincount(fonts) >= _FEWEST_HAN).tolist():
        own = fonts == font
        if _is_nonsense(glyphs.codes[own], len(fonts)):
            glyphs.codes, found = np.where(own & (glyphs.codes != 32), 0xFFFD, glyphs.codes).astype(np.uint32), True
            glyphs.text = glyphs.codes.tobytes().decode("utf-32-le")
    return found


def _is_nonsense(codes: NDArray[np.uint32], on_page: int) -> bool:
    if codes.max() >= 0x4E00 and len(han := codes[(codes >= 0x4E00) & (codes <= 0x9FFF)]) >= _FEWEST_HAN:
        return _are_rare(han.tobytes().decode("utf-32-le"))
    letters = ((codes | 32) - 97 < 26) & (codes < 128)
    pairs = ((codes[:-1] & 31) << 5 | codes[1:] & 31)[letters[:-1] & letters[1:]]
    usual = float(_usual_pairs()[pairs].mean()) if len(pairs) else 0.0
    if usual > 0.55 and len(pairs) > len(codes) / 4:
        return False
    counts = np.bincount(np.minimum(codes, 256), minlength=257)
    signs, inked = counts[_SIGNS], len(codes) - counts[32]
    if np.count_nonzero(signs) >= 8 and signs.sum() - signs.max() > 0.2 * inked:
        return True
    if np.count_nonzero(counts[0xA1:0x100]) >= 12 and counts[0xA1:0x100].sum() > 0.6 * inked:
        return True
    # Part numbers and abbreviations spell nothing either, but are short, or few beside the text around them.
    is_prose = len(pairs) >= max(_FEWEST_PAIRS, 0.5 * inked, 0.1 * on_page) and inked > 3.9 * counts[32]
    return bool(is_prose and usual < 0.42 and len(set(pairs.tolist())) > 30)


def _are_rare(han: str) -> bool:
    """Real text keeps to the few thousand characters that the old national sets list first."""
    if len(han.encode("gb2312", "ignore")) > 1.8 * len(han):
        return False
    common = sum(
        b"\xb0" <= char.encode("gb2312", "ignore") < b"\xd8" or b"\xa4" <= char.encode("big5", "ignore") < b"\xc7"
        for char in han
    )
    return common < 0.6 * len(han)
