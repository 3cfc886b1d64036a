"""Symbol fonts draw ticks and bullets under the codes of letters, or of private-use characters."""

from functools import cache

_LETTERS = "abcdefghijklmnopqrstuvwxyz"
# The first name that the font's name holds decides.
_FONTS: dict[str, dict[int, str]] = {
    "wingdings2": {
        0x4F: "✗", 0x50: "✓", 0x51: "☒", 0x52: "☑", 0x53: "☒", 0x54: "☒", 0x2A: "☐", 0x30: "☐", 0x35: "☐", 0xA3: "☐",
        0x97: "•", 0x98: "●", 0x99: "○", 0xA2: "■", 0xEA: "★",
    },
    "wingdings3": {0x70: "▲", 0x7D: "►", 0x75: "►"},
    "wingdings": {
        0xFE: "☑", 0xFD: "☒", 0x78: "☒", 0xFC: "✓", 0xFB: "✗", 0x6F: "☐", 0x70: "☐", 0x71: "☐", 0x72: "☐", 0xA8: "☐",
        0x6C: "●", 0x6E: "■", 0x75: "◆", 0x76: "◆", 0x9F: "•", 0xA1: "○", 0xA7: "▪", 0xAB: "★", 0xB2: "◇", 0xD8: "➢",
    },
    "dingbats": {0x33: "✓", 0x34: "✓", 0x35: "✗", 0x38: "✗", 0x48: "★", 0x6C: "●", 0x6E: "■", 0x6F: "☐", 0x71: "☐"},
}  # fmt: skip
_SYMBOL = {
    **{code: chr(code) for code in range(0x20, 0x40)},
    **dict(zip(map(ord, _LETTERS), "αβχδεφγηιϕκλμνοπθρστυϖωξψζ", strict=True)),
    0x44: "Δ",
    0x46: "Φ",
    0x57: "Ω",
    0xA3: "≤",
    0xB0: "°",
    0xB1: "±",
    0xB3: "≥",
    0xB4: "×",
    0xB7: "•",
    0xD6: "√",
}
# Subset fonts often lose their names. These private-use codes mean the same in nearly all files.
_NAMELESS = {
    0x52: "☑",
    0xFE: "☑",
    0xFD: "☒",
    0xA3: "☐",
    0xA8: "☐",
    0x6F: "☐",
    0xFC: "✓",
    0xB7: "•",
    0xA7: "▪",
    0x20: " ",
}
_PRIVATE_USE = 0xF000


@cache
def symbol_table(font: str) -> dict[int, str]:
    """For `str.translate` on text set in `font`."""
    name = font.lower().replace(" ", "").replace("-", "")
    for family, table in _FONTS.items():
        if family in name:
            return table | {_PRIVATE_USE + code: char for code, char in (table | {0x20: " "}).items()}
    return {_PRIVATE_USE + code: char for code, char in (_SYMBOL if "symbol" in name else _NAMELESS).items()}
