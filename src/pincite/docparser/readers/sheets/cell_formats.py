"""A cell's value as its number format shows it."""

import operator
import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

# The formats that Chinese Excel and WPS name only by number.
CHINESE_FORMATS = {
    **dict.fromkeys((27, 36, 50, 52, 57), 'yyyy"年"m"月"'),
    **dict.fromkeys((28, 29, 51, 53, 54, 58), 'm"月"d"日"'),
    **dict.fromkeys((32, 34, 55), "h:mm"),
    **dict.fromkeys((33, 35, 56), "h:mm:ss"),
    30: "yyyy-mm-dd",
    31: 'yyyy"年"m"月"d"日"',
}
_TOKEN = re.compile(
    r'"(?P<text>[^"]*)"|[\\!](?P<text_>.)|\[\$(?P<text__>[^\]-]*)[^\]]*\]|\[(?P<option>[^\]]*)\]|[_*].'
    r"|(?P<code>general|G/通用格式|e[+-]0+|am/pm|y+|m+|d+|h+|s+|a{3,}|.)",
    re.IGNORECASE | re.DOTALL,
)
_CONDITION = re.compile(r"(<=|>=|<>|<|>|=)\s*(-?\d*\.?\d+)")
_TESTS = {"<=": operator.le, ">=": operator.ge, "<>": operator.ne, "<": operator.lt, ">": operator.gt, "=": operator.eq}
_DIGITS, _GENERAL = ("0", "#", "?"), ("general", "g/通用格式")
_NUMERALS = {"dbnum1": ("〇一二三四五六七八九", "十百千"), "dbnum2": ("零壹贰叁肆伍陆柒捌玖", "拾佰仟")}
_EXACT = Context(prec=400)

Token = tuple[str, str]  # a code in lower case and what it prints by itself; the code of literal text is empty
Section = tuple[list[Token], list[str]]  # and what stands in square brackets


def shown_value(value: object, number_format: str | None) -> str:
    """0.05 formatted as a percentage is "5%"."""
    sections = _sections(number_format or "General")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, date):
        return _date(value if isinstance(value, datetime) else datetime.combine(value, time()), sections[0][0])
    if isinstance(value, time):
        return value.isoformat()
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if isinstance(value, int | float) and (number := Decimal(f"{value:.15g}")).is_finite():
        return _number(number, sections)
    text = str(value).replace("_x000D_", "")
    tokens = sections[-1][0]
    return "".join(text if code == "@" else own for code, own in tokens) if ("@", "@") in tokens else text


@lru_cache(1024)
def _sections(number_format: str) -> list[Section]:
    sections: list[Section] = [([], [])]
    for found in _TOKEN.finditer(number_format):
        if found["code"] == ";":
            sections.append(([], []))
        elif found["option"]:
            sections[-1][1].append(found["option"].lower())
        elif found.lastgroup:
            sections[-1][0].append(((found["code"] or "").lower(), found[found.lastgroup]))
    return sections


def _date(value: datetime, tokens: list[Token]) -> str:
    """A whole date in figures is ISO 8601, since Excel orders its parts by the reader's country."""
    letters = {code[:1] for code, _ in tokens}
    has_words = any(own.isalpha() and code[:1] not in tuple("ymdhsa") and own != "T" for code, own in tokens)
    if not has_words and (letters >= set("ymd") or not letters & set("ymd")):
        return (
            value.isoformat(" ", "seconds") if value.time() != time() and "h" in letters else value.date().isoformat()
        )
    text, after_hour = "", False
    for code, own in tokens:
        after_hour |= code[:1] == "h"
        month = value.minute if after_hour else value.month
        parts = {"y": value.year, "m": month, "d": value.day, "h": value.hour, "s": value.second}
        if code[:3] == "mmm":
            text += f"{value:%b}" if code == "mmm" else f"{value:%B}"
        elif code[:3] not in ("ddd", "aaa", "am/"):
            text += f"{parts[code[0]]:0{len(code)}}" if code[:1] in parts else own
    return text.strip(" ,")


def _chosen(number: Decimal, sections: list[Section]) -> tuple[Section, bool]:
    """The section that applies, and whether a minus has to be added."""
    sections = [section for section in sections[:3] if ("@", "@") not in section[0]] or _sections("General")
    if any(_CONDITION.match(option) for _, options in sections for option in options):
        for section in sections:
            conditions = filter(None, map(_CONDITION.match, section[1]))
            if all(_TESTS[each[1]](number, Decimal(each[2])) for each in conditions):
                break
        else:
            section = _sections("General")[0]
    else:
        section = sections[min(1 if number < 0 else 2 if number == 0 and len(sections) > 2 else 0, len(sections) - 1)]
    # A negative number that is only shown in red would lose its sign with its colour.
    has_sign = section is not sections[0] and any(set(own) & set("-(△▲负") for _, own in section[0])
    return section, number < 0 and not has_sign


def _number(number: Decimal, sections: list[Section]) -> str:
    (tokens, options), negative = _chosen(number, sections)
    codes = [code for code, _ in tokens]
    amount = abs(number) * 100 ** codes.count("%")
    places = [at for at, code in enumerate(codes) if code in _DIGITS]
    numerals = next((_NUMERALS[option] for option in options if option in _NUMERALS), None)
    if not places:
        digits = _in_chinese(f"{amount:f}", *numerals) if numerals else f"{amount:f}"
        text = "".join(digits if code in _GENERAL else own for code, own in tokens)
    elif "/" in codes[places[0] :] and re.search(r"[0#?]/[\d#?]", "".join(code or " " for code in codes)):
        text = _fraction(amount, tokens, places[0])
    elif any(code[:2] in ("e+", "e-") for code in codes):
        text = f"{amount:f}"
    else:
        text = _positional(amount, tokens, places)
        text = text.translate(str.maketrans("0123456789", numerals[0])) if numerals else text
    return f"-{text.strip()}" if negative and text.strip() else text.strip()


def _positional(amount: Decimal, tokens: list[Token], places: list[int]) -> str:
    """Digits fill their places from the point outwards, around any text that stands between them."""
    codes = [code for code, _ in tokens]
    point = codes.index(".") if "." in codes[: places[-1] + 2] else places[-1] + 1
    whole, decimals = [at for at in places if at < point], [at for at in places if at > point]
    commas = [at for at, code in enumerate(codes) if code == "," and at and codes[at - 1] in (*_DIGITS, ",")]
    grouping = [at for at in commas if whole and at < whole[-1]]
    amount = _EXACT.divide(amount, 1000 ** (len(commas) - len(grouping)))
    before, _, after = f"{amount.quantize(Decimal(10) ** -len(decimals), ROUND_HALF_UP, _EXACT):f}".partition(".")
    zeros = [at for at in whole if codes[at] == "0"]
    before = before.lstrip("0").zfill(sum(at >= zeros[0] for at in whole) if zeros else int(bool(decimals)))
    after = after.rstrip("0").ljust(sum(codes[at] == "0" for at in decimals), "0")
    parts = ["" if at in places or at in commas else own for at, (_, own) in enumerate(tokens)]
    for at, digit in zip(decimals, after, strict=False):
        parts[at] = digit
    if point < len(parts) and codes[point] == ".":
        parts[point] = before * (not whole) + "." * bool(after)
    if grouping:
        parts[whole[-1]] = re.sub(r"(?<=\d)(?=(?:\d{3})+$)", ",", before)
    for at in () if grouping else reversed(whole):
        parts[at], before = (before, "") if at == whole[0] else (before[-1:], before[:-1])
    return "".join(parts)


def _fraction(amount: Decimal, tokens: list[Token], first: int) -> str:
    codes = "".join(code[:1] or " " for code, _ in tokens)
    found = re.search(r"([0#?]+ +)?[0#?]+/([1-9]\d*|[0#?]+)", codes)
    assert found
    whole = int(amount) if found[1] else 0
    if found[2][0] in _DIGITS:
        above, below = Fraction(amount - whole).limit_denominator(10 ** len(found[2]) - 1).as_integer_ratio()
    else:
        above, below = round((amount - whole) * int(found[2])), int(found[2])
    whole, above = (whole + 1, 0) if above == below and found[1] else (whole, above)
    digits = f"{whole or ''} {above}/{below}".strip() if above else str(whole)
    return "".join(own for _, own in tokens[:first]) + digits + "".join(own for _, own in tokens[found.end() :])


def _in_chinese(number: str, digits: str, units: str) -> str:
    whole, _, decimals = number.partition(".")
    if len(whole) > 16:
        return number
    text, skipped = "", False
    for place, digit in zip(range(len(whole) - 1, -1, -1), whole, strict=True):
        if digit != "0":
            text += digits[0] * skipped + digits[int(digit)] + ("", *units)[place % 4]
        skipped = digit == "0"
        if place and place % 4 == 0 and (place == 8 or int(whole[: len(whole) - place][-4:])):
            text, skipped = text + "万亿"[place == 8], False
    return (text or digits[0]) + ("." + "".join(digits[int(digit)] for digit in decimals) if decimals else "")
