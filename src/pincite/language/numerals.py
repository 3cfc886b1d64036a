"""Numbers written in digits, in Chinese (大写 too), in English words and in Roman numerals."""

import re
from decimal import Decimal, InvalidOperation

_ZH_DIGITS = {
    char: value
    for value, chars in enumerate(
        ["零〇○", "一壹", "二两贰貳兩", "三叁參", "四肆", "五伍", "六陆陸", "七柒", "八捌", "九玖"]
    )
    for char in chars
}
_ZH_UNITS = {"十": 10, "拾": 10, "百": 100, "佰": 100, "千": 1000, "仟": 1000}
_ZH_GROUPS = {"万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8}
ZH_NUMERAL_CHARS = "".join([*_ZH_DIGITS, *_ZH_UNITS, *_ZH_GROUPS])

_EN_SMALL = {
    word: value
    for value, word in enumerate(
        "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "  # noqa: SIM905
        "seventeen eighteen nineteen".split()
    )
} | {
    word: 10 * tens
    for tens, word in enumerate(["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"], 2)
}
EN_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
EN_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9}
EN_NUMBER_WORDS = (*_EN_SMALL, "hundred", *EN_SCALES)

_ROMAN = re.compile(r"(?=.)c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})")
_ROMAN_VALUES = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}


def parse_digits(text: str) -> Decimal | None:
    if "." in text and text.rfind(",") > text.rfind("."):  # 1.500,00
        text = text.replace(".", "").replace(",", ".")
    try:
        value = Decimal(text.replace(",", "").replace(" ", ""))
    except InvalidOperation:
        return None
    return value if value.is_finite() else None


def parse_chinese(text: str) -> Decimal | None:
    """一百零五, 壹万贰仟, 二〇二五, 两万五 or 零点五; None for anything else."""
    whole, point, decimals = text.replace("點", "点").partition("点")
    value = _chinese_integer(whole)
    if value is None or not point:
        return None if value is None else Decimal(value)
    scale = _ZH_GROUPS.get(decimals[-1:], 1)
    decimals = decimals[:-1] if scale > 1 else decimals
    if not decimals or any(char not in _ZH_DIGITS for char in decimals):
        return None
    return Decimal(f"{value}.{''.join(str(_ZH_DIGITS[char]) for char in decimals)}") * scale


def _chinese_integer(text: str) -> int | None:
    if not text or text[0] in _ZH_GROUPS:
        return None
    if all(char in _ZH_DIGITS for char in text):
        return int("".join(str(_ZH_DIGITS[char]) for char in text[:40]))
    total = group = digit = last_unit = 0
    for char in text:
        if char in _ZH_DIGITS:
            if digit:
                return None
            digit = _ZH_DIGITS[char]
            last_unit = last_unit if digit else 0
        elif char in _ZH_UNITS:
            last_unit = _ZH_UNITS[char]
            group, digit = group + (digit or 1) * last_unit, 0
        elif char in _ZH_GROUPS:
            last_unit = _ZH_GROUPS[char]
            lower = total % last_unit
            total, group, digit = total - lower + (lower + group + digit) * last_unit, 0, 0
        else:
            return None
    # A last digit with no 零 before it counts in the next lower unit: 两万五 is 25,000.
    return total + group + digit * max(1, last_unit // 10)


def parse_english(text: str) -> Decimal | None:
    """ "Two hundred and sixty thousand", "one and a half" or "two point five"; None for anything else."""
    text, halves = re.subn(r"\s*(?:and )?(?:a |one[- ])?half$", "", text.lower().strip())
    whole, point, decimals = text.partition(" point ")
    total = group = 0
    words = [word for word in re.split(r"[\s,-]+", whole) if word not in ("and", "")]
    for word in words:
        if word in _EN_SMALL:
            if group % 10 or (group % 100 and (_EN_SMALL[word] >= 10 or group % 100 < 20)):
                return None
            group += _EN_SMALL[word]
        elif word == "hundred":
            group = (group or 1) * 100
        elif word in EN_SCALES:
            total, group = total + (group or 1) * EN_SCALES[word], 0
        else:
            return None
    if not (words or halves):
        return None
    value = Decimal(total + group) + Decimal("0.5") * halves
    if not point:
        return value
    tail = decimals.split()
    scale = EN_SCALES[tail.pop()] if tail and tail[-1] in EN_SCALES else 1
    if not tail or any(_EN_SMALL.get(word, 10) > 9 for word in tail):
        return None
    return (value + Decimal("0." + "".join(str(_EN_SMALL[word]) for word in tail))) * scale


def parse_roman(text: str) -> int | None:
    text = text.lower()
    if not _ROMAN.fullmatch(text):
        return None
    values = [_ROMAN_VALUES[char] for char in text]
    return sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True))


def parse_number(text: str) -> Decimal | None:
    """A number in digits, Chinese or English words."""
    text = text.strip()
    if text[:1].isdigit() or text[:1] == ".":
        return parse_digits(text)
    return parse_english(text) if text.isascii() else parse_chinese(text)
