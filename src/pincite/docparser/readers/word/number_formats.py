"""A list counter written out in each of Word's number formats."""

from pincite.language.numerals import EN_NUMBER_WORDS

_COUNTING = ("零一二三四五六七八九", "十百千")
_CHINESE = {
    **dict.fromkeys(("chineseCountingThousand", "taiwaneseCountingThousand", "japaneseCounting"), _COUNTING),
    "chineseLegalSimplified": ("零壹贰叁肆伍陆柒捌玖", "拾佰仟"),
    "ideographLegalTraditional": ("零壹貳參肆伍陸柒捌玖", "拾佰仟"),
}
_DIGITS = {
    **dict.fromkeys(("ideographDigital", "japaneseDigitalTenThousand"), "〇一二三四五六七八九"),
    **dict.fromkeys(("taiwaneseDigital", "chineseCounting", "taiwaneseCounting"), "○一二三四五六七八九"),
    **dict.fromkeys(("decimalFullWidth", "decimalFullWidth2"), "０１２３４５６７８９"),
}
# Past the end of one of these series, Word goes on in digits.
_SERIES = {
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "ideographZodiac": "子丑寅卯辰巳午未申酉戌亥",
    "ideographEnclosedCircle": "㈠㈡㈢㈣㈤㈥㈦㈧㈨㈩",
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "decimalEnclosedCircleChinese": "①②③④⑤⑥⑦⑧⑨⑩",
    "decimalEnclosedParen": "⑴⑵⑶⑷⑸⑹⑺⑻⑼⑽⑾⑿⒀⒁⒂⒃⒄⒅⒆⒇",
    "decimalEnclosedFullstop": "⒈⒉⒊⒋⒌⒍⒎⒏⒐⒑⒒⒓⒔⒕⒖⒗⒘⒙⒚⒛",
    "chicago": "*†‡§",
}
_ROMAN = (("", "m", "mm", "mmm"), *(
    ("", one, one * 2, one * 3, one + five, five, five + one, five + one * 2, five + one * 3, one + ten)
    for one, five, ten in ("cdm", "xlc", "ivx")
))  # fmt: skip
_IRREGULAR_ORDINALS = {"one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth"}
_IRREGULAR_ORDINALS |= {"nine": "ninth", "twelve": "twelfth"}


def format_number(count: int, style: str) -> str:
    if style == "none":
        return ""
    if style == "decimalZero":
        return f"{count:02}"
    if not 0 < count < 4000:
        return str(count)
    if style in _CHINESE:
        return _chinese(count, *_CHINESE[style])
    if style in ("chineseCounting", "taiwaneseCounting") and count < 100:
        return _chinese(count, *_COUNTING)
    if style in _DIGITS:
        return "".join(_DIGITS[style][int(digit)] for digit in str(count))
    if count <= len(_SERIES.get(style, "")):
        return _SERIES[style][count - 1]
    match style:
        case "lowerLetter" | "upperLetter":
            text = chr(ord("a") + (count - 1) % 26) * ((count + 25) // 26)
        case "lowerRoman" | "upperRoman":
            text = "".join(place[int(digit)] for place, digit in zip(_ROMAN, f"{count:04}", strict=True))
        case "ordinal":
            text = str(count) + ("th" if 10 < count % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(count % 10, "th"))
        case "cardinalText":
            text = _english(count).capitalize()
        case "ordinalText":
            text = _english_ordinal(count).capitalize()
        case _:
            text = str(count)
    return text.upper() if style.startswith("upper") else text


def _chinese(count: int, digits: str, units: str) -> str:
    text = ""
    for place, digit in reversed(list(enumerate(reversed(str(count))))):
        if digit != "0":
            text += digits[int(digit)] + (units[place - 1] if place else "")
        elif not text.endswith(digits[0]):
            text += digits[0]
    return text.rstrip(digits[0]).replace("一十", "十", count < 20)


def _english(count: int) -> str:
    for size, name in ((1000, "thousand"), (100, "hundred")):
        if count >= size:
            return f"{_english(count // size)} {name}" + (f" {_english(count % size)}" if count % size else "")
    if count < 20:
        return EN_NUMBER_WORDS[count]
    return EN_NUMBER_WORDS[18 + count // 10] + (f"-{EN_NUMBER_WORDS[count % 10]}" if count % 10 else "")


def _english_ordinal(count: int) -> str:
    text = _english(count)
    for word, ordinal in _IRREGULAR_ORDINALS.items():
        if text.endswith(word):
            return text.removesuffix(word) + ordinal
    return text[:-1] + "ieth" if text.endswith("y") else text + "th"
