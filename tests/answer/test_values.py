import pytest

from pincite.answer.values import stated_value
from pincite.router.route import Evidence
from tests.asking import document, table


def marking(desk, text, words, name="terms.md"):
    (opened,) = desk.questions.shards.open([desk.add(text, name)])
    start = opened.parse.text.index(words)
    stated = stated_value(Evidence(opened, next(opened.sentences(start))), (start, start + len(words)), None)
    return stated and (stated.value.kind, stated.value.text, stated.value.normal, stated.value.unit)


@pytest.mark.parametrize(
    ("text", "words", "expected"),
    [
        ("履约保证金为16.5万元。", "6.5", ("money", "16.5万元", 165000, "CNY")),
        ("Pay within thirty (30) days.", "30", ("duration", "thirty (30) days", 30, "day")),
        ("The term is three years.", "three years.", ("duration", "three years", 3, "year")),
        ("The fee is $40 per hour, plus tax.", "$40", ("money", "$40 per hour", 40, "USD")),
        ("租金为3000元/月，按季支付。", "3000元", ("money", "3000元/月", 3000, "CNY")),
        ("违约金为每日0.5‰。", "0.5", ("percent", "0.5‰", 0.05, "%")),
        ("截止时间：2026年1月20日10时00分", "1月20日", ("date", "2026年1月20日10时00分", "2026-01-20T10:00", None)),
        ("联系电话：13800000000", "1380", ("text", "13800000000", "13800000000", None)),
        ("It takes 30 to 45 days.", "45 days", ("text", "30 to 45 days", "30 to 45 days", None)),
        ("The law of England (UK) applies.", "ngland (UK", ("text", "England (UK)", "England (UK)", None)),
        (document(table("项目|金额（万元）", "设备|12", "安装|3")), "12", ("money", "12万元", 120000, "CNY")),
    ],
)
def test_marked_words_become_a_whole_typed_value(desk, text, words, expected):
    assert marking(desk, text, words) == expected


@pytest.mark.parametrize("blank", ["[__]%", "[***]", "____ days", "[●]"])
def test_a_blank_is_never_the_value(desk, blank):
    assert marking(desk, f"The rate is {blank} a year.", blank, "terms.txt") is None
