from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pincite.language.folding import fold
from pincite.language.numerals import parse_chinese, parse_english, parse_roman
from pincite.language.quantities import agreement, find_quantities

SMALL = ["", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
SMALL += ["thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"]
TENS = ["", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]


def in_english(number):
    for size, name in ((10**9, "billion"), (10**6, "million"), (1000, "thousand"), (100, "hundred")):
        if number >= size:
            rest = in_english(number % size)
            return f"{in_english(number // size)} {name}" + (f"{' and' * (size == 100)} {rest}" if rest else "")
    return SMALL[number] if number < 20 else f"{TENS[number // 10]}-{SMALL[number % 10]}".rstrip("-")


def in_chinese(number, digits="零壹贰叁肆伍陆柒捌玖"):
    for size, name in ((10**8, "亿"), (10**4, "万"), (1000, "仟"), (100, "佰"), (10, "拾")):
        if number >= size:
            rest = number % size
            return in_chinese(number // size) + name + ("零" * (rest < size // 10) + in_chinese(rest) if rest else "")
    return digits[number]


def one(text):
    (quantity,) = find_quantities(fold(text))
    return quantity


@given(st.integers(1, 10**12 - 1))
def test_words_read_back_as_their_number(number):
    assert parse_english(in_english(number)) == number
    assert parse_chinese(in_chinese(number)) == number


@given(st.integers(1, 10**10), st.integers(0, 9), st.integers(1, 9))
def test_an_amount_in_capitals_equals_its_digits(yuan, jiao, fen):
    change = (f"{in_chinese(jiao)}角" if jiao else "零") + f"{in_chinese(fen)}分"
    quantity = one(f"价款为人民币{in_chinese(yuan)}元{change}（¥{yuan:,}.{jiao}{fen}）。")
    assert (quantity.value, quantity.restated) == (Decimal(f"{yuan}.{jiao}{fen}"), None)


@given(st.text("0159.,%‰ ()年月日元万分之百一十半点$-:/¥𠮷①adysmrchone", max_size=40))
def test_quantities_never_overlap_or_leave_the_text(text):
    edges = [edge for quantity in find_quantities(fold(text)) for edge in (quantity.start, quantity.end)]
    assert edges == sorted(edges)
    assert all(0 <= edge <= len(text) for edge in edges)


@given(st.text(max_size=60))
def test_folding_keeps_every_offset(text):
    assert len(fold(text)) == len(text)


@pytest.mark.parametrize(
    ("text", "value"), [("两万五", 25000), ("一百零五", 105), ("十二", 12), ("二〇二五", 2025), ("一点五万", 15000)]
)
def test_spoken_chinese_numbers(text, value):
    assert parse_chinese(text) == value


def test_what_is_no_number():
    assert [parse_chinese("一致"), parse_english("two three"), parse_roman("iiii")] == [None, None, None]
    assert find_quantities(fold("双方意见一致，十分重要，万一发生，见第三条。")) == []


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("三年", "36个月", "same"),
        ("一年半", "eighteen months", "same"),
        ("万分之五", "0.5‰", "same"),
        ("0.5‰", "0.5%", "different"),
        ("百分之十二点五", "12.5 per cent", "same"),
        ("50 basis points", "one-half percent", "same"),
        ("197.4万元", "¥1,974,000.00", "same"),
        ("$1.5m", "one million five hundred thousand US dollars", "same"),
        ("USD 100", "100元", "different"),
        ("30个工作日", "30日", "different"),
        ("two weeks", "14 calendar days", "same"),
        ("48小时", "两天", "same"),
        ("30 days", "one month", "unsure"),
        ("①30日", "30天", "same"),
        ("二〇二五年三月一日", "1 March 2025", "same"),
        ("2025-03-01", "March 2, 2025", "different"),
        ("2025年3月", "2025年3月9日", "unsure"),
        ("30至45日", "20-45天", "different"),
        ("EUR 1.500,00", "€1,500", "same"),
        ("one and one-half percent", "1.5%", "same"),
        ("Net 30", "thirty days", "same"),
        ("三成", "30%", "same"),
        ("thirty (60) days", "30 days", "unsure"),
    ],
)
def test_agreement(first, second, expected):
    assert agreement(one(first), one(second)) == agreement(one(second), one(first)) == expected


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("开标后（45）天", [("（45）天", 45)]),
        ("总价【8】%的违约金", [("【8】%", 8)]),
        ("有效期_60_日历天", [("_60_日历天", 60)]),
        ("工期：120      天", [("120      天", 120)]),
        ("内容（1）日常巡查", []),
        ("包括（1）元器件（2）天线", []),
        ("2025  年  月  日", []),
    ],
)
def test_a_number_filled_into_a_form_is_read_with_its_blank(text, found):
    assert [(text[own.start : own.end], own.value) for own in find_quantities(fold(text))] == found
