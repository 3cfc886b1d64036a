"""Amounts, percentages, durations, dates, counts and phone numbers in folded text, as values that can be compared."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import cache
from typing import Literal

from pincite.language import lexicon
from pincite.language.numerals import EN_MONTHS, EN_NUMBER_WORDS, EN_SCALES, ZH_NUMERAL_CHARS, parse_number
from pincite.language.patterns import deferred
from pincite.model.constraints import ValueKind

Agreement = Literal["same", "different", "unsure"]


@dataclass(frozen=True, slots=True)
class Quantity:
    """`value` is in `unit`: a currency, %, minute, hour, day, working_day, month, or a counted thing.

    A date is the number YYYYMMDDhhmm, and its unit says how much of that was written.
    """

    start: int
    end: int
    kind: ValueKind
    value: Decimal
    unit: str
    restated: Decimal | None = None  # another reading: of "thirty (60) days", or of the date 03/04/2026
    lowest: Decimal | None = None  # of a range, such as 30至45日

    def shown(self) -> str:
        if self.kind != "date":
            return f"{self.value.normalize():f}"
        digits = f"{self.value:012f}"
        stamp = f"{digits[:4]}-{digits[4:6]}-{digits[6:8]}T{digits[8:10]}:{digits[10:]}"
        return stamp[: {"year": 4, "month": 7, "day": 10, "minute": 16}[self.unit]]


def _either(words: Iterable[str]) -> str:
    return "|".join(sorted(map(re.escape, words), key=len, reverse=True))


_ZH = f"[{ZH_NUMERAL_CHARS}]"
_WORD = rf"(?:{_either(EN_NUMBER_WORDS)})\b"
_EUROPEAN = r"\d{1,3}(?:\.\d{3})+,\d\d?(?!\d)"
_DIGITS = _EUROPEAN + r"|(?:\d{1,3}(?:,\d{3})+(?!\d)|\d{1,18})(?:\.\d{1,12})?|(?<![\w.])\.\d{1,12}"
_HALF = r"(?:a |one[- ])half"
_WORDS = rf"\b{_WORD}(?:(?:[ -]|,? and | point ){_WORD}(?![- ]half)){{0,20}}(?: and {_HALF})?|\b(?:one[- ])?half\b"
_NUMBER = deferred(rf"(?<!\d)(?:{_DIGITS})|{_ZH}{{1,30}}(?:点{_ZH}{{1,9}})?|半(?=个?[年月天小])|{_WORDS}")
_IN_BRACKETS = deferred(rf"\]? ?\(\[?({_DIGITS}|{_ZH}+|{_WORDS})\]?\)")
_SCALES = EN_SCALES | {"万": 10**4, "亿": 10**8, "千": 10**3, "百万": 10**6, "千万": 10**7, "bn": 10**9}
_SCALE = deferred(rf"\]? ?({_either(_SCALES)})(?![a-z分])")
_SHORT_SCALE = deferred(r"(mm?|k)\b")
_FRACTIONS = {"百分之": Decimal(1), "千分之": Decimal("0.1"), "万分之": Decimal("0.01")}
_SMALL_CHANGE = deferred(rf"(?:零?({_ZH})角)?(?:零?({_ZH})分(?![期别批之]))?[整正]?")
# A number filled into a Chinese form: 开标后(90)天, 【30】%, _90_日, or 500 with a blank after it.
_BLANK_OPENS = deferred(r"(?<=[一-龥])(?<![一二三四五六七八九十百])(?:[(【] ?|_{1,12})$")
_BLANK_CLOSES = deferred(r"(?: ?[)】]|_{1,12}) ?(?=%|万元|个[月工日]|日历|[天日年元](?:[内后前起的]|(?![一-龥])))")
_BLANK_RUNS_ON = deferred(r" {2,12}(?=%|[天日个年万元](?![一-龥])|日历|个[月工日]|万元)")
_IN_ADDRESS = deferred(r"(?:第 ?|\d\.)$")
_CLOSING = deferred(r" ?\)")
_RANGE_START = deferred(rf"(?<![\w.包段-])(\d+(?:\.\d+)?|{_ZH}+)(?: ?[至到~] ?|-| to )$", re.ASCII)
_CENTS = deferred(rf" and ({_WORDS}|\d\d?) cents\b")
_RESTATING = deferred(r"[ ,;]*(?:[(\[] ?(?:即|[大小]写(?:金额)?)?|(?:即|\(?[大小]写(?:金额)?\)?))[ :]*(?:人民币)?[ :]*")
_MONTH = (
    r"(?P<m>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_PART = r"\d{1,2}|[一二三四五六七八九十]{1,3}"
_YEAR = r"(?P<y>(?:19|20)\d\d)(?!\d)"
_CLOCK = r"(?: ?(?P<half>上午|下午)? ?(?P<h>\d{1,2}) ?[时点:] ?(?:(?P<min>\d\d)(?::\d\d| ?分)?)?)?"
_DATES = [
    rf"(?<!\d)(?P<y>(?:19|20)\d\d|[一二][〇○零九][〇○零一二三四五六七八九]{{2}}) ?年"
    rf"(?: ?(?P<m>{_PART}) ?月(?: ?(?P<d>{_PART}) ?[日号]{_CLOCK})?)?",
    rf"(?<![\d个])(?P<m>{_PART}) ?月 ?(?P<d>{_PART}) ?[日号]{_CLOCK}",
    rf"(?<![\d.-]){_YEAR}[-/.](?P<m>\d\d?)[-/.](?P<d>\d\d?)(?![\d-]){_CLOCK}",
    rf"\b{_MONTH} (?P<d>\d\d?)(?:st|nd|rd|th)?(?!\d)(?: ?,? ?{_YEAR})?",
    rf"\b(?P<d>\d\d?)(?:st|nd|rd|th)?(?: day)?(?: of)? {_MONTH},? {_YEAR}",
    rf"\b{_MONTH},? {_YEAR}",
    rf"(?<![\d/])(?P<m>\d\d?)/(?P<d>\d\d?)/{_YEAR}",
]
_PHONE = deferred(
    r"(?<![\d.-])(?:(?:\+?86[ -]?)?(1[3-9]\d[ -]?\d{4}[ -]?\d{4})|(\(?0\d{2,3}[) -]{1,2}\d{7,8})"
    r"|(?:\+?1[ .-])?(\(?[2-9]\d\d[) .-]{1,2}\d{3}[ .-]\d{4})|(\+\d{1,3}(?:[ -]?\d){7,12}))(?![\d元])"
)


@dataclass(frozen=True)
class _Grammar:
    units: dict[str, tuple[ValueKind, str, Decimal]]
    unit: re.Pattern[str]
    currencies: dict[str, str]
    currency: re.Pattern[str]
    dates: list[re.Pattern[str]]


@cache
def _grammar() -> _Grammar:
    units: dict[str, tuple[ValueKind, str, Decimal]] = {}
    for meaning, spellings in lexicon.table("units").items():
        kind, unit, factor = meaning.split()
        for spelling in spellings.split("|"):
            units[spelling] = (kind, spelling.removesuffix("s") if unit == "*" else unit, Decimal(factor))  # type: ignore[assignment]
    currencies = {sign: code for code, signs in lexicon.table("currency_signs").items() for sign in signs.split("|")}
    unit_pattern = re.compile(
        rf"\]?[ -]{{0,2}}(?:(?:full|consecutive|additional) )?({_either(units)})(?!(?<=[a-z])[a-z])"
    )
    currency = re.compile(rf"(?<![a-z])({_either(currencies)})[ :\[¥$]{{0,3}}$")
    return _Grammar(units, unit_pattern, currencies, currency, [re.compile(source) for source in _DATES])


def find_quantities(folded: str) -> list[Quantity]:
    """In order, never overlapping. A value said twice, in words and in digits, is one quantity."""
    found: list[Quantity] = []
    fixed: list[Quantity] | None = None
    for number in _NUMBER.finditer(folded):
        if fixed is None:
            fixed = _dates_and_phones(folded)
        if found and number.start() < found[-1].end:
            continue
        inside = next((q for q in fixed if q.start < number.end() and number.start() < q.end), None)
        quantity = inside or _measured(folded, number)
        if quantity is None:
            continue
        if found and quantity.start < found[-1].end:
            quantity = replace(quantity, start=found[-1].end)
        if found and (joined := _restatement(folded, found[-1], quantity)):
            found[-1] = joined
        else:
            found.append(quantity)
    return found


def _measured(text: str, number: re.Match[str]) -> Quantity | None:
    start, end = number.span()
    if number[0][-1] in "百千万" and text.startswith("分之", end):
        return None
    value = Decimal("0.5") if number[0] == "半" else parse_number(number[0])
    if value is None or _IN_ADDRESS.search(text, max(0, start - 2), start):
        return None
    restated = None
    start, end = _with_its_blank(text, start, end) if number[0][0].isdigit() else (start, end)
    if (again := _IN_BRACKETS.match(text, end)) and again[1][0].isdigit() != number[0][0].isdigit():
        restated, end = parse_number(again[1]), again.end()
    if factor := _FRACTIONS.get(text[max(0, start - 4) : start].rstrip()[-3:]):
        return Quantity(text.rindex("分之", 0, start) - 1, end, "percent", value * factor, "%")
    grammar = _grammar()
    sign = grammar.currency.search(text, max(0, start - 9), start)
    if scale := _SCALE.match(text, end):
        value, end = value * _SCALES[scale[1]], scale.end()
    elif sign and (scale := _SHORT_SCALE.match(text, end)):
        value, end = value * (10**3 if scale[1] == "k" else 10**6), scale.end()
    unit_match = grammar.unit.match(text, end)
    if unit_match and not (sign and grammar.units[unit_match[1]][0] != "money"):
        kind, unit, factor = grammar.units[unit_match[1]]
        if not number[0].isascii() and lexicon.pattern("not_a_quantity").match(text, start):
            return None
        if unit_match[1] == "年" and _HAS_YEAR(number[0]):  # a date that is left open: 2025  年  月
            return None
        value, end = _with_tail(text, value * factor, unit_match)
        restated = restated * factor if restated is not None else None
    elif text.endswith("net ", 0, start) and value % 5 == 0 and not sign:
        return Quantity(start - 4, end, "duration", value, "day")
    elif sign:
        kind, unit = "money", ""
    else:
        return None
    if text[start - 1 : start] == "[" and "]" in text[start:end]:  # a model agreement's [15]%
        start -= 1
    if sign:
        start, unit = sign.start(), grammar.currencies[sign[1]]
    elif (low := _RANGE_START.search(text, max(0, start - 16), start)) and (written := parse_number(number[0])):
        lowest = (parse_number(low[1]) or written) * value / written
        if lowest < value:
            return Quantity(low.start(), end, kind, value, unit, lowest=lowest)
    return Quantity(start, end, kind, value, unit, restated if restated != value else None)


def _with_its_blank(text: str, start: int, end: int) -> tuple[int, int]:
    if (closes := _BLANK_CLOSES.match(text, end)) and (opens := _BLANK_OPENS.search(text, max(0, start - 12), start)):
        return opens.start(), closes.end()
    return start, runs_on.end() if (runs_on := _BLANK_RUNS_ON.match(text, end)) else end


def _with_tail(text: str, value: Decimal, unit: re.Match[str]) -> tuple[Decimal, int]:
    """Add what follows a unit and still belongs to it: 角 and 分, cents, 半, or more months."""
    end = unit.end()
    if unit[1] in ("元", "圆") and (change := _SMALL_CHANGE.match(text, end)):
        tenths, hundredths = (parse_number(part or "0") or Decimal(0) for part in change.groups())
        return value + tenths / 10 + hundredths / 100, change.end()
    if cents := _CENTS.match(text, end):
        return value + (parse_number(cents[1]) or Decimal(0)) / 100, cents.end()
    if unit[1] == "年" and (more := re.compile(rf"半|[零又]?(\d\d?|{_ZH}{{1,2}})个月").match(text, end)):
        return value + (parse_number(more[1] or "6") or Decimal(0)), more.end()
    return value, end


def _restatement(text: str, first: Quantity, second: Quantity) -> Quantity | None:
    if (first.kind, first.unit) != (second.kind, second.unit) or not _RESTATING.fullmatch(
        text, first.end, second.start
    ):
        return None
    in_digits = [any(char.isdigit() for char in text[q.start : q.end]) for q in (first, second)]
    if in_digits[0] == in_digits[1] and first.value != second.value:
        return None
    closed = _CLOSING.match(text, second.end) if "(" in text[first.end : second.end] else None
    restated = second.value if second.value != first.value else None
    return replace(first, end=closed.end() if closed else second.end, restated=restated)


def _dates_and_phones(text: str) -> list[Quantity]:
    found = [date for pattern in _date_patterns(text) for match in pattern.finditer(text) if (date := _date(match))]
    for phone in _PHONE.finditer(text):
        digits = re.sub(r"\D", "", phone[phone.lastindex or 0])
        found.append(Quantity(*phone.span(), "phone", Decimal(digits), ""))
    return sorted(found, key=lambda quantity: quantity.start - quantity.end)


_HAS_YEAR = deferred(r"(?:19|20)\d\d").search
_DATE_HINTS: list[Callable[[str], object]] = [
    lambda text: "年" in text,
    lambda text: "月" in text,
    _HAS_YEAR,
    deferred(r"[a-z.] \d").search,
    *[_HAS_YEAR] * 3,
]


def _date_patterns(text: str) -> Iterator[re.Pattern[str]]:
    """Most sentences hold no date, and a cheap hint saves trying each pattern on them."""
    return (pattern for pattern, hint in zip(_grammar().dates, _DATE_HINTS, strict=True) if hint(text))


def _date(match: re.Match[str]) -> Quantity | None:
    parts = match.groupdict()
    name = (parts["m"] or "")[:3]
    year, day, hour, minute = (int(parse_number(parts.get(key) or "0") or 0) for key in ("y", "d", "h", "min"))
    month = EN_MONTHS.index(name) + 1 if name in EN_MONTHS else int(parse_number(name or "0") or 0)
    if month > 12 >= day and "/" in match[0]:
        month, day = day, month
    hour += 12 * (parts.get("half") == "下午" and hour < 12)
    try:
        date(year or 2000, month or 1, day or 1)
    except ValueError:
        return None
    unit = "minute" if parts.get("h") else "day" if day else "month" if month else "year"
    either_order = match[0].count("/") == 2 and match.start("y") > match.start("m") and month != day <= 12
    swapped = Decimal(f"{year:04}{day:02}{month:02}0000") if either_order else None
    value = Decimal(f"{year:04}{month:02}{day:02}{hour:02}{minute:02}")
    return Quantity(match.start(), match.start() + len(match[0].rstrip()), "date", value, unit, swapped)


_DATE_DIGITS = {"year": 4, "month": 6, "day": 8, "minute": 12}
_MINUTES = {"minute": (1, 1), "hour": (60, 60), "day": (1440, 1440), "month": (28 * 1440, 31 * 1440)}


def agreement(first: Quantity, second: Quantity) -> Agreement:
    """Do two statements of one item say the same? Unsure where that depends on the calendar or on a reading."""
    if first.kind == second.kind == "date" and first.restated is not None and second.restated is not None:
        return "same" if first.value == second.value else "different"
    if first.restated is not None or second.restated is not None or first.kind != second.kind:
        return "unsure"
    if first.lowest != second.lowest and first.unit == second.unit:
        return "unsure" if None in (first.lowest, second.lowest) else "different"
    if first.kind == "date":
        a, b = (f"{q.value:012f}"[: min(_DATE_DIGITS[first.unit], _DATE_DIGITS[second.unit])] for q in (first, second))
        if "0000" in (a[:4], b[:4]) and a[4:] == b[4:]:
            return "same" if a == b else "unsure"
        coarse = min(len(a), len(b)) < 8 and first.unit != second.unit
        return "different" if a != b else "unsure" if coarse else "same"
    if first.unit == second.unit or first.kind == "count":
        return "same" if first.value == second.value else "different"
    if first.kind == "duration" and {first.unit, second.unit} <= _MINUTES.keys():
        (a_low, a_high), (b_low, b_high) = ([q.value * n for n in _MINUTES[q.unit]] for q in (first, second))
        if a_low <= b_high and b_low <= a_high:
            return "unsure" if "month" in (first.unit, second.unit) else "same"
    return "different"
